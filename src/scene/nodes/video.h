#ifndef SCENE_NODES_VIDEO_H
#define SCENE_NODES_VIDEO_H

#include "scene/core/node.h"

struct video;

/* What plays a video node's file. The scene knows no more of it than this. */
struct video_player {
	/* Lends the frame for the stage's present time, and fills in `moment`. */
	struct image *(*frame)(struct video_player *player, struct moment *moment);
	/* Both in milliseconds. */
	double (*position)(const struct video_player *player);
	double (*duration)(const struct video_player *player);
	void (*seek)(struct video_player *player, double ms);
	void (*destroy)(struct video_player *player);
};

struct video {
	struct node node;
	struct file_value file; /* an image of its first frame */
	double position;        /* NaN once its player has been told */
	double speed, volume;
	double width, height;
	bool loop, playing, muted, smooth;
	struct video_player *player; /* NULL until it is first wanted */
};

extern const struct node_type video_type;

#endif
