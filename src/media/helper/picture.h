#ifndef MEDIA_HELPER_PICTURE_H
#define MEDIA_HELPER_PICTURE_H

#include "media/helper/channel.h"

struct bytes {
	const uint8_t *data;
	size_t size;
};

struct picture_format {
	/* Optional: loads its library. This is before the sandbox, so it may not read the file. */
	void (*load)(void);
	/* Calls picture_send_info, and then picture_send_frame for each. */
	void (*decode)(struct bytes file);
};

extern const struct picture_format webp_format, heif_format, bmp_format, svg_format;

/* NULL for a job that is no picture. */
const struct picture_format *picture_format_for(enum job_type type);
void picture_run(const struct picture_format *format);

/* Returns the size that the daemon wants. It fills in the sizes of `exif` and `profile`. */
struct picture_size picture_send_info(struct picture_info info, struct bytes exif,
                                      struct bytes profile);
/* Of that size, in RGBA with straight alpha. */
void picture_send_frame(const uint8_t *pixels, size_t stride, uint32_t milliseconds);

/* For a library that a video should not have to wait for. LOADED(function) is one of its own. */
void library_load(const char *name);
void *library_find(const char *symbol) __attribute__((returns_nonnull));
#define LOADED(function) ((__typeof__(function) *)library_find(#function))

#endif
