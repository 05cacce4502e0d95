#ifndef OUTPUT_KMS_PROPERTIES_H
#define OUTPUT_KMS_PROPERTIES_H

#include <stdbool.h>
#include <stdint.h>
#include <xf86drmMode.h>

struct kms_property {
	uint32_t id;
	uint64_t value; /* at the time it was looked up */
};

/* Looks up a property of a connector, CRTC or plane. Its id is 0 if the object has no such one. */
struct kms_property kms_property_find(int fd, uint32_t object, const char *name);
/* Adds a value to `request`, unless the object has no such property. */
void kms_property_request(drmModeAtomicReq *request, int fd, uint32_t object, const char *name,
                          uint64_t value);

/* Whether a plane lists a DRM format. Only a test commit can say that it works. */
bool kms_plane_has_format(int fd, uint32_t id, uint32_t fourcc);

#endif
