#ifndef SCENE_CORE_SCENE_H
#define SCENE_CORE_SCENE_H

#include "base/array.h"
#include "draw/tile_grid.h"
#include "scene/animation/animation.h"
#include "scene/core/stage.h"
#include "scene/core/variables.h"

/* Both are optional. */
struct scene_hooks {
	/* Every so often while a long journal is gone through. It may call scene_look_back. */
	void (*yield)(void);
	/* There were changes and they have been kept. What they replaced is not yet freed. */
	void (*committed)(void *data);
	void *data; /* for that */
};

/*
 * Every stage that has a path. Changes take effect as they are made, so that later ones can build
 * on them, and go into a journal until scene_commit keeps them all or scene_roll_back undoes them.
 */
struct scene {
	struct object *root;
	int default_width, default_height; /* of stages that have no size, and have met no output */
	enum camera_class default_camera_class;
	ARRAY(struct journal_entry) journal;
	/*
	 * Places in the journal: of the changes to stages that frames may show, and of those among
	 * them that frames could reach, since they are not inside a new object.
	 */
	ARRAY(size_t) seen, exposed;
	uint64_t journal_number; /* from 1 */
	struct scene_hooks hooks;
	unsigned steps; /* that count towards a yield */
	bool must_not_look_back;
	size_t work; /* the builder's count of changes, which is cleared with the journal */
	size_t nodes, committed_nodes; /* effects included */
};

void scene_init(struct scene *scene, int default_width, int default_height);
void scene_finish(struct scene *scene);

/* `error` may be NULL. */
struct object *scene_find(const struct scene *scene, const char *path, struct error *error);

/* Makes a child of `parent`. One with the same name is replaced, and gives up its place. */
struct object *scene_add(struct scene *scene, struct object *parent, const struct object_type *type,
                         const char *name, struct error *error);
/* Takes over what `value` owns. The commit stops the property's animations. */
void scene_set(struct scene *scene, struct object *object, const struct property *property,
               union value value);
/* For an edit that has been made to a map which the object holds. */
void scene_note_tile(struct scene *scene, struct object *object, const struct tile_edit *edit);
/* At the commit, spawns the emitter's present `burst` at its present place. */
void scene_burst(struct scene *scene, struct object *particles);
/* Takes over the animation, which starts at the commit. */
void scene_animate(struct scene *scene, struct animation *animation);
void scene_remove(struct scene *scene, struct object *object);
void scene_remove_owned(struct scene *scene, uint64_t owner);

/* Takes over `variable`; NULL removes the one called `name`. */
void scene_set_variable(struct scene *scene, const char *name, struct variable *variable);

/* Has the object's stage drawn again, after a change that no property holds. */
void scene_touch(struct scene *scene, struct object *object);

/* Leaves the stage with no camera, until some are added or scene_choose_camera gives it one. */
void scene_remove_cameras(struct scene *scene, struct stage *stage);
/* Unless the stage has only cameras of its own, makes sure that it has one of its class. */
void scene_choose_camera(struct scene *scene, struct stage *stage);

/* Checks that a PROPERTY_REFERENCE of `object` is unset, or leads to a node. */
bool scene_check_reference(struct object *object, const struct property *property,
                           struct error *error);
/* Checks that the paths which were set since the last commit lead to nodes. */
bool scene_check_references(struct scene *scene, struct error *error);
void scene_commit(struct scene *scene);
void scene_roll_back(struct scene *scene);
/*
 * Calls `look`, if it safely can, while the stages that screens hold are as last committed. That
 * may advance and draw them, and must leave the journal and all other stages alone.
 */
void scene_look_back(struct scene *scene, void (*look)(void *data), void *data);

/* A place in the journal. */
struct scene_mark {
	size_t entries, nodes;
};

static inline struct scene_mark scene_mark(const struct scene *scene)
{
	return (struct scene_mark){ scene->journal.count, scene->nodes };
}

/* Undoes only what came after it. */
void scene_roll_back_to(struct scene *scene, struct scene_mark mark);

#endif
