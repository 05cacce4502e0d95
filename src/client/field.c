/* Reads one value out of a result or an event. */
#include <string.h>

#include "base/byte_escape.h"
#include "base/json_text.h"
#include "scanstage/client.h"

static json_t *member_of(const json_t *value, const char *key)
{
	if (json_is_array(value) && *key && !key[strspn(key, "0123456789")])
		return json_array_get(value, strtoul(key, NULL, 10));
	return json_object_get(value, key);
}

/* Returns a new reference, or NULL. */
static json_t *find(const char *json, const char *path)
{
	json_t *root = json_loads(json, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
	json_t *value = root;
	char *keys = xstrdup(path);
	for (char *rest = *keys ? keys : NULL; rest;)
		value = member_of(value, strsep(&rest, "."));
	free(keys);
	json_incref(value);
	json_decref(root);
	return value;
}

double scanstage_get_number(const char *json, const char *path, double fallback)
{
	json_t *value = find(json, path);
	double number = fallback;
	if (json_is_number(value))
		number = json_number_value(value);
	else if (json_is_boolean(value))
		number = json_is_true(value);
	json_decref(value);
	return number;
}

char *scanstage_get_text(const char *json, const char *path)
{
	json_t *value = find(json, path);
	char *text = NULL;
	if (json_is_string(value))
		text = bytes_unescape(json_string_value(value));
	else if (value && !json_is_null(value))
		text = json_write(value, JSON_SHORT);
	json_decref(value);
	return text;
}
