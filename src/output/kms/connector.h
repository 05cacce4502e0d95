#ifndef OUTPUT_KMS_CONNECTOR_H
#define OUTPUT_KMS_CONNECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <xf86drmMode.h>

#include "output/output.h"

struct connector_name {
	char text[32];
};

/* The kernel's name for it, such as "HDMI-A-1". */
struct connector_name kms_connector_name(const drmModeConnector *connector);
/* Whether a card could have a connector of that name, in any letter case. */
bool kms_connector_name_is_valid(const char *name);

/* The N of the /dev/dri/cardN that has it, or -1. Opens no card, which could make us its master. */
int kms_connector_find_card(const char *name);

/* Composite and some panels cannot tell, and count as having one if they list modes. */
bool kms_connector_has_monitor(const drmModeConnector *connector);

/* Vertical blanks a second. An interlaced mode has one for each field. */
double kms_mode_refresh(const drmModeModeInfo *mode);

/* Returns the connector's best mode for `settings`, or NULL with its modes listed in `error`. */
const drmModeModeInfo *kms_mode_choose(const drmModeConnector *connector,
                                       const struct output_settings *settings, struct error *error);

#endif
