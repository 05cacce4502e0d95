#ifndef TOOLS_VIEW_WINDOW_H
#define TOOLS_VIEW_WINDOW_H

#include "base/error.h"
#include "tools/picture.h"

struct point {
	double x, y;
};

/* Shows a picture as large as fits, with sharp pixels. It stays hidden until it is first drawn. */
struct window;

/* `scale` sizes it for its first picture. With 0, it is as large as suits the desktop. */
struct window *window_create(double scale, bool is_full_screen, struct error *error);
void window_destroy(struct window *window);

/* Takes the picture. */
void window_set_picture(struct window *window, struct picture *picture);
void window_set_title(struct window *window, const char *title);
void window_toggle_full_screen(struct window *window);
/* `is_stale` dims the picture. */
bool window_draw(struct window *window, bool is_stale, struct error *error);

/* From the place of a mouse event to the pixels of the screenshot. False if there is none yet. */
bool window_to_screen(const struct window *window, int x, int y, struct point *point);

#endif
