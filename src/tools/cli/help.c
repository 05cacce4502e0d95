#include "tools/cli/help.h"

#include <ctype.h>
#include <string.h>

#include "base/alloc.h"
#include "tools/cli/print.h"
#include "tools/cli/value.h"

#define PAGE_WIDTH 80
#define TEXT_COLUMN 24

void help_usage(FILE *out)
{
	fputs("Usage: scanstage [OPTION...] METHOD [WORD...] [KEY=VALUE...]\n"
	      "Tell the scanstage display daemon what to show.\n"
	      "\n"
	      "Show a picture:\n"
	      "  scanstage show picture.png transition=fade\n"
	      "  scanstage show game.png system.png text=Pac-Man   the first that works\n"
	      "  scanstage marquee roms/nes/game.zip               a game's art, wherever it is\n"
	      "  scanstage show title.json                         a stage file\n"
	      "\n"
	      "Play video, sound and other programs' pixels:\n"
	      "  scanstage show clip.mp4\n"
	      "  scanstage play coin.wav\n"
	      "  scanstage feed tv/screen 320x240 rgb565   raw frames from standard input\n"
	      "\n"
	      "Build a stage, show it and change it:\n"
	      "  scanstage add title stage background=#102030\n"
	      "  scanstage add title/hero sprite image=hero.png anchor=0.5,0.5\n"
	      "  scanstage show title transition.type=iris transition.ms=600\n"
	      "  scanstage set title/hero x=40 flip_x=true\n"
	      "  scanstage remove title/hero\n"
	      "  scanstage batch < changes.json   a list of {method, params}, in one frame\n"
	      "\n"
	      "Use the screens:\n"
	      "  scanstage show logo.png output=marquee   `scanstage outputs` lists them\n"
	      "  scanstage power off\n"
	      "  scanstage reset                          back to the settings\n"
	      "  scanstage run -- retroarch ...           lend the display to a program\n"
	      "\n"
	      "Look:\n"
	      "  scanstage get title/hero [x]     every property as JSON, or one value\n"
	      "  scanstage screenshot out.png     - is standard output\n"
	      "  scanstage record out.gif         see `scanstage record --help`\n"
	      "  scanstage stats                  frames and draw calls\n"
	      "  scanstage events [NAME...]       print events, one a line\n"
	      "\n"
	      "Ask the running daemon what it can do:\n"
	      "  scanstage help                   its methods, types and events\n"
	      "  scanstage help METHOD|TYPE       parameters or properties, with defaults\n"
	      "\n"
	      "A value takes the type that its key wants. A list is 1,2 or [1,2], dotted keys\n"
	      "nest, and KEY:=JSON passes JSON as it is. File names start at the working folder.\n"
	      "\n"
	      "Options:\n"
	      "  --socket PATH   Default: $SCANSTAGE_SOCKET, else /run/scanstage/socket for\n"
	      "                  root or if it exists, else $XDG_RUNTIME_DIR/scanstage.sock\n"
	      "  --json          Print the result, or each event, as one line of JSON\n"
	      "  --no-wait       Return at once, even if the daemon is down, and send the\n"
	      "                  request from the background, in its turn\n"
	      "  -h, --help      Print this, or with a METHOD the help on that\n"
	      "  --version       Print the version\n"
	      "\n"
	      "Exit status: 0 done, 1 refused or failed, 2 wrong usage, 3 no daemon reached.\n",
	      out);
}

static const char *help_of(const json_t *entry)
{
	const json_t *help = json_is_string(entry) ? entry : json_object_get(entry, "help");
	return json_is_string(help) ? json_string_value(help) : "";
}

/* Continues a line that has reached `column`, with every line of `text` at `indent`. */
static void print_wrapped(const char *text, int column, int indent)
{
	while (*text) {
		int length = (int)strcspn(text, " ");
		if (column > indent && column + 1 + length > PAGE_WIDTH) {
			putchar('\n');
			column = 0;
		}
		int gap = column > indent ? 1 : indent - column;
		column += printf("%*s%.*s", gap, "", length, text);
		text += length;
		text += strspn(text, " ");
	}
	putchar('\n');
}

static void print_row(const char *label, const char *text)
{
	int column = printf("  %s", label);
	if (column >= TEXT_COLUMN && *text) {
		putchar('\n');
		column = 0;
	}
	print_wrapped(text, column, TEXT_COLUMN);
}

static void print_fact(FILE *out, const json_t *field, const char *key, const char *label)
{
	json_t *value = json_object_get(field, key);
	if (!value || json_is_null(value) || (json_is_string(value) && !json_string_length(value)))
		return;
	fputs(label, out);
	print_bare(out, value);
}

