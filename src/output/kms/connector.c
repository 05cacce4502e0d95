#include "output/kms/connector.h"

#include <stdio.h>

void kms_connector_name(const drmModeConnector *connector, char *name, size_t size)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	snprintf(name, size, "%s-%u", type ? type : "Unknown", connector->connector_type_id);
}

bool kms_connector_has_monitor(const drmModeConnector *connector)
{
	return connector->connection != DRM_MODE_DISCONNECTED && connector->count_modes > 0;
}
