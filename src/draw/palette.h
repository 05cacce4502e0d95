#ifndef DRAW_PALETTE_H
#define DRAW_PALETTE_H

#include "base/resource.h"
#include "draw/attachment.h"
#include "draw/color.h"

#define MAX_PALETTE_COLORS 256

/* A list of colours, which never changes once it is shared. */
struct palette {
	struct resource resource;
	int count; /* at least 1, once it is filled in */
	struct color colors[MAX_PALETTE_COLORS];
	struct list attachments; /* attachment.link */
};

/* An empty palette with one reference. */
struct palette *palette_create(void);

/* Any entry up to MAX_PALETTE_COLORS. Those past the end are black. */
static inline struct color palette_color(const struct palette *palette, int index)
{
	return index < palette->count ? palette->colors[index] : COLOR_BLACK;
}

static inline struct palette *palette_from_resource(struct resource *resource)
{
	return (struct palette *)resource;
}

#endif
