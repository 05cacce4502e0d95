#ifndef SCENE_NODES_PANEL_H
#define SCENE_NODES_PANEL_H

#include "scene/nodes/parts.h"

/*
 * Adds `whole`, a quad of a picture, as up to nine: corners that keep their size, and edges and a
 * middle that stretch. `slice` has the borders' widths: left, top, right and bottom.
 */
void panel_list(struct parts *parts, const struct draw_quad *whole, const double slice[4]);

#endif
