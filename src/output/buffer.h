#ifndef OUTPUT_BUFFER_H
#define OUTPUT_BUFFER_H

#include <scanstage/buffer.h>

#include "base/error.h"
#include "base/util.h"
#include "draw/attachment.h"
#include "draw/pixel_buffer.h"
#include "pixel/format.h"

struct gbm_device;

/*
 * What a buffer holds, in its renderer's terms. The versions that have come since are its age, and
 * say how much has to be drawn again. Zeroed, it holds nothing that can be kept.
 */
struct buffer_content {
	uint64_t version; /* of the canvas */
	uint64_t look;    /* a hash of how that was placed and coloured */
};

/*
 * Linear memory that GL draws into, the CPU writes and a plane scans out. Row 0 is the top. GL
 * cannot draw 8-bit pixels, so to it and to GBM four of them are one RGBA texel.
 */
struct output_buffer {
	int width, height;
	enum scanstage_format format;
	struct buffer_content content;
	struct list attachments; /* attachment.link */

	struct gbm_bo *bo;
	void *mapping;
	uint32_t framebuffer_id; /* in KMS; 0 until it is first tested or shown */
	int card;                /* which has that framebuffer */

	/* For direct scanout, and never drawn into: a dma-buf with its `bo`, or else a copy. */
	struct pixel_buffer *picture;

	/* With no card there is no `bo`: a drawn frame stays in GL, and a written one is here. */
	void *pages;
	bool is_written;
};

static inline bool format_is_packed(enum scanstage_format format)
{
	return pixel_size(format) == 1;
}

static inline int texels_across(int width, enum scanstage_format format)
{
	return format_is_packed(format) ? howmany(width, 4) : width;
}

enum buffer_access {
	BUFFER_READ,
	BUFFER_WRITE, /* every pixel, in order, and reading none */
};

uint32_t output_buffer_fourcc(enum scanstage_format format);
/* 0 for one that neither a GPU nor a plane takes. */
uint32_t buffer_format_fourcc(enum buffer_format format);

/* `gbm` is NULL where there is no card. Returns NULL and says why in `error`. */
struct output_buffer *output_buffer_create(struct gbm_device *gbm, int width, int height,
                                           enum scanstage_format format, struct error *error);
void output_buffer_destroy(struct output_buffer *buffer);
/* Frees its framebuffer, and the `bo` or picture behind that. */
void output_buffer_empty(struct output_buffer *buffer);

/* `view` has no palette. Reading is slow. */
bool output_buffer_map(struct output_buffer *buffer, enum buffer_access access,
                       struct scanstage_buffer *view, struct error *error);
void output_buffer_unmap(struct output_buffer *buffer);

#endif
