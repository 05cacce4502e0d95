#ifndef SCENE_CORE_VARIABLES_H
#define SCENE_CORE_VARIABLES_H

#include "scene/core/object.h"
#include "text/template.h"

#define MAX_VARIABLES 1024
/* Of all values, since every reply to `vars` lists them. One may be as long as a text. */
#define MAX_VARIABLE_BYTES (1 << 20)

struct variable {
	struct list link;
	char name[MAX_VARIABLE_NAME + 1];
	bool is_number; /* it was given as one */
	char value[];
};

/* The values that texts show. */
struct variables {
	struct list all;
	struct table by_name;
	size_t bytes;     /* of the values */
	uint64_t version; /* goes up with each change */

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

/* Puts `added` after the link `place`, and takes `removed` back. Either may be NULL. */
void variables_exchange(struct variables *variables, struct variable *removed,
                        struct variable *added, struct list *place);
/* The caller frees the result. With NULL for `variables`, all are unset. */
char *variables_expand(const struct variables *variables, const char *template);

#endif
