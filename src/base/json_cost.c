#include "base/json_cost.h"

#define MAX_JSON_ITEMS 5000000
/* As jansson's memory goes, where a number is 1. */
#define KEY_ITEMS 2
#define CONTAINER_ITEMS 6
#define ITEM_BYTES 48
/* The parser holds a string up to three times over. */
#define STRING_COPIES 3

struct cost {
	size_t items, values_in_quotes, quoted_length;
};

static struct cost count(const char *text, size_t length)
{
	struct cost cost = { 0 };
	bool in_string = false;
	for (size_t i = 0; i < length; i++) {
		char c = text[i];
		cost.quoted_length += in_string;
		if (c == '"') {
			in_string = !in_string;
			cost.values_in_quotes += !in_string && i + 1 < length && text[i + 1] != ':';
		} else if (in_string) {
			i += c == '\\';
		} else if (c == '{' || c == '[') {
			cost.items += CONTAINER_ITEMS;
		} else {
			cost.items += c == ':' ? KEY_ITEMS : c == ',';
		}
	}
	return cost;
}

bool json_cost_check(const char *text, size_t length, struct memory_claim *claim,
                     struct error *error)
{
	struct cost cost = claim || length > MAX_JSON_ITEMS / CONTAINER_ITEMS ? count(text, length)
	                                                                      : (struct cost){ 0 };
	if (cost.items > MAX_JSON_ITEMS)
		return error_set(
			error,
			"JSON may have at most %d items, where a list or an object counts as %d "
			"and a key as %d; split it, or compress a map's layers",
			MAX_JSON_ITEMS, CONTAINER_ITEMS, KEY_ITEMS);
	return memory_reserve(claim,
	                      (cost.items + cost.values_in_quotes) * ITEM_BYTES +
	                              cost.quoted_length * STRING_COPIES,
	                      error);
}
