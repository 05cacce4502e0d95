#ifndef SCENE_CORE_VARIABLES_H
#define SCENE_CORE_VARIABLES_H

#include "scene/core/object.h"
#include "text/template.h"

#define MAX_VARIABLES 1024
#define MAX_VARIABLE_LENGTH 1024 /* bytes */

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
	uint64_t version; /* goes up with each change */
};

struct scene_root {
	struct object object;
	struct variables variables;
};

/* Those of the scene that `object` is in, or NULL if it is in none. */
const struct variables *variables_of(const struct object *object);

/* It is freed with free(). */
struct variable *variable_create(const char *name, const char *value, bool is_number);

void variables_init(struct variables *variables);
void variables_finish(struct variables *variables);

/* Puts `added` after the link `place`, and takes `removed` back. Either may be NULL. */
void variables_exchange(struct variables *variables, struct variable *removed,
                        struct variable *added, struct list *place);
/* The caller frees the result. With NULL for `variables`, all are unset. */
char *variables_expand(const struct variables *variables, const char *template);

#endif
