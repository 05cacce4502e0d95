#ifndef ASSET_PICTURE_COLOR_PROFILE_H
#define ASSET_PICTURE_COLOR_PROFILE_H

#include "draw/image.h"

/* A larger one is ignored. */
#define MAX_PROFILE_SIZE (4 << 20)

/* The conversion from a picture's ICC profile to sRGB. */
struct color_profile;

/* For RGB or grey pixels. NULL if the profile is broken, is for others, or is as good as sRGB. */
struct color_profile *color_profile_create(const void *icc, size_t size);
/* The same for CMYK pixels. */
struct color_profile *color_profile_create_for_inks(const void *icc, size_t size);
void color_profile_destroy(struct color_profile *profile);

/* Converts pixels of four bytes in place, with straight alpha. The fourth byte stays. */
void color_profile_convert(const struct color_profile *profile, void *pixels, int count);
/* Converts all of an image's frames, and its palette. `profile` may be NULL. */
void color_profile_apply(const struct color_profile *profile, struct image *image);

#endif
