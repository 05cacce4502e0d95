#include "input/players.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the players that ask for the device, the one that has got the fewest so far, or 0. */
static int find_asker(const struct input_settings *settings, const struct input_device *device,
                      const int assigned[static INPUT_PLAYERS])
{
	int best = 0;
	for (int i = 0; i < INPUT_PLAYERS; i++)
		if (patterns_match(settings->players[i].device, device) &&
		    (!best || assigned[i] < assigned[best - 1]))
			best = i + 1;
	return best;
}

static int find_free(const struct input_settings *settings,
                     const int assigned[static INPUT_PLAYERS])
{
	for (int i = 0; i < INPUT_PLAYERS; i++)
		if (!*settings->players[i].device && !assigned[i])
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

void players_assign(const struct input_settings *settings, struct identity **all, size_t count)
{
	if (count)
		qsort(all, count, sizeof(struct identity *), compare);
	int assigned[INPUT_KIND_OTHER + 1][INPUT_PLAYERS] = { 0 };
	for (size_t i = 0; i < count; i++) {
		struct input_device *device = &all[i]->device;
		int *of_kind = assigned[device->kind];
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
