#ifndef FRAME_OVERLAY_H
#define FRAME_OVERLAY_H

#include "draw/list.h"

/* The debug overlay: a frame's figures, as a draw list of its own so that they leave it out. */
struct overlay;

struct overlay *overlay_create(void);
void overlay_destroy(struct overlay *overlay);

/* `time` is monotonic. */
void overlay_count_frame(struct overlay *overlay, int64_t time);

/*
 * Goes in the corner of `visible`, a part of the canvas, with font pixels of `scale` texels. The
 * list is valid until the next call. Only the first one allocates.
 */
const struct draw_list *overlay_emit(struct overlay *overlay, const struct draw_list *frame,
                                     unsigned draw_calls, struct rect visible, int scale);

#endif
