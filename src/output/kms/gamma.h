#ifndef OUTPUT_KMS_GAMMA_H
#define OUTPUT_KMS_GAMMA_H

#include <scanstage/buffer.h>

#include "output/kms/card.h"

/* A CRTC's gamma table, which is where a C8 buffer's palette goes. Unused when zeroed. */
struct kms_gamma {
	const struct kms_card *card;
	uint32_t crtc, property;
	uint32_t blob; /* holds `palette` */
	struct scanstage_palette palette;
	bool is_stale; /* the CRTC has yet to be given `blob` */

	uint32_t saved_blob; /* a copy of the table before us, or 0 if there was none */
	bool needs_restore;
};

/* Changes nothing on screen, and starts with a black palette. Finish it even on failure. */
bool kms_gamma_init(struct kms_gamma *gamma, const struct kms_card *card, uint32_t crtc,
                    struct error *error);
/* Puts back the table from before, and leaves `gamma` zeroed. No C8 buffer may be on screen. */
void kms_gamma_finish(struct kms_gamma *gamma);

/* Readies `palette` for the next commit. Does nothing if it is the same as the last. */
bool kms_gamma_set(struct kms_gamma *gamma, const struct scanstage_palette *palette,
                   struct error *error);

#endif
