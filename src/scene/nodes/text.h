#ifndef SCENE_NODES_TEXT_H
#define SCENE_NODES_TEXT_H

#include "scene/core/node.h"
#include "text/layout.h"

/* Any member may be changed at any time: the text is laid out again when next it is needed. */
struct text_node {
	struct node node;
	char *text; /* owned */
	struct file_value font;
	double size, width, height; /* NaN when unset */
	double line_spacing;
	double scroll, reveal; /* NaN when unset */
	struct color color;
	enum text_align align, valign;
	bool shrink, smooth, literal, markup;
	bool is_from_file; /* so its ticker goes on from that of the stage which it replaces */

	/* Private. */
	struct text_cache *cache;
	struct ticker *ticker; /* while it scrolls, as last committed */
};

extern const struct node_type text_type;

/*
 * For built-in stages: a `literal` text in the default font, as the last child of `parent`. Copies
 * `text`, cut to MAX_TEXT_LENGTH.
 */
struct text_node *text_node_add(struct object *parent, const char *name, const char *text);

/* Texts that a frame has put off wait in one queue. Each frame gives it a share of its time. */
bool texts_are_queued(void);
void texts_work_on_queue(void);

/*
 * Reading a text's box blocks until its fonts are in. To let frames run meanwhile, call this first
 * and yield for as long as it returns true. It takes any property of any object.
 */
bool text_pause_for(const struct object *object, const struct property *property);

/* Whether a text or a code at or under `object` shows a variable that is a key of `names`. */
bool text_uses_variables(const struct object *object, const struct table *names);

#endif
