#include "tools/cli/print.h"

#include <stdbool.h>
#include <string.h>

#include "base/byte_escape.h"
#include "base/json_text.h"

static bool is_flat_list(const json_t *value)
{
	for (size_t i = 0; i < json_array_size(value); i++) {
		const json_t *item = json_array_get(value, i);
		if (json_is_array(item) || json_is_object(item))
			return false;
	}
	return json_is_array(value);
}

static void add_compact(struct json_text *text, const json_t *value)
{
	json_text_add_value(text, value, JSON_SHORT);
	/* A shell cannot add to 40.0. */
	if (json_is_real(value) && strcmp(text->bytes.items + text->bytes.count - 2, ".0") == 0)
		text->bytes.count -= 2;
}

static void add_flat_list(struct json_text *text, const json_t *list, const char *separator)
{
	json_text_add(text, "[");
	for (size_t i = 0; i < json_array_size(list); i++) {
		json_text_add(text, i ? separator : "");
		add_compact(text, json_array_get(list, i));
	}
	json_text_add(text, "]");
}

/* `mark` ends the line before. */
static void start_line(struct json_text *text, const char *mark, int depth)
{
	json_text_add(text, mark);
	json_text_add(text, "\n");
	while (depth--)
		json_text_add(text, "  ");
}

static void add_indented(struct json_text *text, json_t *value, int depth);

static void add_list(struct json_text *text, const json_t *list, int depth)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		start_line(text, i ? "," : "[", depth + 1);
		add_indented(text, json_array_get(list, i), depth + 1);
	}
	start_line(text, "", depth);
	json_text_add(text, "]");
}

static void add_object(struct json_text *text, json_t *object, int depth)
{
	const char *mark = "{", *key;
	json_t *member;
	json_object_foreach(object, key, member) {
		start_line(text, mark, depth + 1);
		mark = ",";
		json_text_add(text, "\"");
		json_text_add_escaped(text, key, strlen(key));
		json_text_add(text, "\": ");
		add_indented(text, member, depth + 1);
	}
	start_line(text, "", depth);
	json_text_add(text, "}");
}

static void add_indented(struct json_text *text, json_t *value, int depth)
{
	if (is_flat_list(value))
		add_flat_list(text, value, ", ");
	else if (json_is_array(value))
		add_list(text, value, depth);
	else if (json_object_size(value) > 0)
		add_object(text, value, depth);
	else
		add_compact(text, value);
}

static void print_and_finish(FILE *out, struct json_text *text)
{
	fwrite(text->bytes.items, 1, text->bytes.count, out);
	array_finish(&text->bytes);
}

void print_pretty(FILE *out, json_t *value)
{
	struct json_text text = { 0 };
	add_indented(&text, value, 0);
	print_and_finish(out, &text);
}

void print_bare(FILE *out, json_t *value)
{
	struct json_text text = { 0 };
	if (json_is_string(value)) {
		char *bytes = bytes_unescape(json_string_value(value));
		json_text_add(&text, bytes);
		free(bytes);
	} else if (is_flat_list(value)) {
		add_flat_list(&text, value, ",");
	} else {
		add_compact(&text, value);
	}
	print_and_finish(out, &text);
}

void print_json_line(FILE *out, const json_t *value)
{
	struct json_text text = { 0 };
	add_compact(&text, value);
	json_text_add(&text, "\n");
	print_and_finish(out, &text);
}
