#ifndef DRAW_LOGO_H
#define DRAW_LOGO_H

#include "draw/image.h"

#define LOGO_WIDTH 156
#define LOGO_HEIGHT 32

/* A small cut of data/art/logo.png, on clear, for a dark background. NULL if out of memory. */
struct image *logo_create(void);

#endif
