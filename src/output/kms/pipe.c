#include "output/kms/pipe.h"

#include <errno.h>
#include <string.h>
#include <xf86drm.h>

#include "base/log.h"
#include "output/kms/properties.h"

/* The CRTC that a connector or a plane is attached to, or 0. */
static uint32_t attached_crtc(const struct kms_card *card, uint32_t object)
{
	return (uint32_t)kms_property_find(card->fd, object, "CRTC_ID").value;
}

static bool is_crtc_in_use(const struct kms_card *card, uint32_t crtc)
{
	return kms_property_find(card->fd, crtc, "MODE_ID").value != 0;
}

/* Returns an index: the connector's present CRTC, else an idle one, else any it can use, or -1. */
static int choose_crtc(const struct kms_card *card, const drmModeConnector *connector)
{
	uint32_t possible = drmModeConnectorGetPossibleCrtcs(card->fd, connector);
	uint32_t present = attached_crtc(card, connector->connector_id);
	const uint32_t *crtcs = card->resources->crtcs;
	int best = -1;
	for (int i = 0; i < card->resources->count_crtcs; i++) {
		if (!(possible & 1U << i))
			continue;
		if (crtcs[i] == present)
			return i;
		if (best < 0 || is_crtc_in_use(card, crtcs[best]))
			best = i;
	}
	return best;
}

static bool is_usable_primary(const struct kms_card *card, uint32_t id, int crtc_index)
{
	drmModePlane *plane = drmModeGetPlane(card->fd, id);
	bool usable = plane && plane->possible_crtcs & 1U << crtc_index &&
	              (!plane->crtc_id || plane->crtc_id == card->resources->crtcs[crtc_index]) &&
	              kms_property_find(card->fd, id, "type").value == DRM_PLANE_TYPE_PRIMARY;
	drmModeFreePlane(plane);
	return usable;
}

/* Returns a primary plane, by preference the one that the CRTC has now, or 0. */
static uint32_t choose_plane(const struct kms_card *card, int crtc_index)
{
	uint32_t best = 0;
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		uint32_t plane = planes->planes[i];
		if (is_usable_primary(card, plane, crtc_index) &&
		    (!best || attached_crtc(card, plane)))
			best = plane;
	}
	drmModeFreePlaneResources(planes);
	return best;
}

static void save_crtc(struct kms_pipe *pipe)
{
	const drmModeRes *resources = pipe->card->resources;
	pipe->saved_crtc = drmModeGetCrtc(pipe->card->fd, pipe->crtc);
	for (int i = 0; i < resources->count_connectors; i++)
		if (attached_crtc(pipe->card, resources->connectors[i]) == pipe->crtc)
			*array_push(&pipe->saved_connectors) = resources->connectors[i];
}

/* A CRTC that showed nothing needs no help: removing our framebuffers turns it off. */
static void restore_crtc(struct kms_pipe *pipe)
{
	drmModeCrtc *saved = pipe->saved_crtc;
	if (!saved || !saved->mode_valid || !saved->buffer_id)
		return;
	if (drmModeSetCrtc(pipe->card->fd, pipe->crtc, saved->buffer_id, saved->x, saved->y,
	                   pipe->saved_connectors.items, (int)pipe->saved_connectors.count,
	                   &saved->mode) != 0)
		log_error("%s: cannot restore the screen: %s", pipe->card->path, strerror(errno));
}

bool kms_pipe_init(struct kms_pipe *pipe, struct kms_card *card, const drmModeConnector *connector,
                   const drmModeModeInfo *mode, struct error *error)
{
	*pipe = (struct kms_pipe){
		.card = card,
		.connector = connector->connector_id,
		.mode = *mode,
		.request = drmModeAtomicAlloc(),
	};
	int crtc_index = choose_crtc(card, connector);
	if (crtc_index < 0)
		return error_set(error, "no CRTC of %s can drive it", card->path);
	pipe->crtc = card->resources->crtcs[crtc_index];
	pipe->plane = choose_plane(card, crtc_index);
	if (!pipe->plane)
		return error_set(error, "%s has no free primary plane for it", card->path);
	if (drmModeCreatePropertyBlob(card->fd, mode, sizeof *mode, &pipe->mode_blob) != 0)
		return error_set(error, "cannot give %s the mode: %s", card->path, strerror(errno));
	pipe->fb_id_property = kms_property_find(card->fd, pipe->plane, "FB_ID").id;
	save_crtc(pipe);
	return true;
}

