#ifndef RENDER_DRAWER_FILL_H
#define RENDER_DRAWER_FILL_H

#include "render/drawer/drawer.h"

/* Draws what the drawer's `volume` has of one quad. */
void drawer_fill_quad(struct drawer *drawer, const struct draw_quad *quad);
/* Replaces what the target has in `area`. */
void drawer_fill(struct drawer *drawer, struct rect area, struct paint paint);

#endif
