#ifndef OUTPUT_KMS_MODE_H
#define OUTPUT_KMS_MODE_H

#include <xf86drmMode.h>

#include "output/output.h"

/* Vertical blanks a second. An interlaced mode has one for each field. */
double kms_mode_refresh(const drmModeModeInfo *mode);

/* Returns the connector's best mode for `settings`, or NULL with its modes listed in `error`. */
const drmModeModeInfo *kms_mode_choose(const drmModeConnector *connector,
                                       const struct output_settings *settings, struct error *error);

#endif
