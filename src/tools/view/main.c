/* scanstage-view: a daemon's picture in a desktop window. */
#include <err.h>
#include <malloc.h>

#include "base/alloc.h"
#include "base/socket_path.h"
#include "tools/view/controls.h"
#include "tools/view/feed.h"
#include "tools/view/options.h"
#include "tools/view/own_daemon.h"

#define UPDATE_EVENT SDL_USEREVENT
#define FLUSH_PERIOD_MS 10

struct viewer {
	struct options options;
	char *socket_path;
	struct own_daemon *daemon; /* NULL without a stage file */
	struct window *window;
	struct controls *controls; /* NULL when it only views */
	struct feed *feed;
	unsigned connections;
	bool is_live, has_warned, needs_drawing, is_done;
};

static void announce_update(void)
{
	SDL_PushEvent(&(SDL_Event){ .type = UPDATE_EVENT });
}

static void set_title(struct viewer *viewer, const char *note)
{
	const struct options *options = &viewer->options;
	char *title = xasprintf("%s%s%s%s%s%s - scanstage", note, *note ? " - " : "",
	                        options->stage_file ? options->stage_file : viewer->socket_path,
	                        options->output ? ", " : "", options->output ? options->output : "",
	                        options->is_view_only ? " (view only)" : "");
	window_set_title(viewer->window, title);
	free(title);
}

static bool notice_absence(struct viewer *viewer, const char *cause, struct error *error)
{
	int status;
	if (viewer->daemon && own_daemon_has_ended(viewer->daemon, &status)) {
		viewer->is_done = true;
		return status == 0 || error_set(error, "the daemon has failed");
	}
	if (!viewer->has_warned && !viewer->daemon)
		warnx("waiting for a daemon: %s", cause);
	viewer->has_warned = true;
	set_title(viewer, viewer->connections ? "the daemon is gone" : "waiting for the daemon");
	return true;
}

static bool take_update(struct viewer *viewer, struct error *error)
{
	struct feed_update update = feed_take(viewer->feed);
	if (update.picture)
		window_set_picture(viewer->window, update.picture);
	if (update.state == FEED_FAILED)
		return error_set(error, "%s", update.note.message);

	viewer->is_live = update.state == FEED_LIVE;
	if (viewer->controls) {
		if (update.connections != viewer->connections)
			controls_set_online(viewer->controls, false);
		controls_set_online(viewer->controls, viewer->is_live);
	}
	viewer->connections = update.connections;
	viewer->needs_drawing = true;
	if (!viewer->is_live)
		return notice_absence(viewer, update.note.message, error);
	viewer->has_warned = false;
	set_title(viewer, update.note.message);
	return true;
}

static void handle_window_event(struct viewer *viewer, Uint8 event)
{
	if (event == SDL_WINDOWEVENT_MINIMIZED || event == SDL_WINDOWEVENT_HIDDEN)
		feed_pause(viewer->feed, true);
	if (event == SDL_WINDOWEVENT_RESTORED || event == SDL_WINDOWEVENT_MAXIMIZED ||
	    event == SDL_WINDOWEVENT_SHOWN || event == SDL_WINDOWEVENT_FOCUS_GAINED)
		feed_pause(viewer->feed, false);
	if (event == SDL_WINDOWEVENT_EXPOSED || event == SDL_WINDOWEVENT_SIZE_CHANGED)
		viewer->needs_drawing = true;
}

static bool handle_event(struct viewer *viewer, const SDL_Event *event, struct error *error)
{
	if (event->type == UPDATE_EVENT)
		return take_update(viewer, error);
	if (event->type == SDL_QUIT)
		viewer->is_done = true;
	if (event->type == SDL_WINDOWEVENT)
		handle_window_event(viewer, event->window.event);
	if (event->type == SDL_KEYDOWN && event->key.keysym.scancode == SDL_SCANCODE_F11 &&
	    !event->key.repeat)
		window_toggle_full_screen(viewer->window);
	if (viewer->controls)
		controls_handle(viewer->controls, event);
	return true;
}

static bool run(struct viewer *viewer, struct error *error)
{
	while (!viewer->is_done) {
		SDL_Event event = { 0 };
		if (viewer->controls && !controls_flush(viewer->controls, 0))
			SDL_WaitEventTimeout(&event, FLUSH_PERIOD_MS);
		else if (!SDL_WaitEvent(&event))
			return error_set(error, "lost the desktop: %s", SDL_GetError());
		do {
			if (!handle_event(viewer, &event, error))
				return false;
		} while (SDL_PollEvent(&event));
		if (viewer->needs_drawing && !window_draw(viewer->window, !viewer->is_live, error))
			return false;
		viewer->needs_drawing = false;
	}
	return true;
}

static bool join_desktop(struct error *error)
{
	/* Left to itself, SDL would go on to KMS, and take the display from the daemon. */
	SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,wayland");
	SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
	SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
	if (SDL_Init(SDL_INIT_VIDEO) < 0)
		return error_set(error, "found no desktop: %s; check DISPLAY or WAYLAND_DISPLAY",
		                 SDL_GetError());
	SDL_StopTextInput(); /* or an input method would swallow keys */
	return true;
}

static bool find_daemon(struct viewer *viewer, struct error *error)
{
	const struct options *options = &viewer->options;
	const char *path = options->socket_path;
	if (options->stage_file) {
		viewer->daemon =
			own_daemon_create(options->stage_file, path, options->daemon_flags, error);
		if (!viewer->daemon)
			return false;
		path = own_daemon_socket(viewer->daemon);
		printf("SCANSTAGE_SOCKET=%s\n", path);
		fflush(stdout);
	}
	viewer->socket_path = path ? xstrdup(path) : default_socket_path();
	return true;
}

static bool start(struct viewer *viewer, struct error *error)
{
	const struct options *options = &viewer->options;
	if (!find_daemon(viewer, error) || !join_desktop(error))
		return false;
	viewer->window = window_create(options->scale, options->is_full_screen, error);
	if (!viewer->window)
		return false;
	if (!options->is_view_only)
		viewer->controls =
			controls_create(viewer->socket_path, options->output, viewer->window);
	viewer->feed = feed_create(&(struct feed_settings){ viewer->socket_path, options->output,
	                                                    options->rate, announce_update });
	return true;
}

int main(int count, char **arguments)
{
	/* Or the megabytes of each picture would go back to the kernel, and be faulted in again. */
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	mallopt(M_TRIM_THRESHOLD, 64 << 20);

	struct viewer viewer = { .options = options_parse(count, arguments) };
	struct error error;
	bool went_well = start(&viewer, &error) && run(&viewer, &error);
	if (!went_well)
		warnx("%s", error.message);

	feed_destroy(viewer.feed);
	controls_destroy(viewer.controls);
	window_destroy(viewer.window);
	SDL_Quit();
	own_daemon_destroy(viewer.daemon);
	free(viewer.socket_path);
	return went_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
