#ifndef RENDER_DRAWER_UPLOAD_H
#define RENDER_DRAWER_UPLOAD_H

#include "render/drawer/drawer.h"

/* Gives the list's images their textures. */
void drawer_upload(struct drawer *drawer, const struct draw_list *list);
/*
 * Uploads them now, since an upload in mid-frame makes a tiling GPU flush. What lacks a texture is
 * drawn coarse, or else left out. Returns whether there was memory for all.
 */
bool drawer_begin_frame(struct drawer *drawer, const struct draw_list *list);

#endif
