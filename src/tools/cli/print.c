#include "tools/cli/print.h"

#include <float.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/byte_escape.h"

#define INDENT 2

static bool is_flat_list(const json_t *value)
{
	for (size_t i = 0; i < json_array_size(value); i++) {
		const json_t *item = json_array_get(value, i);
		if (json_is_array(item) || json_is_object(item))
			return false;
	}
	return json_is_array(value);
}

static void print_compact(FILE *out, const json_t *value)
{
	/* jansson writes 40.0, which a shell cannot add to. */
	if (json_is_real(value))
		fprintf(out, "%.*g", DBL_DIG, json_real_value(value));
	else
		json_dumpf(value, out,
		           JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG));
}

static void print_flat_list(FILE *out, const json_t *list, const char *separator)
{
	fputc('[', out);
	for (size_t i = 0; i < json_array_size(list); i++) {
		fputs(i ? separator : "", out);
		print_compact(out, json_array_get(list, i));
	}
	fputc(']', out);
}

static void print_indented(FILE *out, json_t *value, int indent);

static void print_list(FILE *out, const json_t *list, int indent)
{
	for (size_t i = 0; i < json_array_size(list); i++) {
		fprintf(out, "%c\n%*s", i ? ',' : '[', indent + INDENT, "");
		print_indented(out, json_array_get(list, i), indent + INDENT);
	}
	fprintf(out, "\n%*s]", indent, "");
}

static void print_object(FILE *out, json_t *object, int indent)
{
	char before = '{';
	const char *key;
	json_t *member;
	json_object_foreach(object, key, member) {
		fprintf(out, "%c\n%*s", before, indent + INDENT, "");
		before = ',';
		json_t *name = json_string(key);
		print_compact(out, name);
		json_decref(name);
		fputs(": ", out);
		print_indented(out, member, indent + INDENT);
	}
	fprintf(out, "\n%*s}", indent, "");
}

static void print_indented(FILE *out, json_t *value, int indent)
{
	if (is_flat_list(value))
		print_flat_list(out, value, ", ");
	else if (json_is_array(value))
		print_list(out, value, indent);
	else if (json_object_size(value) > 0)
		print_object(out, value, indent);
	else
		print_compact(out, value);
}

void print_pretty(FILE *out, json_t *value)
{
	print_indented(out, value, 0);
}

void print_bare(FILE *out, json_t *value)
{
	if (json_is_string(value)) {
		char *bytes = bytes_unescape(json_string_value(value));
		fputs(bytes, out);
		free(bytes);
	} else if (is_flat_list(value)) {
		print_flat_list(out, value, ",");
	} else {
		print_compact(out, value);
	}
}

void print_json_line(FILE *out, const json_t *value)
{
	print_compact(out, value);
	fputc('\n', out);
}
