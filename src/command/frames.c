/* The methods that step and count frames. */
#include "command/controls.h"
#include "command/schedule.h"
#include "command/value.h"
#include "pixel/names.h"

struct step_params {
	double ms;
};

static const struct property step_params[] = {
	{ FIELD(struct step_params, ms), NUMBER(0, 366 * 8.64e7), .flags = PROPERTY_REQUIRED,
	  .help = "How far to move the clock" },
	{ 0 },
};

static int64_t time_to_next_change(const struct server *server)
{
	int64_t due = NEVER;
	display_for_each(display, server)
		due = MIN(due, schedule_next_change(display->schedule));
	int64_t until_idle = idle_time_left(&server->controls->idle);
	return MIN(due - scene_clock_now(server->clock), until_idle);
}

/*
 * Moves the manual clock by the request's `step_left`, stopping for each change on any display.
 * If a change needs a file, it leaves the request waiting, to be run again for the rest.
 */
static bool step_through_changes(struct request *request)
{
	struct server *server = request->server;
	display_for_each(display, server)
		if (!schedule_check_step(display->schedule, request))
			return false;
	do {
		int64_t part = time_to_next_change(server);
		part = CLAMP(part, 0, request->step_left);
		if (!scene_clock_step(server->clock, part, &request->error))
			return false;
		request->step_left -= part;
		display_for_each(display, server)
			if (!schedule_change_in_step(display->schedule, request))
				return true;
		idle_update(&server->controls->idle);
		if (actions_hold(&server->controls->actions, request))
			return true;
	} while (request->step_left > 0 || time_to_next_change(server) <= 0);
	return true;
}

static bool run_step(struct request *request, const void *data, json_t *json)
{
	const struct step_params *params = data;
	if (!request->is_stepping)
		request->step_left = llround(params->ms * NS_PER_MS);
	request->is_stepping = true;
	if (!step_through_changes(request))
		return false;
	if (request->state != REQUEST_WAITING)
		request_answer_when_all_drawn(request);
	return true;
}

const struct method step_method = {
	.name = "step",
	.help = "Move the manual clock, show one frame on each output, then answer",
	.params = { step_params },
	.params_size = sizeof(struct step_params),
	.positional = { "ms" },
	.run = run_step,
};

static bool report_stats(struct request *request)
{
	struct screen_stats stats = screen_stats(request_display(request)->screen);
	/* clang-format off */
	request->result = json_pack("{sI sI sI sI sI sI sI sI sI so ss si si si si so ss ss ss so*}",
		"frames", (json_int_t)stats.frames,
		"dropped", (json_int_t)stats.dropped,
		"draw_calls", (json_int_t)stats.draw_calls,
		"target_switches", (json_int_t)stats.target_switches,
		"vertices", (json_int_t)stats.vertices,
		"shaded", (json_int_t)stats.shaded,
		"drawn", (json_int_t)stats.drawn,
		"culled", (json_int_t)stats.culled,
		"texture_bytes", (json_int_t)stats.texture_bytes,
		"renderer", text_to_json(stats.renderer),
		"output", stats.output,
		"width", stats.width,
		"height", stats.height,
		"buffer_width", stats.buffer_width,
		"buffer_height", stats.buffer_height,
		"refresh", number_to_json(round(stats.refresh * 100) / 100),
		"format", format_names[stats.format],
		"scanout_format", format_names[stats.scanout_format],
		"state", screen_state_name(stats.state),
		"reason", stats.reason ? text_to_json(stats.reason) : NULL);
	/* clang-format on */
	return true;
}

static bool run_stats(struct request *request, const void *params, json_t *json)
{
	/* On the manual clock the answer should not depend on how fast frames are drawn. */
	if (request->server->clock->manual)
		return request_answer_when_drawn(request, report_stats);
	return report_stats(request);
}

const struct method stats_method = {
	.name = "stats",
	.help = "Count frames, and what the last one took; name the output and the renderer",
	.result = "`frames`, `dropped`, `draw_calls`, `target_switches`, `vertices`, `shaded`, "
		  "`drawn`, `culled`, `texture_bytes`, `renderer`, `output`, `width`, `height`, "
		  "`buffer_width`, `buffer_height`, `refresh`, `format`, `scanout_format`, "
		  "`state`, and any `reason`",
	.params = { output_params },
	.run = run_stats,
};
