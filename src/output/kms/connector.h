#ifndef OUTPUT_KMS_CONNECTOR_H
#define OUTPUT_KMS_CONNECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <xf86drmMode.h>

/* Writes the kernel's name for it, such as "HDMI-A-1". */
void kms_connector_name(const drmModeConnector *connector, char *name, size_t size);
/* Whether a card could have a connector of that name, in any letter case. */
bool kms_connector_name_is_valid(const char *name);

/* Composite and some panels cannot tell, and count as having one if they list modes. */
bool kms_connector_has_monitor(const drmModeConnector *connector);

#endif
