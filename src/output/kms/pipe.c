#include "output/kms/pipe.h"

#include <errno.h>
#include <gbm.h>
#include <string.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "base/log.h"
#include "output/kms/properties.h"
#include "output/kms/route.h"
#include "output/kms/store.h"

/* A monitor may answer a new signal with a hotplug, which must not start the signal anew. */
#define SETTLING_TIME (5 * NS_PER_SECOND)

/* The kernel's DRM_SCALING_FILTER_NEAREST_NEIGHBOR, which is in no header of its API. */
#define FILTER_NEAREST 1
/* Likewise its drm_color_encoding. Its drm_color_range is 1 for the full one. */
_Static_assert(YUV_BT601 == 0 && YUV_BT709 == 1 && YUV_BT2020 == 2, "as the kernel has them");

static const char *const plane_property_names[] = {
	[PLANE_FB_ID] = "FB_ID",
	[PLANE_SRC_X] = "SRC_X",
	[PLANE_SRC_Y] = "SRC_Y",
	[PLANE_SRC_W] = "SRC_W",
	[PLANE_SRC_H] = "SRC_H",
	[PLANE_CRTC_X] = "CRTC_X",
	[PLANE_CRTC_Y] = "CRTC_Y",
	[PLANE_CRTC_W] = "CRTC_W",
	[PLANE_CRTC_H] = "CRTC_H",
	[PLANE_SCALING_FILTER] = "SCALING_FILTER",
	[PLANE_DAMAGE_CLIPS] = "FB_DAMAGE_CLIPS",
	[PLANE_COLOR_ENCODING] = "COLOR_ENCODING",
	[PLANE_COLOR_RANGE] = "COLOR_RANGE",
};

static void save_crtc(struct kms_pipe *pipe)
{
	const drmModeRes *resources = pipe->card->resources;
	pipe->saved_crtc = drmModeGetCrtc(pipe->card->fd, pipe->route.crtc);
	array_for_each(leftover, &pipe->card->leftovers)
		if (pipe->saved_crtc && pipe->saved_crtc->buffer_id == *leftover)
			pipe->saved_crtc->buffer_id = 0; /* it will be gone */
	for (int i = 0; i < resources->count_connectors; i++)
		if (kms_attached_crtc(pipe->card, resources->connectors[i]) == pipe->route.crtc)
			*array_push(&pipe->saved_connectors) = resources->connectors[i];
}

/* A CRTC that showed nothing needs no help: removing our framebuffers turns it off. */
static void restore_crtc(struct kms_pipe *pipe)
{
	drmModeCrtc *saved = pipe->saved_crtc;
	if (!saved || !saved->mode_valid || !saved->buffer_id)
		return;
	if (drmModeSetCrtc(pipe->card->fd, pipe->route.crtc, saved->buffer_id, saved->x, saved->y,
	                   pipe->saved_connectors.items, (int)pipe->saved_connectors.count,
	                   &saved->mode) != 0)
		log_error("%s: cannot restore the screen: %s", pipe->card->path, strerror(errno));
}

bool kms_pipe_init(struct kms_pipe *pipe, struct kms_card *card, const drmModeConnector *connector,
                   const drmModeModeInfo *mode, struct error *error)
{
	*pipe = (struct kms_pipe){ .card = card, .mode = *mode, .request = drmModeAtomicAlloc() };
	if (!kms_route_init(&pipe->route, card, connector, error))
		return false;
	if (drmModeCreatePropertyBlob(card->fd, mode, sizeof *mode, &pipe->mode_blob) != 0)
		return error_set(error, "cannot give %s the mode: %s", card->path, strerror(errno));
	for (size_t i = 0; i < PLANE_PROPERTY_COUNT; i++)
		pipe->plane_properties[i] =
			kms_property_find(card->fd, pipe->route.plane, plane_property_names[i]).id;
	save_crtc(pipe);
	return true;
}

void kms_pipe_finish(struct kms_pipe *pipe)
{
	if (pipe->needs_restore)
		restore_crtc(pipe);
	if (pipe->mode_blob)
		drmModeDestroyPropertyBlob(pipe->card->fd, pipe->mode_blob);
	kms_route_finish(&pipe->route);
	drmModeAtomicFree(pipe->request);
	drmModeFreeCrtc(pipe->saved_crtc);
	array_finish(&pipe->saved_connectors);
}

static void set(struct kms_pipe *pipe, uint32_t object, const char *name, uint64_t value)
{
	kms_property_request(pipe->request, pipe->card->fd, object, name, value);
}