/* Such as "(number, from 0 to 1, default 1)". */
static void print_facts(FILE *out, const json_t *field)
{
	const json_t *choices = json_object_get(field, "choices");
	fputs(" (", out);
	if (json_array_size(choices) == 0) {
		print_fact(out, field, "count", "");
		fputs(json_object_get(field, "count") ? " " : "", out);
		for (const char *type = field_type(field); *type; type++)
			fputc(*type == '_' ? ' ' : *type, out);
	}
	for (size_t i = 0; i < json_array_size(choices); i++) {
		fputs(i ? " | " : "", out);
		print_bare(out, json_array_get(choices, i));
	}
	print_fact(out, field, "min", ", from ");
	print_fact(out, field, "max", json_object_get(field, "min") ? " to " : ", up to ");
	print_fact(out, field, "default", ", default ");
	if (json_is_true(json_object_get(field, "required")))
		fputs(", required", out);
	if (json_is_true(json_object_get(field, "read_only")))
		fputs(", read-only", out);
	fputc(')', out);
}

static void print_field(const char *label, const json_t *field)
{
	char *text;
	size_t length;
	FILE *out = open_memstream(&text, &length);
	if (!out)
		abort();
	fputs(help_of(field), out);
	print_facts(out, field);
	fclose(out);
	print_row(label, text + strspn(text, " "));
	free(text);
}

static void print_fields(json_t *fields, const char *parent)
{
	const char *name;
	const json_t *field;
	json_object_foreach(fields, name, field) {
		char *label = parent ? xasprintf("%s.%s", parent, name) : xstrdup(name);
		print_field(label, field);
		print_fields(json_object_get(field, "fields"), label);
		free(label);
	}
}

static void print_positional(const char *name, const json_t *method)
{
	static const char *const own_words[][2] = {
		{ "show", "STAGE|FILE.json|PICTURE..." },
		{ "preload", "PICTURE..." },
		{ "screenshot", "FILE|-" },
		{ "get", "PATH [PROPERTY]" },
		{ "batch", "[JSON|-]" },
	};
	for (size_t i = 0; i < LENGTH(own_words); i++) {
		if (strcmp(name, own_words[i][0]) == 0) {
			printf(" %s", own_words[i][1]);
			return;
		}
	}
	const json_t *positional = json_object_get(method, "positional");
	for (size_t i = 0; i < json_array_size(positional); i++) {
		putchar(' ');
		for (const char *key = json_string_value(json_array_get(positional, i));
		     key && *key; key++)
			putchar(toupper((unsigned char)*key));
	}
}

static void print_method(const char *name, const json_t *method)
{
	json_t *params = json_object_get(method, "params");
	bool takes_properties = json_is_true(json_object_get(method, "properties"));
	const json_t *other_keys = json_object_get(method, "other_keys");
	size_t positional_count = json_array_size(json_object_get(method, "positional"));

	printf("Usage: scanstage %s", name);
	print_positional(name, method);
	puts(takes_properties || other_keys || json_object_size(params) > positional_count
	             ? " [KEY=VALUE...]"
	             : "");
	print_wrapped(help_of(method), 0, 0);
	if (json_object_size(params) > 0)
		putchar('\n');
	print_fields(params, NULL);
	if (other_keys)
		printf("\nKEY=VALUE: %s.\n", help_of(other_keys));
	if (takes_properties)
		puts("\nIt also takes the object's properties: see `scanstage help TYPE`.");
}

static void print_type(const char *name, const json_t *type)
{
	printf("Type: %s\n", name);
	print_wrapped(help_of(type), 0, 0);
	putchar('\n');
	print_fields(json_object_get(type, "properties"), NULL);
}

static void print_event(const char *name, const json_t *event)
{
	printf("Event: %s\n", name);
	print_wrapped(help_of(event), 0, 0);
}

static const struct section {
	const char *key, *title;
	void (*print)(const char *name, const json_t *entry);
} sections[] = {
	{ "methods", "Methods", print_method },
	{ "types", "Types", print_type },
	{ "events", "Events", print_event },
};

void help_index(const json_t *description)
{
	for (size_t i = 0; i < LENGTH(sections); i++) {
		printf("%s:\n", sections[i].title);
		json_t *entries = json_object_get(description, sections[i].key);
		const char *name;
		const json_t *entry;
		json_object_foreach(entries, name, entry)
			print_row(name, help_of(entry));
		putchar('\n');
	}
	puts("`scanstage help NAME` tells more of each, and `scanstage --help` has examples.");
}

bool help_topic(const json_t *description, const char *name)
{
	bool found = false;
	for (size_t i = 0; i < LENGTH(sections); i++) {
		const json_t *entry =
			json_object_get(json_object_get(description, sections[i].key), name);
		if (!entry)
			continue;
		if (found)
			putchar('\n');
		sections[i].print(name, entry);
		found = true;
	}
	return found;
}

bool help_topic_as_json(const json_t *description, const char *name)
{
	json_t *part = json_object();
	for (size_t i = 0; i < LENGTH(sections); i++) {
		json_t *entry =
			json_object_get(json_object_get(description, sections[i].key), name);
		if (entry)
			json_object_set_new(part, sections[i].key, json_pack("{sO}", name, entry));
	}
	bool found = json_object_size(part) > 0;
	if (found)
		print_json_line(stdout, part);
	json_decref(part);
	return found;
}
