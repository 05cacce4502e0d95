#ifndef FRAME_STILL_H
#define FRAME_STILL_H

#include <scanstage/buffer.h>

/* A still is a packed picture in cached pages of its own, with a palette if it is indexed. */
struct scanstage_buffer *still_create(int width, int height, enum scanstage_format format);
void still_destroy(struct scanstage_buffer *still);
/* Takes over `still`, which may be NULL, and returns it stretched to that size. */
struct scanstage_buffer *still_resize(struct scanstage_buffer *still, int width, int height);

/* The colour of the top left pixel, as 0xRRGGBB. */
uint32_t still_first_color(const struct scanstage_buffer *still);

/*
 * Leaves an indexed still looking the same, but gives the entries that it has no use for to as many
 * of `colors` as fit. Does nothing in other formats.
 */
void still_admit_colors(struct scanstage_buffer *still, const struct scanstage_palette *colors);

#endif