void kms_pipe_finish(struct kms_pipe *pipe)
{
	if (pipe->needs_restore)
		restore_crtc(pipe);
	if (pipe->mode_blob)
		drmModeDestroyPropertyBlob(pipe->card->fd, pipe->mode_blob);
	drmModeAtomicFree(pipe->request);
	drmModeFreeCrtc(pipe->saved_crtc);
	array_finish(&pipe->saved_connectors);
}

bool kms_pipe_has_format(const struct kms_pipe *pipe, uint32_t fourcc)
{
	bool found = false;
	drmModePlane *plane = drmModeGetPlane(pipe->card->fd, pipe->plane);
	for (uint32_t i = 0; plane && i < plane->count_formats; i++)
		found |= plane->formats[i] == fourcc;
	drmModeFreePlane(plane);
	return found;
}

/* Every atomic driver has the properties set here, and the commit fails if one is left out. */
static void set(struct kms_pipe *pipe, uint32_t object, const char *name, uint64_t value)
{
	uint32_t property = kms_property_find(pipe->card->fd, object, name).id;
	drmModeAtomicAddProperty(pipe->request, object, property, value);
}

static void request_flip(struct kms_pipe *pipe, const struct kms_buffer *buffer)
{
	drmModeAtomicSetCursor(pipe->request, 0);
	drmModeAtomicAddProperty(pipe->request, pipe->plane, pipe->fb_id_property, buffer->id);
	if (pipe->gamma && (pipe->gamma->is_stale || !pipe->is_lit))
		drmModeAtomicAddProperty(pipe->request, pipe->crtc, pipe->gamma->property,
		                         pipe->gamma->blob);
}

static void request_modeset(struct kms_pipe *pipe, const struct kms_buffer *buffer)
{
	request_flip(pipe, buffer);
	array_for_each(connector, &pipe->saved_connectors)
		if (*connector != pipe->connector)
			set(pipe, *connector, "CRTC_ID", 0);
	set(pipe, pipe->connector, "CRTC_ID", pipe->crtc);
	set(pipe, pipe->crtc, "MODE_ID", pipe->mode_blob);
	set(pipe, pipe->crtc, "ACTIVE", 1);
	set(pipe, pipe->plane, "CRTC_ID", pipe->crtc);
	set(pipe, pipe->plane, "SRC_X", 0);
	set(pipe, pipe->plane, "SRC_Y", 0);
	set(pipe, pipe->plane, "SRC_W", (uint64_t)buffer->width << 16); /* 16.16 fixed point */
	set(pipe, pipe->plane, "SRC_H", (uint64_t)buffer->height << 16);
	set(pipe, pipe->plane, "CRTC_X", 0);
	set(pipe, pipe->plane, "CRTC_Y", 0);
	set(pipe, pipe->plane, "CRTC_W", pipe->mode.hdisplay);
	set(pipe, pipe->plane, "CRTC_H", pipe->mode.vdisplay);
}

bool kms_pipe_test(struct kms_pipe *pipe, const struct kms_buffer *buffer, struct error *error)
{
	request_modeset(pipe, buffer);
	uint32_t flags = DRM_MODE_ATOMIC_TEST_ONLY | DRM_MODE_ATOMIC_ALLOW_MODESET;
	if (drmModeAtomicCommit(pipe->card->fd, pipe->request, flags, NULL) != 0)
		return error_set(error, "%s refuses it: %s; try another --mode", pipe->card->path,
		                 strerror(errno));
	return true;
}

bool kms_pipe_show(struct kms_pipe *pipe, const struct kms_buffer *buffer,
                   struct kms_flip_listener *listener, struct error *error)
{
	uint32_t flags = DRM_MODE_PAGE_FLIP_EVENT;
	if (pipe->is_lit) {
		request_flip(pipe, buffer);
		flags |= DRM_MODE_ATOMIC_NONBLOCK;
	} else {
		/* Blocks, since a commit of the console's still under way would mean EBUSY. */
		request_modeset(pipe, buffer);
		flags |= DRM_MODE_ATOMIC_ALLOW_MODESET;
	}
	/* After a failure the card's state is unknown, so the next frame sets all of it. */
	pipe->is_lit = drmModeAtomicCommit(pipe->card->fd, pipe->request, flags, listener) == 0;
	if (!pipe->is_lit)
		return error_set(error, "%s refuses the frame: %s", pipe->card->path,
		                 strerror(errno));
	pipe->needs_restore = true;
	if (pipe->gamma) {
		pipe->gamma->is_stale = false;
		pipe->gamma->needs_restore = true;
	}
	return true;
}
