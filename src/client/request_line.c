#include "client/request_line.h"

#include <string.h>

#include "client/wire.h"

char *request_line(json_int_t id, const char *method, json_t *params, struct error *error)
{
	json_t *request =
		json_pack("{s:s, s:s, s:O*}", "jsonrpc", "2.0", "method", method, "params", params);
	if (!request) {
		error_format(error, "the method's name is not UTF-8 text");
		return NULL;
	}
	if (id)
		json_object_set_new(request, "id", json_integer(id));
	char *text = json_dumps(request, JSON_COMPACT);
	json_decref(request);
	if (!text)
		abort();

	char *line = NULL;
	if (strlen(text) <= WIRE_MAX_LINE)
		line = xasprintf("%s\n", text);
	else
		error_format(error, "the request is longer than %d MiB; send it in parts",
		             WIRE_MAX_LINE >> 20);
	free(text);
	return line;
}
