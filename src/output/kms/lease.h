#ifndef OUTPUT_KMS_LEASE_H
#define OUTPUT_KMS_LEASE_H

#include "output/kms/card.h"

/* The kernel is the only record of leases, since they outlive the daemon. */

/* The route, with the planes that are free for its CRTC. Returns a descriptor, or a negative errno.
 */
int kms_lease_create(const struct kms_card *card, const struct kms_route *route);
bool kms_route_is_leased(const struct kms_route *route, const struct kms_card *card);
bool kms_card_has_lessees(const struct kms_card *card);
void kms_card_revoke_leases(const struct kms_card *card);

#endif
