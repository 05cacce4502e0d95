#ifndef SCENE_NODES_WORDS_H
#define SCENE_NODES_WORDS_H

#include "scene/core/object.h"

/* A node's `text` with its variables filled in. Empty when zeroed. */
struct words {
	char *shown;

	/* What that was made from. */
	char *typed;
	bool literal, markup;
	uint64_t variables_version;
};

/* The row for a `literal` member. */
#define LITERAL_ROW(structure) \
	{ \
		FIELD(structure, literal), .type = PROPERTY_BOOLEAN, \
					   .help = "Show the text as it is, with no variables" \
	}

/* Returns whether `shown` has changed. `typed` may be NULL. With `markup`, it is marked. */
bool words_update(struct words *words, const struct object *owner, const char *typed, bool literal,
                  bool markup);
void words_finish(struct words *words);

/* For a node's `check`. */
bool words_check(const char *typed, struct error *error);

#endif
