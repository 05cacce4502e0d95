#ifndef OUTPUT_KMS_KMS_OUTPUT_H
#define OUTPUT_KMS_KMS_OUTPUT_H

#include "output/kms/card.h"
#include "output/output.h"

/* Returns NULL and says why in `error`. On success the output owns `card`. */
struct output *kms_output_create(sd_event *loop, struct kms_card *card,
                                 const drmModeConnector *connector,
                                 const struct output_settings *settings, struct error *error);

#endif
