#ifndef TRANSITION_TYPES_H
#define TRANSITION_TYPES_H

#include "transition/blitter.h"

/* Each paints one whole frame. */
void paint_crossfade(struct blitter *blitter);
void paint_iris(struct blitter *blitter);
void paint_wipe(struct blitter *blitter);
void paint_push(struct blitter *blitter);
void paint_mosaic(struct blitter *blitter);
void paint_melt(struct blitter *blitter);
void paint_fizzle(struct blitter *blitter);
void paint_blinds(struct blitter *blitter);
void paint_mask(struct blitter *blitter);

void paint_layer(struct blitter *blitter, enum layer layer);

/* An even mix, with `weight` out of TRANSITION_WHOLE of the new layer. */
void paint_blend(struct blitter *blitter, unsigned weight);

/* A faster way to paint most irises and wipes against the cover. Returns whether it did. */
bool cover_directly(const struct blitter *blitter);

#endif
