#ifndef OUTPUT_KMS_STORE_H
#define OUTPUT_KMS_STORE_H

#include "output/kms/card.h"

/*
 * A service keeps its cards in systemd's store. They stay master across a restart, and so their
 * leases go on and their last frames stay lit.
 */

/* Both do nothing outside a service. */
void kms_store_put(struct kms_card *card);
void kms_store_remove(struct kms_card *card);

/* For a card out of the store: frees what the last process left in it, except what is on screen. */
void kms_store_clean(struct kms_card *card);
/* Frees the rest, as far as it has left the screen. */
void kms_store_sweep(struct kms_card *card);

#endif
