#include "tools/option_table.h"

#include <err.h>
#include <getopt.h>
#include <jansson.h>
#include <limits.h>
#include <stdlib.h>

#include "tools/status.h"

#define MAX_ROWS 16

static void store(const struct option_row *row, const char *value)
{
	if (row->flag) {
		*row->flag = true;
	} else if (row->text) {
		json_t *string = json_string(value);
		if (row->is_utf8 && !string)
			errx(EXIT_USAGE, "--%s is not UTF-8 text", row->name);
		json_decref(string);
		*row->text = value;
	} else {
		char *end;
		*row->number = strtod(value, &end);
		if (end == value || *end || !(*row->number >= row->min && *row->number <= row->max))
			errx(EXIT_USAGE, "--%s takes a number from %g to %g, not \"%s\"", row->name,
			     row->min, row->max, value);
	}
}

void option_table_read(const struct option_row *rows, int argc, char **argv, const char *letters,
                       const char *hint)
{
	struct option options[MAX_ROWS + 1] = { 0 };
	for (int i = 0; i < MAX_ROWS && rows[i].name; i++)
		options[i] = (struct option){
			.name = rows[i].name,
			.has_arg = rows[i].flag ? no_argument : required_argument,
			.val = rows[i].letter ? rows[i].letter : UCHAR_MAX + 1 + i,
		};
	optind = 0;
	for (int found; (found = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
		if (found == '?')
			errx(EXIT_USAGE, "%s", hint);
		for (int i = 0; options[i].name; i++)
			if (options[i].val == found)
				store(&rows[i], optarg);
	}
}