static bool add_framebuffer(const struct kms_pipe *pipe, struct output_buffer *buffer,
                            struct error *error)
{
	if (buffer->framebuffer_id)
		return true;
	buffer->card = pipe->card->fd;
	const uint32_t handles[4] = { gbm_bo_get_handle(buffer->bo).u32 };
	const uint32_t pitches[4] = { gbm_bo_get_stride(buffer->bo) };
	const uint32_t offsets[4] = { gbm_bo_get_offset(buffer->bo, 0) };
	return drmModeAddFB2(pipe->card->fd, (uint32_t)buffer->width, (uint32_t)buffer->height,
	                     output_buffer_fourcc(buffer->format), handles, pitches, offsets,
	                     &buffer->framebuffer_id, 0) == 0 ||
	       error_set(error, "%s refuses the buffer: %s", pipe->card->path, strerror(errno));
}

static void set_plane(struct kms_pipe *pipe, enum plane_property property, uint64_t value)
{
	if (pipe->plane_properties[property])
		drmModeAtomicAddProperty(pipe->request, pipe->route.plane,
		                         pipe->plane_properties[property], value);
}

/* The buffer and its place change together, so no frame shows one at the other's scale. */
static void request_flip(struct kms_pipe *pipe, const struct output_state *state)
{
	const struct output_buffer *buffer = state->buffer;
	const struct pixel_buffer *picture = buffer->picture;
	struct box box = state->box;
	struct box source =
		picture ? state->source : (struct box){ 0, 0, buffer->width, buffer->height };
	drmModeAtomicSetCursor(pipe->request, 0);
	set_plane(pipe, PLANE_FB_ID, buffer->framebuffer_id);
	set_plane(pipe, PLANE_SRC_X, (uint64_t)source.x << 16); /* 16.16 fixed point */
	set_plane(pipe, PLANE_SRC_Y, (uint64_t)source.y << 16);
	set_plane(pipe, PLANE_SRC_W, (uint64_t)source.width << 16);
	set_plane(pipe, PLANE_SRC_H, (uint64_t)source.height << 16);
	set_plane(pipe, PLANE_CRTC_X, (uint64_t)box.x);
	set_plane(pipe, PLANE_CRTC_Y, (uint64_t)box.y);
	set_plane(pipe, PLANE_CRTC_W, (uint64_t)box.width);
	set_plane(pipe, PLANE_CRTC_H, (uint64_t)box.height);
	bool is_scaled = box.width != source.width || box.height != source.height;
	bool is_smooth = picture && state->is_smooth;
	set_plane(pipe, PLANE_SCALING_FILTER, is_scaled && !is_smooth ? FILTER_NEAREST : 0);
	if (picture && pixel_buffer_is_yuv(picture)) {
		set_plane(pipe, PLANE_COLOR_ENCODING, picture->matrix);
		set_plane(pipe, PLANE_COLOR_RANGE, picture->is_full_range);
	}
	if (pipe->gamma && (pipe->gamma->is_stale || !pipe->is_lit))
		drmModeAtomicAddProperty(pipe->request, pipe->route.crtc, pipe->gamma->property,
		                         pipe->gamma->blob);
}

/* What the previous master may have changed, where the driver has it at all. */
static void request_defaults(struct kms_pipe *pipe)
{
	set(pipe, pipe->route.connector, "link-status", DRM_MODE_LINK_STATUS_GOOD);
	set(pipe, pipe->route.crtc, "DEGAMMA_LUT", 0);
	set(pipe, pipe->route.crtc, "CTM", 0);
	if (!pipe->gamma)
		set(pipe, pipe->route.crtc, "GAMMA_LUT", 0);
	set(pipe, pipe->route.plane, "rotation", DRM_MODE_ROTATE_0);
	set(pipe, pipe->route.plane, "alpha", UINT16_MAX);
}

static void request_modeset(struct kms_pipe *pipe, const struct output_state *state, bool active)
{
	request_flip(pipe, state);
	kms_route_clear(&pipe->route, pipe->card, pipe->request);
	request_defaults(pipe);
	set(pipe, pipe->route.connector, "CRTC_ID", pipe->route.crtc);
	set(pipe, pipe->route.crtc, "MODE_ID", pipe->mode_blob);
	set(pipe, pipe->route.crtc, "ACTIVE", active);
	set(pipe, pipe->route.plane, "CRTC_ID", pipe->route.crtc);
}

