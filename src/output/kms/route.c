#include "output/kms/route.h"

#include "output/kms/properties.h"

uint32_t kms_attached_crtc(const struct kms_card *card, uint32_t object)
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
	uint32_t present = kms_attached_crtc(card, connector->connector_id);
	const uint32_t *crtcs = card->resources->crtcs;
	int best = -1;
	for (int i = 0; i < card->resources->count_crtcs; i++) {
		if (!(possible & 1U << i) || kms_card_is_taken(card, crtcs[i]))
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
	bool usable = plane && !kms_card_is_taken(card, id) &&
	              plane->possible_crtcs & 1U << crtc_index &&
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
		    (!best || kms_attached_crtc(card, plane)))
			best = plane;
	}
	drmModeFreePlaneResources(planes);
	return best;
}

bool kms_route_init(struct kms_route *route, struct kms_card *card,
                    const drmModeConnector *connector, struct error *error)
{
	int crtc_index = choose_crtc(card, connector);
	if (crtc_index < 0)
		return error_set(error, "no free CRTC of %s can drive it", card->path);
	uint32_t plane = choose_plane(card, crtc_index);
	if (!plane)
		return error_set(error, "%s has no free primary plane for it", card->path);
	*route = (struct kms_route){
		.connector = connector->connector_id,
		.crtc = card->resources->crtcs[crtc_index],
		.plane = plane,
	};
	list_append(&card->routes, &route->link);
	return true;
}

void kms_route_finish(struct kms_route *route)
{
	if (route->connector)
		list_remove(&route->link);
}

static void clear_planes(const struct kms_card *card, uint32_t crtc, uint32_t kept,
                         drmModeAtomicReq *request)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(card->fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		drmModePlane *plane = drmModeGetPlane(card->fd, planes->planes[i]);
		if (plane && plane->crtc_id == crtc && plane->plane_id != kept) {
			kms_property_request(request, card->fd, plane->plane_id, "FB_ID", 0);
			kms_property_request(request, card->fd, plane->plane_id, "CRTC_ID", 0);
		}
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(planes);
}

void kms_route_clear(const struct kms_route *route, const struct kms_card *card,
                     drmModeAtomicReq *request)
{
	/* The kernel refuses to leave a CRTC on with no connector. */
	uint32_t deserted = kms_attached_crtc(card, route->connector);
	for (int i = 0; i < card->resources->count_connectors; i++) {
		uint32_t connector = card->resources->connectors[i];
		if (connector == route->connector)
			continue;
		uint32_t crtc = kms_attached_crtc(card, connector);
		if (crtc == route->crtc)
			kms_property_request(request, card->fd, connector, "CRTC_ID", 0);
		if (crtc == deserted)
			deserted = 0;
	}
	if (deserted && deserted != route->crtc) {
		kms_property_request(request, card->fd, deserted, "ACTIVE", 0);
		kms_property_request(request, card->fd, deserted, "MODE_ID", 0);
		clear_planes(card, deserted, route->plane, request);
	}
	clear_planes(card, route->crtc, route->plane, request);
}
