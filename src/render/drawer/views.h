#ifndef RENDER_DRAWER_VIEWS_H
#define RENDER_DRAWER_VIEWS_H

#include "render/drawer/drawer.h"

/* `move`, if not NULL, is applied after each quad's placement. */
void drawer_draw_view(struct drawer *drawer, const struct draw_view *view,
                      const struct affine *move);
/* Only the quads that reach into the batch's clip. `bounds` has one for each of the list's keys. */
void drawer_draw_view_in_clip(struct drawer *drawer, const struct draw_view *view,
                              const struct box *bounds);
/* Draws one of the list's pictures, over every texel of the box that the plan has for it. */
void drawer_draw_picture(struct drawer *drawer, size_t index);

#endif
