#ifndef SCENE_SPRITE_H
#define SCENE_SPRITE_H

#include "scene/node.h"

struct sprite {
	struct node node;
	struct file_value image;
	struct file_value palette;
	struct records *cycle; /* of struct cycle */
	double frame[4];
	double width, height;
	enum repeat repeat;
	bool smooth;

	int64_t began; /* the stage's time when it got its picture */
	bool has_begun;
};

extern const struct node_type sprite_type;

#endif
