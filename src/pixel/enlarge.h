#ifndef PIXEL_ENLARGE_H
#define PIXEL_ENLARGE_H

#include <scanstage/buffer.h>

/*
 * Does what a plane does: stretches `from` over a box inside `to`, with no blending, and makes the
 * rest black. The formats are the same, and `to` is never read. An indexed `to` is given the
 * palette, if it has room for one.
 */
void pixel_enlarge(const struct scanstage_buffer *to, int x, int y, int width, int height,
                   const struct scanstage_buffer *from);

#endif
