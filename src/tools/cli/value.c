#include "tools/cli/value.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#include "base/alloc.h"
#include "base/byte_escape.h"
#include "base/saved_text.h"

const char *field_type(const json_t *field)
{
	const char *type = json_string_value(json_object_get(field, "type"));
	return type ? type : "";
}

json_t *value_from_json(const char *text, struct error *error)
{
	char *escaped = bytes_escape_in_json(text + utf8_mark_length(text));
	json_error_t problem;
	json_t *value = json_loads(escaped, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &problem);
	free(escaped);
	if (!value)
		error_format(error, "bad JSON at line %d, column %d: %s", problem.line,
		             problem.column, problem.text);
	return value;
}

/* Each read_ function returns NULL for a word that is not of its kind. */

/* Looser than JSON, since `bc` prints .5 and `date` prints 08. */
static json_t *read_number(const char *word)
{
	if (word[strspn(word, "0123456789+-.eE ")] != '\0')
		return NULL;
	char *end;
	errno = 0;
	long long integer = strtoll(word, &end, 10);
	if (end != word && !end[strspn(end, " ")] && errno == 0)
		return json_integer(integer);
	double real = strtod(word, &end);
	return end != word && !end[strspn(end, " ")] && isfinite(real) ? json_real(real) : NULL;
}

static json_t *read_boolean(const char *word)
{
	static const char *const names[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };
	for (size_t i = 0; i < LENGTH(names); i++)
		if (strcasecmp(word, names[i]) == 0)
			return json_boolean(i % 2);
	return NULL;
}

static json_t *read_separated(const char *word, json_t *(*read_item)(const char *word))
{
	json_t *list = json_array();
	char *copy = xstrdup(word);
	for (char *rest = *copy ? copy : NULL; list && rest;) {
		if (json_array_append_new(list, read_item(strsep(&rest, ","))) < 0) {
			json_decref(list);
			list = NULL;
		}
	}
	free(copy);
	return list;
}

static json_t *read_json_list(const char *word)
{
	return word[0] == '[' ? json_loads(word, JSON_REJECT_DUPLICATES, NULL) : NULL;
}

static json_t *read_number_list(const char *word)
{
	json_t *list = read_json_list(word);
	return list || !strchr(word, ',') ? list : read_separated(word, read_number);
}

static json_t *read_by_looks(const char *word)
{
	json_t *value = read_number(word);
	if (!value)
		value = read_number_list(word);
	return value ? value : json_loads(word, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
}

static json_t *read_as(const char *word, const char *type)
{
	if (strcmp(type, "string") == 0 || strcmp(type, "choice") == 0 ||
	    strcmp(type, "color") == 0)
		return NULL;
	if (strcmp(type, "file") == 0)
		return read_json_list(word);
	if (strcmp(type, "palette") == 0)
		return word[0] == '#' ? read_separated(word, json_string) : read_json_list(word);
	if (strcmp(type, "boolean") == 0)
		return read_boolean(word);
	if (strcmp(type, "numbers_or_name") == 0)
		return read_number_list(word);
	if (strcmp(type, "list") == 0)
		return read_separated(word, json_string);
	return read_by_looks(word);
}

json_t *value_from_word(const char *word, const json_t *field, struct error *error)
{
	const char *type = field_type(field);
	char first = word[strspn(word, "\xef\xbb\xbf \t\r\n")];
	bool is_container = strcmp(type, "list") == 0 || strcmp(type, "object") == 0;
	if (is_container && (first == '[' || first == '{'))
		return value_from_json(word, error);

	char *escaped = bytes_escape_in_json(word);
	json_t *value = read_as(escaped, type);
	free(escaped);
	return value ? value : value_from_bytes(word);
}

json_t *value_from_bytes(const char *bytes)
{
	char *text = bytes_escape(bytes);
	json_t *value = json_string(text);
	free(text);
	return value;
}
