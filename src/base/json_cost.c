#include "base/json_cost.h"

#define MAX_JSON_ITEMS 5000000
/* As jansson's memory goes, where a number is 1. */
#define KEY_ITEMS 2
#define CONTAINER_ITEMS 6

bool json_cost_check(const char *text, size_t length, struct error *error)
{
	if (length <= MAX_JSON_ITEMS / CONTAINER_ITEMS)
		return true;
	size_t items = 0;
	bool in_string = false;
	for (size_t i = 0; i < length; i++) {
		char c = text[i];
		if (c == '"')
			in_string = !in_string;
		else if (in_string)
			i += c == '\\';
		else if (c == '{' || c == '[')
			items += CONTAINER_ITEMS;
		else
			items += c == ':' ? KEY_ITEMS : c == ',';
	}
	return items <= MAX_JSON_ITEMS ||
	       error_set(error,
	                 "JSON may have at most %d items, where a list or an object counts as %d "
	                 "and a key as %d; split it, or compress a map's layers",
	                 MAX_JSON_ITEMS, CONTAINER_ITEMS, KEY_ITEMS);
}
