#ifndef SCENE_NODES_VIDEO_H
#define SCENE_NODES_VIDEO_H

#include "scene/core/node.h"
#include "scene/core/stack.h"

#define MAX_VIDEOS 256

/*
 * A video keeps a clock of its own, which runs while it is seen, and which no transition holds.
 * The shell's player runs that clock, and writes the last group of members.
 */
struct video {
	struct node node;
	struct file_value file; /* an image of its first frame, whose one frame lasts as it does */
	double position;        /* NaN but for the moment at which it is set */
	double speed, volume;
	double width, height;
	enum fit fit;
	bool loop, playing, muted, smooth;

	struct list link;
	const struct resource *begun; /* the file that the rest is about */
	bool has_jumped;              /* to `time`, and its player has yet to follow */

	struct resource *player; /* NULL until it is seen, and again when it has another file */
	struct image *frame;     /* the player's */
	int64_t time;            /* how far into the file it is */
	bool is_running, has_ended;
	bool is_late; /* `frame` is not the one for `time`, and that is worth waiting for */
};

extern const struct node_type video_type;

/* Every video that has been enlisted and not yet freed, whether or not it is committed. */
extern struct list all_videos;
void video_enlist(struct video *video);

/* The stage that draws it. NULL if it is hidden, or has no file. */
const struct stage *video_drawn_by(const struct video *video);
bool stack_has_video(const struct stack *stack);
void video_rewind(struct video *video);
/* Starts those that have ended again. */
void stage_rewind_videos(const struct stage *stage);

#endif
