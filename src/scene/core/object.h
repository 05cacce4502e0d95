#ifndef SCENE_CORE_OBJECT_H
#define SCENE_CORE_OBJECT_H

#include "base/list.h"
#include "base/table.h"
#include "scene/core/property.h"

#define MAX_NESTING 64 /* levels under a stage */
#define MAX_NAME_LENGTH 255

enum object_kind {
	OBJECT_ROOT,
	OBJECT_STAGE,
	OBJECT_NODE,
	OBJECT_CAMERA,
	OBJECT_EFFECT,
};

struct object;

/* A change that can no longer be rolled back. All its request's values are in place already. */
struct object_change {
	int64_t time;                    /* the stage's */
	const struct property *property; /* NULL for a new object, or a step of an animation */
	const union value *old;          /* of `property` */
	bool gradual;                    /* it came about in the time since the last change */
};

struct object_type {
	const char *name, *help;
	enum object_kind kind;
	unsigned child_kinds; /* a bit for each kind that it can hold */
	size_t size;
	const struct property *tables[4]; /* ends with NULL */
	struct resource *resource; /* of a type made at run time, which its objects keep alive */
	/* Optional: what must hold between properties, once a request has set them all. */
	bool (*check)(const struct object *object, struct error *error);
	/* Optional: how many list items a check or a derived value may have to go through. */
	size_t (*weigh)(const struct object *object);
	/* Optional: keeps state that no property holds in step with those that do. */
	void (*changed)(struct object *object, const struct object_change *change);
	/* Optional: frees that state. */
	void (*finish)(struct object *object);
};

/* The first member of everything that has a path. A parent holds a reference to each child. */
struct object {
	const struct object_type *type;
	char *name;
	unsigned references;
	bool is_new;    /* the journal has added it, and is not yet committed */
	uint64_t owner; /* the connection that it ends with, or 0 */
	struct object *parent;
	struct object *replaces; /* while it is new: what was at its path before, or NULL */
	struct list link;        /* in the parent's `children` */
	struct list children;    /* in the order they were added */
	struct list effects;     /* children too, but named "effects/N" by their place */
	struct table children_by_name;
	struct track *tracks;      /* one for each property that has been animated */
	struct autoplay *autoplay; /* a resource; NULL if it has none */
};

static inline void object_tell(struct object *object, struct object_change change)
{
	if (object->type->changed)
		object->type->changed(object, &change);
}

static inline bool object_check(const struct object *object, struct error *error)
{
	return !object->type->check || object->type->check(object, error);
}

/* Every type that a client can add, in order; NULL past the last. */
const struct object_type *object_type_at(size_t index);

const struct object_type *object_type_find(const char *name, struct error *error);
const struct property *object_type_property(const struct object_type *type, const char *name,
                                            struct error *error);
/* Sets that error, with a hint from the properties or from `other_keys`, which may be NULL. */
void object_type_refuse_key(const struct object_type *type, const struct property *other_keys,
                            const char *name, struct error *error);

/* An object with no parent, initial properties and one reference. */
void *object_create(const struct object_type *type, const char *name);
/* Both take NULL. */
void *object_ref(struct object *object);
void object_unref(struct object *object);

/* Hands one reference to `parent`, and puts the child after the link `place`. */
void object_attach(struct object *child, struct object *parent, struct list *place);
/* Takes the parent's reference back. */
void object_detach(struct object *child);
/* Creates an object as the last child of `parent`. With no `name`, it is numbered. */
void *object_add(struct object *parent, const struct object_type *type, const char *name);

struct object *object_child(const struct object *parent, const char *name, size_t length);
/* Follows the first `length` bytes of `path`. `error` may be NULL. */
struct object *object_find(const struct object *from, const char *path, size_t length,
                           struct error *error);

/* Whether it is `outer`, or anywhere under it. */
static inline bool object_is_in(const struct object *object, const struct object *outer)
{
	while (object && object != outer)
		object = object->parent;
	return object;
}

/* The last name in `path`, where "effects/N" counts as one. */
const char *object_path_last(const char *path);
/* The N of "effects/N", or -1 for any other name. */
int object_effect_index(const char *name, size_t length);

/* The caller frees it. The root has an empty one. */
char *object_path(const struct object *object);

bool object_check_name(const char *name, struct error *error);
bool object_can_hold(const struct object *parent, const struct object_type *type,
                     struct error *error);

#endif
