#ifndef SCENE_CORE_JOURNAL_H
#define SCENE_CORE_JOURNAL_H

#include "scene/core/scene.h"
#include "scene/nodes/particles.h"

/* One change that scene.c has made, with what journal.c needs to keep it or to undo it. */
struct journal_entry {
	enum journal_kind {
		JOURNAL_SET,
		JOURNAL_SET_CELL,
		JOURNAL_ATTACH,
		JOURNAL_DETACH,
		JOURNAL_TOUCH,
		JOURNAL_ANIMATE,
		JOURNAL_BURST,
		JOURNAL_VARIABLE,
	} kind;
	bool is_seen, is_exposed; /* it is in the scene's list of that name */
	struct object *object;
	struct stage *changed_stage; /* NULL if the picture stays the same */
	union {
		struct {
			const struct property *property;
			union value old;
		};
		struct {
			struct object *parent;
			struct list *place;
		};
		struct {
			struct variable *removed, *added;
			struct list *place_of_variable;
		};
		struct tile_edit tile_edit;
		struct burst burst;
		struct animation *animation;
	};
};

#endif
