#include "daemon/screens.h"

#include <errno.h>
#include <string.h>

#include "scene/core/builtin.h"

bool screens_init(struct screens *screens, struct server *server, const struct settings *settings,
                  struct error *error)
{
	size_t count = settings->check ? 1 : settings->output_count;
	screens->group = screen_group_create(server->loop);
	for (size_t i = 0; i < count; i++)
		screen_group_reserve(screens->group, settings->outputs[i].screen.output);
	for (size_t i = 0; i < count; i++) {
		const struct named_output *output = &settings->outputs[i];
		screens->screens[i] =
			screen_create(screens->group, server->clock, &output->screen, error);
		struct display *display = NULL;
		if (screens->screens[i])
			display = display_create(server, output->name, screens->screens[i], error);
		if (!display)
			return count > 1 && error_prefix(error, "the output \"%s\"", output->name);
		display->wanted_connector = output->screen.output;
	}
	return true;
}

void screens_stop_loading(struct screens *screens)
{
	for (size_t i = 0; i < MAX_OUTPUTS; i++)
		startup_destroy(screens->startups[i]);
}

void screens_finish(struct screens *screens)
{
	for (size_t i = MAX_OUTPUTS; i-- > 0;)
		screen_destroy(screens->screens[i]);
	screen_group_destroy(screens->group);
}

char *folder_for(const char *file, struct error *error)
{
	char *folder = realpath(file[0] == '/' ? "/" : ".", NULL);
	if (!folder)
		error_format(error, "the current folder: %s", strerror(errno));
	return folder;
}

static void show_built_in(struct screen *screen, const char *socket, const char *fault)
{
	struct box area = screen_area(screen);
	struct stage *first = fault ? failure_screen_create(area.width, area.height,
	                                                    "The settings have a fault", fault)
	                            : first_screen_create(area.width, area.height, socket);
	screen_show(screen, first, NULL, NULL);
	object_unref(&first->object);
}

bool screens_show_first_stages(struct screens *screens, struct server *server,
                               const struct settings *settings, const char *socket,
                               struct error *error)
{
	for (size_t i = 0; i < settings->output_count; i++) {
		const struct named_output *output = &settings->outputs[i];
		const char *fault =
			i == 0 && settings->faults.count ? settings->faults.items[0].message : NULL;
		if (!output->stage || fault) {
			show_built_in(screens->screens[i], socket, fault);
			continue;
		}
		char *folder = folder_for(output->stage, error);
		if (!folder)
			return false;
		screens->startups[i] =
			startup_create(display_find(server, output->name, error), folder,
		                       output->stage, settings->watches_stage);
		free(folder);
	}
	return true;
}
