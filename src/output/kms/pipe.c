#include "output/kms/pipe.h"

#include <errno.h>
#include <string.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "base/log.h"
#include "output/kms/properties.h"
#include "output/kms/route.h"

/* A monitor may answer a new signal with a hotplug, which must not start the signal anew. */
#define SETTLING_TIME (5 * NS_PER_SECOND)

static void save_crtc(struct kms_pipe *pipe)
{
	const drmModeRes *resources = pipe->card->resources;
	pipe->saved_crtc = drmModeGetCrtc(pipe->card->fd, pipe->route.crtc);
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
	pipe->fb_id_property = kms_property_find(card->fd, pipe->route.plane, "FB_ID").id;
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

bool kms_pipe_has_format(const struct kms_pipe *pipe, uint32_t fourcc)
{
	bool found = false;
	drmModePlane *plane = drmModeGetPlane(pipe->card->fd, pipe->route.plane);
	for (uint32_t i = 0; plane && i < plane->count_formats; i++)
		found |= plane->formats[i] == fourcc;
	drmModeFreePlane(plane);
	return found;
}

static void set(struct kms_pipe *pipe, uint32_t object, const char *name, uint64_t value)
{
	kms_property_request(pipe->request, pipe->card->fd, object, name, value);
}

static void request_flip(struct kms_pipe *pipe, const struct kms_buffer *buffer)
{
	drmModeAtomicSetCursor(pipe->request, 0);
	drmModeAtomicAddProperty(pipe->request, pipe->route.plane, pipe->fb_id_property,
	                         buffer->id);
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

static void request_modeset(struct kms_pipe *pipe, const struct kms_buffer *buffer, bool active)
{
	request_flip(pipe, buffer);
	kms_route_clear(&pipe->route, pipe->card, pipe->request);
	request_defaults(pipe);
	set(pipe, pipe->route.connector, "CRTC_ID", pipe->route.crtc);
	set(pipe, pipe->route.crtc, "MODE_ID", pipe->mode_blob);
	set(pipe, pipe->route.crtc, "ACTIVE", active);
	set(pipe, pipe->route.plane, "CRTC_ID", pipe->route.crtc);
	set(pipe, pipe->route.plane, "SRC_X", 0);
	set(pipe, pipe->route.plane, "SRC_Y", 0);
	set(pipe, pipe->route.plane, "SRC_W",
	    (uint64_t)buffer->width << 16); /* 16.16 fixed point */
	set(pipe, pipe->route.plane, "SRC_H", (uint64_t)buffer->height << 16);
	set(pipe, pipe->route.plane, "CRTC_X", 0);
	set(pipe, pipe->route.plane, "CRTC_Y", 0);
	set(pipe, pipe->route.plane, "CRTC_W", pipe->mode.hdisplay);
	set(pipe, pipe->route.plane, "CRTC_H", pipe->mode.vdisplay);
}

bool kms_pipe_test(struct kms_pipe *pipe, const struct kms_buffer *buffer, struct error *error)
{
	request_modeset(pipe, buffer, true);
	uint32_t flags = DRM_MODE_ATOMIC_TEST_ONLY | DRM_MODE_ATOMIC_ALLOW_MODESET;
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

bool kms_pipe_switch_off(struct kms_pipe *pipe, const struct kms_buffer *buffer,
                         struct error *error)
{
	kms_pipe_reset(pipe);
	request_modeset(pipe, buffer, false);
	if (drmModeAtomicCommit(pipe->card->fd, pipe->request, DRM_MODE_ATOMIC_ALLOW_MODESET,
	                        NULL) != 0)
		return error_set(error, "%s refuses to switch off: %s", pipe->card->path,
		                 strerror(errno));
	note_commit(pipe);
	return true;
}

static void prepare_for_modeset(struct kms_pipe *pipe, const struct kms_buffer *buffer)
{
	/*
	 * The kernel skips setting a mode that is set already, but a television that comes back
	 * from standby may need it. If this fails, the commit that follows will tell.
	 */
	struct error ignored;
	if (pipe->route.was_replugged && monotonic_now() - pipe->lit_at > SETTLING_TIME)
		kms_pipe_switch_off(pipe, buffer, &ignored);
	pipe->route.was_replugged = false;
	pipe->lit_at = monotonic_now();
	/* Virtual cards leave their cursor out of the list of planes. */
	drmModeSetCursor(pipe->card->fd, pipe->route.crtc, 0, 0, 0);
}

bool kms_pipe_show(struct kms_pipe *pipe, const struct kms_buffer *buffer, struct error *error)
{
	uint32_t flags = DRM_MODE_PAGE_FLIP_EVENT;
	if (pipe->is_lit) {
		request_flip(pipe, buffer);
		flags |= DRM_MODE_ATOMIC_NONBLOCK;
	} else {
		/* Blocks, since a commit of the console's still under way would mean EBUSY. */
		prepare_for_modeset(pipe, buffer);
		request_modeset(pipe, buffer, true);
		flags |= DRM_MODE_ATOMIC_ALLOW_MODESET;
	}
	uintptr_t flip = ++pipe->card->flips;
	/* After a failure the card's state is unknown, so the next frame sets all of it. */
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	pipe->is_lit = drmModeAtomicCommit(pipe->card->fd, pipe->request, flags, (void *)flip) == 0;
	if (!pipe->is_lit)
		return error_set(error, "%s refuses the frame: %s", pipe->card->path,
		                 strerror(errno));
	pipe->route.awaited_flip = flip;
	note_commit(pipe);
	return true;
}
