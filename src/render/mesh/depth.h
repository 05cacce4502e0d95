#ifndef RENDER_MESH_DEPTH_H
#define RENDER_MESH_DEPTH_H

#include "render/batch.h"

struct depth_buffer {
	GLuint id;
	int width, height;
	unsigned idle_frames;
};

/*
 * One for each size of target, since GLES 2.0 wants them equal. A target has one only while meshes
 * are drawn on it. Empty when zeroed.
 */
struct depth_buffers {
	ARRAY(struct depth_buffer) all;
	bool is_attached;
};

/* Frees those that have been idle for `age` frames, and ages the rest. */
void depth_buffers_trim(struct depth_buffers *buffers, unsigned age);
void depth_buffers_finish(struct depth_buffers *buffers);
size_t depth_buffers_bytes(const struct depth_buffers *buffers);

/* Gives the batch's target one, which is clear in `box`. False if there is no memory. */
bool depth_attach(struct depth_buffers *buffers, struct batch *batch, struct box box);
void depth_detach(struct depth_buffers *buffers);

#endif
