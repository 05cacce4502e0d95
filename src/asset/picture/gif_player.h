#ifndef ASSET_PICTURE_GIF_PLAYER_H
#define ASSET_PICTURE_GIF_PLAYER_H

#include "asset/picture/gif_frames.h"
#include "draw/image.h"

/* Gives `image`, the first frame of `gif`, the others as a stream. Takes over what `gif` has. */
bool gif_player_attach(struct image *image, struct gif *gif, const struct asset_input *input,
                       struct error *error);

#endif
