#ifndef ASSET_PICTURE_PNG_ANIMATION_H
#define ASSET_PICTURE_PNG_ANIMATION_H

#include "asset/picture/png_chunks.h"

/* As a picture_reader, for an APNG whose still picture has that `header`. */
bool png_read_animation(struct picture *picture, const struct asset_input *input,
                        struct picture_header header, const struct png_extras *extras,
                        struct error *error);

#endif
