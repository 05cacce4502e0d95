#include "tools/cli/tree.h"

#include <ctype.h>
#include <stdbool.h>

#include "base/alloc.h"

/* Any client can choose a name, so none gets to steer the terminal or to forge a line. */
static void print_text(FILE *out, const json_t *text)
{
	for (const char *c = json_string_value(text); c && *c; c++) {
		if (iscntrl((unsigned char)*c))
			fprintf(out, "\\x%02x", (unsigned)*c);
		else
			fputc(*c, out);
	}
}

static void print_object(FILE *out, const json_t *object, const char *indent)
{
	print_text(out, json_object_get(object, "name"));
	fputs(" (", out);
	print_text(out, json_object_get(object, "type"));
	if (json_is_true(json_object_get(object, "showing")))
		fputs(", showing", out);
	if (json_is_false(json_object_get(object, "visible")))
		fputs(", invisible", out);
	fputs(")\n", out);

	const json_t *children = json_object_get(object, "children");
	for (size_t i = 0; i < json_array_size(children); i++) {
		bool is_last = i + 1 == json_array_size(children);
		fprintf(out, "%s%s", indent, is_last ? "`- " : "|- ");
		char *deeper = xasprintf("%s%s", indent, is_last ? "   " : "|  ");
		print_object(out, json_array_get(children, i), deeper);
		free(deeper);
	}
}

void tree_print(FILE *out, const json_t *result)
{
	const json_t *objects = json_object_get(result, "objects");
	for (size_t i = 0; i < json_array_size(objects); i++)
		print_object(out, json_array_get(objects, i), "");
}
