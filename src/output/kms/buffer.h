#ifndef OUTPUT_KMS_BUFFER_H
#define OUTPUT_KMS_BUFFER_H

#include <gbm.h>
#include <scanstage/buffer.h>

#include "output/egl.h"
#include "output/kms/card.h"

/*
 * Linear memory that GL draws into, the CPU writes and a plane scans out. Row 0 is the top. To GBM
 * and GL, four 8-bit pixels are one RGBA texel.
 */
struct kms_buffer {
	struct gbm_bo *bo;
	int width, height;
	enum scanstage_format format;
	uint32_t id; /* of the KMS framebuffer */
	unsigned gl_renderbuffer, gl_framebuffer;
	void *mapping;
};

uint32_t kms_buffer_fourcc(enum scanstage_format format);

/* These two need `egl` current, and it must be the card's. A failure leaves the buffer zeroed. */
bool kms_buffer_init(struct kms_buffer *buffer, const struct kms_card *card, const struct egl *egl,
                     int width, int height, enum scanstage_format format, struct error *error);
/* Takes a zeroed buffer too, and leaves one. */
void kms_buffer_finish(struct kms_buffer *buffer);

/* GBM maps through a context of its own: call egl_flush first. */
bool kms_buffer_map(struct kms_buffer *buffer, enum gbm_bo_transfer_flags access,
                    struct scanstage_buffer *view, struct error *error);
/* Does nothing to a buffer that is not mapped. */
void kms_buffer_unmap(struct kms_buffer *buffer);

#endif