bool kms_pipe_test(struct kms_pipe *pipe, const struct output_state *state, struct error *error)
{
	if (!add_framebuffer(pipe, state->buffer, error))
		return false;
	uint32_t flags = DRM_MODE_ATOMIC_TEST_ONLY;
	if (pipe->is_lit) {
		request_flip(pipe, state);
	} else {
		request_modeset(pipe, state, true);
		flags |= DRM_MODE_ATOMIC_ALLOW_MODESET;
	}
	if (drmModeAtomicCommit(pipe->card->fd, pipe->request, flags, NULL) != 0)
		return error_set(error, "%s refuses it: %s; try another --mode", pipe->card->path,
		                 strerror(errno));
	return true;
}

static void note_commit(struct kms_pipe *pipe)
{
	pipe->needs_restore = true;
	if (pipe->gamma) {
		pipe->gamma->is_stale = false;
		pipe->gamma->needs_restore = true;
	}
}

void kms_pipe_reset(struct kms_pipe *pipe)
{
	pipe->route.awaited_flip = 0;
	pipe->is_lit = false;
}

bool kms_pipe_switch_off(struct kms_pipe *pipe, const struct output_state *state,
                         struct error *error)
{
	kms_pipe_reset(pipe);
	if (!add_framebuffer(pipe, state->buffer, error))
		return false;
	request_modeset(pipe, state, false);
	if (drmModeAtomicCommit(pipe->card->fd, pipe->request, DRM_MODE_ATOMIC_ALLOW_MODESET,
	                        NULL) != 0)
		return error_set(error, "%s refuses to switch off: %s", pipe->card->path,
		                 strerror(errno));
	note_commit(pipe);
	return true;
}

static void prepare_for_modeset(struct kms_pipe *pipe, const struct output_state *state)
{
	/*
	 * The kernel skips setting a mode that is set already, but a television that comes back
	 * from standby may need it. If this fails, the commit that follows will tell.
	 */
	struct error ignored;
	if (pipe->route.was_replugged && monotonic_now() - pipe->lit_at > SETTLING_TIME)
		kms_pipe_switch_off(pipe, state, &ignored);
	pipe->route.was_replugged = false;
	pipe->lit_at = monotonic_now();
	/* Virtual cards leave their cursor out of the list of planes. */
	drmModeSetCursor(pipe->card->fd, pipe->route.crtc, 0, 0, 0);
}

/* Returns a blob, or 0: with none, the kernel takes the whole buffer as changed. */
static uint32_t request_damage(struct kms_pipe *pipe, const struct region *damage)
{
	struct drm_mode_rect clips[MAX_REGION_BOXES];
	for (int i = 0; i < damage->count; i++) {
		struct box box = damage->boxes[i];
		clips[i] = (struct drm_mode_rect){ box.x, box.y, box.x + box.width,
			                           box.y + box.height };
	}
	uint32_t blob = 0;
	if (damage->count && pipe->plane_properties[PLANE_DAMAGE_CLIPS] &&
	    drmModeCreatePropertyBlob(pipe->card->fd, clips, (size_t)damage->count * sizeof(*clips),
	                              &blob) == 0)
		set_plane(pipe, PLANE_DAMAGE_CLIPS, blob);
	return blob;
}

bool kms_pipe_show(struct kms_pipe *pipe, const struct output_state *state, struct error *error)
{
	if (!add_framebuffer(pipe, state->buffer, error))
		return false;
	uint32_t flags = DRM_MODE_PAGE_FLIP_EVENT, clips = 0;
	if (pipe->is_lit) {
		request_flip(pipe, state);
		clips = request_damage(pipe, &state->damage);
		flags |= DRM_MODE_ATOMIC_NONBLOCK;
	} else {
		/* Blocks, since a commit of the console's still under way would mean EBUSY. */
		prepare_for_modeset(pipe, state);
		request_modeset(pipe, state, true);
		flags |= DRM_MODE_ATOMIC_ALLOW_MODESET;
	}
	uintptr_t flip = ++pipe->card->flips;
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	int result = drmModeAtomicCommit(pipe->card->fd, pipe->request, flags, (void *)flip);
	if (clips)
		drmModeDestroyPropertyBlob(pipe->card->fd, clips);
	/* After a failure the card's state is unknown, so the next frame sets all of it. */
	pipe->is_lit = result == 0;
	if (!pipe->is_lit)
		return error_set(error, "%s refuses the frame: %s", pipe->card->path,
		                 strerror(-result));
	pipe->route.awaited_flip = flip;
	if (flags & DRM_MODE_ATOMIC_ALLOW_MODESET)
		kms_store_sweep(pipe->card);
	note_commit(pipe);
	return true;
}
