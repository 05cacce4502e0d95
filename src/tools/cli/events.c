#include "tools/cli/events.h"

#include <string.h>
#include <time.h>

#include "base/alloc.h"
#include "tools/cli/print.h"

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:#"

void events_print_help(void)
{
	fputs("Usage: scanstage events [--json] [NAME...]\n"
	      "Print events as they happen, one a line, until interrupted.\n"
	      "\n"
	      "With no NAME it prints all but `frame`. `scanstage help` lists them.\n"
	      "\n"
	      "  --json   Print each as {\"method\": NAME, \"params\": {...}}\n",
	      stdout);
}

json_t *events_by_default(const json_t *description)
{
	json_t *names = json_array(), *events = json_object_get(description, "events"), *help;
	const char *name;
	json_object_foreach(events, name, help)
		if (strcmp(name, "frame") != 0)
			json_array_append_new(names, json_string(name));
	return names;
}

/* Text that is more than a word keeps its quotes and escapes, so that it cannot forge a line. */
static void print_value(json_t *value)
{
	const char *text = json_string_value(value);
	if (text && (!*text || text[strspn(text, PLAIN_CHARACTERS)]))
		json_dumpf(value, stdout, JSON_ENCODE_ANY);
	else
		print_bare(stdout, value);
}

static void print_for_people(const char *text)
{
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	char clock[sizeof("23:59:59")];
	strftime(clock, sizeof(clock), "%T", localtime(&now.tv_sec));
	printf("%s.%03d ", clock, (int)(now.tv_nsec / NS_PER_MS));

	json_t *event = json_loads(text, JSON_ALLOW_NUL, NULL), *value;
	json_t *params = json_object_get(event, "params");
	print_value(json_object_get(event, "method"));
	const char *key;
	json_object_foreach(params, key, value) {
		printf(" %s=", key);
		print_value(value);
	}
	putchar('\n');
	json_decref(event);
}

enum scanstage_status events_print(struct scanstage *client, bool as_json)
{
	char *event;
	enum scanstage_status status;
	while ((status = scanstage_next_event(client, -1, &event)) == SCANSTAGE_OK) {
		if (as_json)
			puts(event);
		else
			print_for_people(event);
		free(event);
		if (fflush(stdout) != 0)
			break;
	}
	return status;
}
