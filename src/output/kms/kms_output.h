#ifndef OUTPUT_KMS_KMS_OUTPUT_H
#define OUTPUT_KMS_KMS_OUTPUT_H

#include "output/kms/card.h"
#include "output/output.h"

/* We must be master of `card`. Sets `output`, or else says why not in `error`. */
enum output_status kms_output_create(sd_event *loop, struct kms_card *card,
                                     const drmModeConnector *connector,
                                     const struct output_settings *settings, struct output **output,
                                     struct error *error);

#endif
