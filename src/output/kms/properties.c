#include "output/kms/properties.h"

#include <string.h>

struct kms_property kms_property_find(int fd, uint32_t object, const char *name)
{
	struct kms_property found = { 0 };
	drmModeObjectProperties *all = drmModeObjectGetProperties(fd, object, DRM_MODE_OBJECT_ANY);
	for (uint32_t i = 0; all && i < all->count_props && !found.id; i++) {
		drmModePropertyRes *property = drmModeGetProperty(fd, all->props[i]);
		if (property && strcmp(property->name, name) == 0)
			found = (struct kms_property){ all->props[i], all->prop_values[i] };
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(all);
	return found;
}

void kms_property_request(drmModeAtomicReq *request, int fd, uint32_t object, const char *name,
                          uint64_t value)
{
	uint32_t property = kms_property_find(fd, object, name).id;
	if (property)
		drmModeAtomicAddProperty(request, object, property, value);
}

bool kms_plane_has_format(int fd, uint32_t id, uint32_t fourcc)
{
	bool found = false;
	drmModePlane *plane = drmModeGetPlane(fd, id);
	for (uint32_t i = 0; plane && i < plane->count_formats; i++)
		found |= plane->formats[i] == fourcc;
	drmModeFreePlane(plane);
	return found;
}
