#include "daemon/benchmark.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/clock.h"
#include "daemon/benchmark_scenes.h"
#include "pixel/names.h"
#include "shell/shell.h"

#define LEAD_IN NS_PER_SECOND
#define MEASURED (4 * NS_PER_SECOND)

struct count {
	uint64_t frames;
	int64_t first, last; /* their times */
};

static void print_board(void)
{
	char board[256] = "";
	FILE *file = fopen("/proc/device-tree/model", "re");
	if (!file)
		file = fopen("/sys/class/dmi/id/product_name", "re");
	if (file) {
		if (fgets(board, sizeof(board), file))
			board[strcspn(board, "\n")] = '\0';
		fclose(file);
	}
	struct utsname system;
	uname(&system);
	printf("scanstaged %s\nBoard:   %s\nKernel:  %s %s\n", PACKAGE_VERSION,
	       *board ? board : "unknown", system.release, system.machine);
}

static void count_frame(void *data, uint64_t frame, int64_t time)
{
	struct count *count = data;
	if (count->frames++ == 0)
		count->first = time;
	count->last = time;
}

static bool check_display(const struct screen *screen, struct error *error)
{
	struct screen_stats stats = screen_stats(screen);
	if (stats.state == SCREEN_BUSY)
		return error_set(error,
		                 "the display is in use; if that is by the service, first run "
		                 "`sudo systemctl stop scanstage.socket scanstage`");
	return stats.state == SCREEN_ON ||
	       error_set(error, "the benchmark needs a display: %s", stats.reason);
}

static bool play(sd_event *loop, const struct screen *screen, int64_t duration, struct error *error)
{
	int64_t end = monotonic_now() + duration, left = duration;
	for (; left > 0; left = end - monotonic_now())
		if (sd_event_run(loop, (uint64_t)(left / NS_PER_US)) < 0 ||
		    sd_event_get_state(loop) == SD_EVENT_FINISHED)
			return error_set(error, "the benchmark was interrupted");
	return check_display(screen, error);
}

static bool measure(sd_event *loop, struct shell *shell, const struct benchmark_scene *scene,
                    struct error *error)
{
	struct screen *screen = shell->screen;
	struct box largest = { 0, 0, MAX_TEXTURE_SIZE, MAX_TEXTURE_SIZE };
	struct stage *stage = scene->create(box_intersect(screen_area(screen), largest));
	struct transition_options crossfade;
	properties_init(transition_properties, &crossfade);
	crossfade.type = SCANSTAGE_TRANSITION_CROSSFADE;
	crossfade.ms = 1.2 * (LEAD_IN + MEASURED) / NS_PER_MS;
	shell_show(shell, stage, scene->crossfades ? &crossfade : NULL, NULL);

	struct count count = { 0 };
	bool played = play(loop, screen, LEAD_IN, error);
	screen_set_listener(screen,
	                    &(struct screen_listener){ .frame = count_frame, .data = &count });
	played = played && play(loop, screen, MEASURED, error);
	screen_set_listener(screen, &(struct screen_listener){ 0 });
	animations_stop_under(&stage->object);
	object_unref(&stage->object);
	if (!played)
		return false;

	struct screen_stats stats = screen_stats(screen);
	double rate = count.frames < 2 ? 0
	                               : (double)(count.frames - 1) * NS_PER_SECOND /
	                                         (double)(count.last - count.first);
	printf("%-36s %6.1f  %4dx%d\n", scene->name, rate, stats.buffer_width, stats.buffer_height);
	fflush(stdout);
	return true;
}

bool benchmark_run(struct server *server, struct error *error)
{
	sd_event *loop = server->loop;
	struct shell *shell = CONTAINER_OF(server->shells->shells.next, struct shell, link);
	struct screen *screen = shell->screen;
	/* The first frame is black, and the shaders are compiled behind it. */
	if (!check_display(screen, error) || !play(loop, screen, LEAD_IN / 2, error))
		return false;
	struct screen_stats stats = screen_stats(screen);
	print_board();
	printf("Driver:  %s, %s\nDisplay: %s, %dx%d@%.4g, %s in %s buffers\n\n", stats.renderer,
	       stats.renderer_version, stats.output, stats.width, stats.height, stats.refresh,
	       format_names[stats.format], format_names[stats.scanout_format]);
	printf("%-36s %6s  %s\n", "Scene", "fps", "Buffer");
	for (const struct benchmark_scene *scene = benchmark_scenes; scene->name; scene++)
		if (!measure(loop, shell, scene, error))
			return false;
	return true;
}
