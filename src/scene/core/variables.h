#ifndef SCENE_CORE_VARIABLES_H
#define SCENE_CORE_VARIABLES_H

#include "scene/core/object.h"
#include "text/decimal.h"
#include "text/template.h"

#define MAX_VARIABLES 1024
/* Of all values, since every reply to `vars` lists them. One may be as long as a text. */
#define MAX_VARIABLE_BYTES (1 << 20)

/* A number's way to another, by the scene's clock. */
struct counting {
	struct decimal from, to;
	int64_t start, duration; /* with no duration, it is over */
	int easing;
};

struct variable {
	struct list link;
	char name[MAX_VARIABLE_NAME + 1];
	bool is_number; /* it was given as one */
	struct counting count;
	size_t length; /* that `value` has room for */
	char value[];
};

/* The values that texts show. */
struct variables {
	struct list all;
	struct table by_name;
	size_t bytes;     /* of the values */
	uint64_t version; /* goes up with each change */
	uint64_t edits;   /* the same, but not with time */
	int64_t counted;  /* the time that counts have reached */

	/* The time that they show, in seconds since 1970. Without `now`, it is the system's. */
	int64_t (*now)(const void *clock);
	const void *clock;
	int64_t time_expires; /* when some expansion so far may be out of date, or NEVER */
};

/* The object that a scene's stages are in. It holds the variables. */
struct object *scene_root_create(void);

/* Those of the scene that `object` is in, or NULL if it is in none. */
struct variables *variables_of(const struct object *object);

/* It is freed with free(). */
struct variable *variable_create(const char *name, const char *value, bool is_number);
/* The same, for a number that is at the start of `count`. */
struct variable *variable_create_counting(const char *name, struct counting count);

/*
 * Brings the counts up to `time`, but never back, and puts the variables that have changed in
 * `changed`. Returns when to call again, or NEVER.
 */
int64_t variables_count(struct variables *variables, int64_t time, struct table *changed);

/* Puts `added` after the link `place`, and takes `removed` back. Either may be NULL. */
void variables_exchange(struct variables *variables, struct variable *removed,
                        struct variable *added, struct list *place);
/* The caller frees the result. With NULL for `variables`, all are unset. */
char *variables_expand(const struct variables *variables, const char *template);

#endif
