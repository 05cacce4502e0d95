#ifndef SCENE_NODES_TICKER_H
#define SCENE_NODES_TICKER_H

#include "scene/nodes/parts.h"
#include "text/layout.h"

/* One line of glyphs that repeats without end, and moves through a box. */
struct ticker;

struct ticker *ticker_create(int64_t time);
void ticker_destroy(struct ticker *ticker);

/* The caller frees the result, which has spaces in place of line breaks. */
char *ticker_join_lines(const char *text);

/* In pixels a second. If it `is_gradual`, it has come to that evenly since the last call. */
void ticker_set_speed(struct ticker *ticker, int64_t time, double speed, bool is_gradual);
/* For a move to another stage, which reads the time `to` where its own reads `from`. */
void ticker_shift_time(struct ticker *ticker, int64_t from, int64_t to);
void ticker_set_width(struct ticker *ticker, double width);
/* Takes the glyphs out of `layout`. In an unchanged `style`, they follow those last listed. */
void ticker_take(struct ticker *ticker, struct text_layout *layout, const struct text_style *style);

double ticker_height(const struct ticker *ticker);
/* Adds what is in `box`, which has the ticker's size. */
void ticker_list(struct ticker *ticker, struct parts *parts, struct rect box, struct color color,
                 double reveal);

#endif
