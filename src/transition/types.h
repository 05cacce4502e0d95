#ifndef TRANSITION_TYPES_H
#define TRANSITION_TYPES_H

#include "transition/painter.h"

/* Each paints one whole frame. */
void paint_crossfade(struct painter *painter);
void paint_iris(struct painter *painter);
void paint_wipe(struct painter *painter);
void paint_push(struct painter *painter);
void paint_mosaic(struct painter *painter);
void paint_melt(struct painter *painter);
void paint_fizzle(struct painter *painter);
void paint_blinds(struct painter *painter);
void paint_mask(struct painter *painter);

void paint_layer(struct painter *painter, enum layer layer);

/* An even mix, with `weight` out of TRANSITION_WHOLE of the new layer. */
void paint_blend(struct painter *painter, unsigned weight);

/* A faster way to paint most irises and wipes against the cover. Returns whether it did. */
bool cover_directly(const struct painter *painter);

#endif
