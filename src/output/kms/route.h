#ifndef OUTPUT_KMS_ROUTE_H
#define OUTPUT_KMS_ROUTE_H

#include "output/kms/card.h"

/* Finds the connector a CRTC and a primary plane that no other route has, and takes all three. */
bool kms_route_init(struct kms_route *route, struct kms_card *card,
                    const drmModeConnector *connector, struct error *error);
/* Takes a zeroed route too. */
void kms_route_finish(struct kms_route *route);

/* The CRTC that a connector or a plane is attached to, or 0. */
uint32_t kms_attached_crtc(const struct kms_card *card, uint32_t object);

/* Adds to `request` the removal of all that another program has left in the route's way. */
void kms_route_clear(const struct kms_route *route, const struct kms_card *card,
                     drmModeAtomicReq *request);

#endif
