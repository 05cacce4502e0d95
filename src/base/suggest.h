#ifndef BASE_SUGGEST_H
#define BASE_SUGGEST_H

#include "base/error.h"

/* Finds the name that a mistyped one most likely stands for. Start with only `typed` set. */
struct suggestion {
	const char *typed;
	const char *best;
	size_t distance;
};

/* `name` is borrowed. */
void suggestion_offer(struct suggestion *suggestion, const char *name);
/* Adds `; did you mean "name"?` to the message if a name was close. Returns whether one was. */
bool suggestion_append(const struct suggestion *suggestion, struct error *error);

/* Both steps at once, for `names` that end with NULL. */
bool suggest_among(const char *const *names, const char *typed, struct error *error);

#endif
