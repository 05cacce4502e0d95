#ifndef DRAW_PICTURE_H
#define DRAW_PICTURE_H

#include "draw/list.h"

/* Adds off-screen pictures to a draw list. Each function that makes one returns its index. */

/* Pictures nest: views are shown on the innermost open one. Returns the `start` that ends it. */
size_t draw_list_begin_picture(const struct draw_list *list);
/* The views cover `area`, which becomes a picture of `width` by `height` texels. */
size_t draw_list_end_picture(struct draw_list *list, size_t start, struct rect area, int width,
                             int height, struct color background);

/* Returns the pass's index, for a quad or for draw_list_add_result. */
size_t draw_list_add_pass(struct draw_list *list, const struct draw_pass *pass);
size_t draw_list_add_result(struct draw_list *list, size_t pass);

/* Equal hashes mean equal pixels. A look leaves out the place, and a view its quads. */
uint64_t draw_quad_look(const struct draw_list *list, const struct draw_quad *quad);
uint64_t draw_quad_hash(const struct draw_list *list, const struct draw_quad *quad);
uint64_t draw_view_hash(const struct draw_view *view);
uint64_t draw_pass_hash_uniforms(uint64_t hash, const struct draw_list *list,
                                 const struct draw_pass *pass);

/* Itself, or in the picture or the pass that it shows. */
bool draw_quad_shows_photograph(const struct draw_list *list, const struct draw_quad *quad);

#endif
