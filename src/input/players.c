#include "input/players.h"

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Comparing first lets a name with brackets be written as it is. */
static bool matches_text(const char *pattern, const char *text)
{
	return *text &&
	       (strcasecmp(pattern, text) == 0 || fnmatch(pattern, text, FNM_CASEFOLD) == 0);
}

static bool matches_device(const char *pattern, const struct input_device *device)
{
	return matches_text(pattern, device->name) || matches_text(pattern, device->path);
}

static char *trim(char *text)
{
	text += strspn(text, " \t\"");
	for (size_t length = strlen(text); length && strchr(" \t\"", text[length - 1]); length--)
		text[length - 1] = '\0';
	return text;
}

bool patterns_match(const char *patterns, const struct input_device *device)
{
	char list[INPUT_PATTERNS_SIZE];
	snprintf(list, sizeof(list), "%s", patterns);
	/* One name may hold commas, as in "Logitech, Inc.". */
	char *rest = trim(list);
	if (matches_device(rest, device))
		return true;
	while (rest)
		if (matches_device(trim(strsep(&rest, ",")), device))
			return true;
	return false;
}

/* Of the players that ask for the device, the one that has got the fewest so far, or 0. */
static int find_asker(const struct input_settings *settings, const struct input_device *device,
                      const int dealt[static INPUT_PLAYERS])
{
	int best = 0;
	for (int i = 0; i < INPUT_PLAYERS; i++)
		if (patterns_match(settings->players[i].device, device) &&
		    (!best || dealt[i] < dealt[best - 1]))
			best = i + 1;
	return best;
}

bool players_ask_for(const struct input_settings *settings, const struct input_device *device)
{
	return find_asker(settings, device, (int[INPUT_PLAYERS]){ 0 });
}

static int find_free(const struct input_settings *settings, const int dealt[static INPUT_PLAYERS])
{
	for (int i = 0; i < INPUT_PLAYERS; i++)
		if (!*settings->players[i].device && !dealt[i])
			return i + 1;
	return 0;
}

static int compare(const void *left, const void *right)
{
	const struct identity *a = *(struct identity *const *)left;
	const struct identity *b = *(struct identity *const *)right;
	if (a->has_port != b->has_port)
		return a->has_port ? -1 : 1;
	int order = a->has_port ? strverscmp(a->device.path, b->device.path) : 0;
	return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

void players_deal(const struct input_settings *settings, struct identity **all, size_t count)
{
	if (count)
		qsort(all, count, sizeof(struct identity *), compare);
	int dealt[INPUT_KIND_OTHER + 1][INPUT_PLAYERS] = { 0 };
	for (size_t i = 0; i < count; i++) {
		struct input_device *device = &all[i]->device;
		int *of_kind = dealt[device->kind];
		bool plays = device->kind == INPUT_KIND_KEYBOARD ||
		             device->kind == INPUT_KIND_PAD || device->kind == INPUT_KIND_GPIO;
		device->player = plays ? find_asker(settings, device, of_kind) : 0;
		if (!device->player && device->kind == INPUT_KIND_PAD)
			device->player = find_free(settings, of_kind);
		/* Each GPIO button is a device. It joins a player, whose place stays free. */
		if (!device->player && device->kind == INPUT_KIND_GPIO)
			device->player = 1;
		if (device->player)
			of_kind[device->player - 1]++;
	}
}
