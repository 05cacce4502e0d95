#include "command/display.h"

#include <string.h>
#include <strings.h>

#include "command/controls.h"
#include "command/events.h"
#include "command/loan.h"
#include "command/outputs.h"
#include "command/schedule.h"
#include "scene/core/picture_stage.h"

static void publish_frame(void *data, uint64_t frame, int64_t time)
{
	struct display *display = data;
	display->frame = frame;
	display->frame_time = time;
	events_frame(display, frame, time);
}

static void publish_transition_done(void *display, const char *stage)
{
	events_transition_done(display, stage);
}

static void set_default_size(const struct display *display)
{
	struct box area = screen_area(display->screen);
	if (display->screen == display->server->screen)
		scene_set_default_size(display->server->scene, area.width, area.height);
}

static void handle_change(void *data)
{
	struct display *display = data;
	struct server *server = display->server;
	set_default_size(display);
	displays_scene_changed(server);
	loan_cover_card(server);
	controls_display_changed(server);
	events_publish(server, EVENT_OUTPUT_CHANGED, output_to_json(display));
}

struct display *display_create(struct server *server, const char *name, struct screen *screen,
                               struct error *error)
{
	struct display *display = xcalloc(1, sizeof(*display));
	*display = (struct display){ .server = server, .name = name, .screen = screen };
	display->schedule = schedule_create(display, error);
	if (!display->schedule) {
		free(display);
		return NULL;
	}
	if (list_is_empty(&server->displays))
		server->screen = screen;
	list_append(&server->displays, &display->link);
	set_default_size(display);

	struct screen_listener listener = {
		.frame = publish_frame,
		.transition_done = publish_transition_done,
		.changed = handle_change,
		.data = display,
	};
	screen_set_listener(screen, &listener);
	return display;
}

void display_destroy(struct display *display)
{
	if (!display)
		return;
	screen_set_listener(display->screen, &(struct screen_listener){ 0 });
	list_remove(&display->link);
	schedule_destroy(display->schedule);
	free(display);
}

const char *display_connector(const struct display *display)
{
	const char *found = screen_stats(display->screen).output;
	const char *wanted = display->wanted_connector;
	return strcmp(found, "none") == 0 && wanted && strcmp(wanted, "auto") != 0 ? wanted : found;
}

struct display *display_find(const struct server *server, const char *name, struct error *error)
{
	display_for_each(display, server)
		if (!name || strcasecmp(display->name, name) == 0)
			return display;
	display_for_each(display, server)
		if (strcasecmp(display_connector(display), name) == 0)
			return display;

	error_format(error, "no output \"%s\"; the settings have", name);
	display_for_each(display, server)
		error_format(error, "%s%s \"%s\" (%s)", error->message,
		             display->screen == server->screen ? "" : ",", display->name,
		             display_connector(display));
	return NULL;
}

void display_set_power(struct display *display, bool on)
{
	display->is_off = !on;
	screen_set_power(display->screen, on);
}

void display_fit_stage(const struct display *display, struct stage *stage)
{
	display_for_each(earlier, display->server) {
		if (earlier == display)
			break;
		if (schedule_has_stage(earlier->schedule, stage))
			return;
	}
	struct box area = screen_area(display->screen);
	stage_follow_output(stage, area.width, area.height);
	picture_stage_follow_output(stage, area.width, area.height);
}

void displays_scene_changed(struct server *server)
{
	display_for_each(display, server)
		schedule_scene_changed(display->schedule);
}

bool server_has_display(const struct server *server)
{
	if (server->loan.display)
		return false;
	bool has_any = false;
	display_for_each(display, server) {
		struct screen_stats stats = screen_stats(display->screen);
		/* Whoever has the main screen has the controls, though a marquee may go on. */
		if (stats.state == SCREEN_BUSY && display->screen == server->screen)
			return false;
		has_any |= stats.state != SCREEN_BUSY && stats.state != SCREEN_WAITING &&
		           strcasecmp(stats.output, "headless") != 0;
	}
	return has_any;
}
