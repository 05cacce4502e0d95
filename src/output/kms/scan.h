#ifndef OUTPUT_KMS_SCAN_H
#define OUTPUT_KMS_SCAN_H

#include "output/backend.h"

/* Takes the first free connector, on any card, that suits `settings` and works. */
enum output_status kms_scan(struct output_slot *slot, const struct output_settings *settings,
                            struct output **output, struct error *error);

#endif
