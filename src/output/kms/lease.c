#include "output/kms/lease.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/array.h"

static uint32_t bit_of_crtc(const struct kms_card *card, uint32_t crtc)
{
	for (int i = 0; i < card->resources->count_crtcs; i++)
		if (card->resources->crtcs[i] == crtc)
			return 1U << i;
	return 0;
}

int kms_lease_create(const struct kms_card *card, const struct kms_route *route)
{
	/*
	 * Without this capability the kernel lists only overlays, and itself adds the CRTC's
	 * primary and cursor planes. A virtual card would hide the latter from us.
	 */
	drmSetClientCap(card->fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 0);
	ARRAY(uint32_t) objects = { 0 };
	*array_push(&objects) = route->connector;
	*array_push(&objects) = route->crtc;
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		drmModePlane *plane = drmModeGetPlane(card->fd, planes->planes[i]);
		if (plane && plane->possible_crtcs & bit_of_crtc(card, route->crtc) &&
		    (!plane->crtc_id || plane->crtc_id == route->crtc))
			*array_push(&objects) = plane->plane_id;
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(planes);
	int lease = drmModeCreateLease(card->fd, objects.items, (int)objects.count, O_CLOEXEC,
	                               &(uint32_t){ 0 });
	array_finish(&objects);
	drmSetClientCap(card->fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
	return lease;
}

/* Only a lessee can ask what it holds. A second lease of the same is refused, though. */
bool kms_route_is_leased(const struct kms_route *route, const struct kms_card *card)
{
	if (!kms_card_has_lessees(card))
		return false;
	const uint32_t objects[] = { route->connector, route->crtc, route->plane };
	int trial =
		drmModeCreateLease(card->fd, objects, LENGTH(objects), O_CLOEXEC, &(uint32_t){ 0 });
	if (trial >= 0)
		close(trial);
	return trial == -EBUSY;
}

bool kms_card_has_lessees(const struct kms_card *card)
{
	drmModeLesseeListRes *lessees = drmModeListLessees(card->fd);
	bool has_any = lessees && lessees->count > 0;
	drmFree(lessees);
	return has_any;
}

void kms_card_revoke_leases(const struct kms_card *card)
{
	drmModeLesseeListRes *lessees = drmModeListLessees(card->fd);
	for (uint32_t i = 0; lessees && i < lessees->count; i++)
		drmModeRevokeLease(card->fd, lessees->lessees[i]);
	drmFree(lessees);
}
