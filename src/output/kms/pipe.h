#ifndef OUTPUT_KMS_PIPE_H
#define OUTPUT_KMS_PIPE_H

#include "base/array.h"
#include "output/kms/card.h"
#include "output/kms/gamma.h"
#include "output/state.h"

/* What each flip sets. A plane may lack the last four. */
enum plane_property {
	PLANE_FB_ID,
	PLANE_SRC_X,
	PLANE_SRC_Y,
	PLANE_SRC_W,
	PLANE_SRC_H,
	PLANE_CRTC_X,
	PLANE_CRTC_Y,
	PLANE_CRTC_W,
	PLANE_CRTC_H,
	PLANE_SCALING_FILTER,
	PLANE_DAMAGE_CLIPS,
	PLANE_COLOR_ENCODING,
	PLANE_COLOR_RANGE,
	PLANE_PROPERTY_COUNT,
};

/* The way from a buffer to a monitor: a primary plane, a CRTC with its mode, and a connector. */
struct kms_pipe {
	struct kms_card *card;
	struct kms_route route;
	drmModeModeInfo mode;
	uint32_t mode_blob;
	uint32_t plane_properties[PLANE_PROPERTY_COUNT];
	drmModeAtomicReq *request; /* reused, so that a flip need not build one */
	bool is_lit;               /* the mode is set, so a flip is enough */
	int64_t lit_at;            /* when that was last done */
	struct kms_gamma *gamma;   /* set by the user if the buffers are C8 */

	/* What the CRTC did before us. */
	drmModeCrtc *saved_crtc;
	ARRAY(uint32_t) saved_connectors;
	bool needs_restore;
};

/* Changes nothing on screen. `card` is claimed and outlives the pipe. Finish it even on failure. */
bool kms_pipe_init(struct kms_pipe *pipe, struct kms_card *card, const drmModeConnector *connector,
                   const drmModeModeInfo *mode, struct error *error);
/* Puts back what the CRTC showed before. Takes a zeroed pipe too. */
void kms_pipe_finish(struct kms_pipe *pipe);

/* Asks the kernel whether it would show `state` in the pipe's mode. */
bool kms_pipe_test(struct kms_pipe *pipe, const struct output_state *state, struct error *error);
/* Flips to `state`, then calls the route's `flipped`. Blocks only when it has to set the mode. */
bool kms_pipe_show(struct kms_pipe *pipe, const struct output_state *state, struct error *error);
/* Stops waiting for the flip in flight. The next one assumes nothing about the card's state. */
void kms_pipe_reset(struct kms_pipe *pipe);
/* Stops the signal until the next flip, and leaves `state` on the plane. */
bool kms_pipe_switch_off(struct kms_pipe *pipe, const struct output_state *state,
                         struct error *error);

#endif
