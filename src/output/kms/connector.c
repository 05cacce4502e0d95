#include "output/kms/connector.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

void kms_connector_name(const drmModeConnector *connector, char *name, size_t size)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	snprintf(name, size, "%s-%u", type ? type : "Unknown", connector->connector_type_id);
}

bool kms_connector_name_is_valid(const char *name)
{
	const char *dash = strrchr(name, '-');
	if (!dash || !dash[1] || dash[1 + strspn(dash + 1, "0123456789")])
		return false;
	size_t length = (size_t)(dash - name);
	const char *type;
	for (uint32_t i = 0; (type = drmModeGetConnectorTypeName(i)); i++)
		if (strlen(type) == length && strncasecmp(type, name, length) == 0)
			return true;
	return false;
}

bool kms_connector_has_monitor(const drmModeConnector *connector)
{
	return connector->connection != DRM_MODE_DISCONNECTED && connector->count_modes > 0;
}
