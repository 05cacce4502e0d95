#ifndef TEXT_FALLBACK_H
#define TEXT_FALLBACK_H

#include "text/clusters.h"
#include "text/font.h"

/*
 * The font to draw a cluster in, borrowed: one of `fonts`, which ends with NULL, a default one, an
 * installed one, or the pixel font for its box. NULL while one loads in the background.
 */
struct font *fallback_choose(struct font *const *fonts, struct cluster cluster);

#endif
