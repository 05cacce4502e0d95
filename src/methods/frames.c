/* The methods that step and count frames. */
#include "controls/controls.h"
#include "pixel/names.h"
#include "server/request.h"
#include "server/value.h"
#include "shell/shell.h"
#include "sound/sound.h"

#define MAX_ITEMS_IN_STEP 10000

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
	int64_t due = loan_due(&server->shells->loan);
	shell_for_each(shell, server->shells)
		due = MIN(due, shell->due);
	int64_t until_idle = idle_time_left(&server->controls->idle);
	int64_t until_switch = local_time_left(&server->controls->time);
	return MIN(due - scene_clock_now(server->clock), MIN(until_idle, until_switch));
}

static bool check_length(const struct server *server, double ms, struct error *error)
{
	shell_for_each(shell, server->shells)
		if (server->clock->manual && shell->playlist && shell->playlist->loops &&
		    ms > MAX_ITEMS_IN_STEP * playlist_pace(shell->playlist))
			return error_set(error,
			                 "one step may pass at most %d items of a playlist; take "
			                 "shorter ones",
			                 MAX_ITEMS_IN_STEP);
	return true;
}

/* A `step` is for every screen in turn. */
static void await_next_screen(struct request *request)
{
	struct transaction *transaction = &request->transaction;
	transaction->screen = screen_next(transaction->server->screens, transaction->screen);
	if (transaction->screen)
		request_await_frame(request, await_next_screen);
}

static void wake_steps(void *steps)
{
	transactions_wake(steps);
}

/* Frames and sound are exact, so the clock moves only once they are decoded. */
static bool decode_until(struct transaction *step, int64_t time)
{
	struct server *server = step->server;
	struct list *steps = &server->shells->players.steps;
	if (players_are_ready_for(time) &&
	    sound_is_ready_for(server->sound, time, wake_steps, steps))
		return true;
	transaction_block(step, steps);
	return false;
}

/* It stops for each change on any screen. If one has to wait, a later try goes on from there. */
static bool run_step(struct call *call, const void *data, json_t *json)
{
	const struct step_params *params = data;
	struct server *server = call->server;
	struct transaction *transaction = call->transaction;
	int64_t *left = &call->request->step_left;
	struct scheduler *scheduler = &server->controls->scheduler;
	if (transaction->tries == 1) {
		*left = llround(params->ms * NS_PER_MS);
		schedule_run_retry(&scheduler->run);
	}
	scheduler_await(scheduler, transaction);
	if (transaction_is_waiting(transaction))
		return true;
	if (!check_length(server, (double)*left / NS_PER_MS, call->error))
		return false;
	do {
		int64_t part = time_to_next_change(server);
		part = CLAMP(part, 0, *left);
		if (server->clock->manual &&
		    !decode_until(transaction, scene_clock_now(server->clock) + part))
			return true;
		if (!scene_clock_step(server->clock, part, call->error))
			return false;
		*left -= part;
		if (local_time_update(&server->controls->time)) {
			scheduler_await(scheduler, transaction);
			if (transaction_is_waiting(transaction))
				return true;
			if (!check_length(server, (double)*left / NS_PER_MS, call->error))
				return false;
		}
		shell_for_each(shell, server->shells) {
			shell_step(shell, transaction);
			if (transaction_is_waiting(transaction))
				return true;
		}
		loan_expire(server->shells);
		idle_update(&server->controls->idle);
		actions_await(&server->controls->actions, transaction);
		if (transaction_is_waiting(transaction))
			return true;
	} while (*left > 0 || time_to_next_change(server) <= 0);
	request_await_frame(call->request, await_next_screen);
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

static void report_stats(struct request *request)
{
	struct screen_stats stats = screen_stats(request->transaction.screen);
	/* clang-format off */
	request->result = json_pack("{sI sI sI sI sI sI sI sI sI sI so ss si si si si si so ss ss ss so*}",
		"frames", (json_int_t)stats.frames,
		"dropped", (json_int_t)stats.dropped,
		"draw_calls", (json_int_t)stats.render.draw_calls,
		"target_switches", (json_int_t)stats.render.target_switches,
		"vertices", (json_int_t)stats.render.vertices,
		"shaded", (json_int_t)llround(stats.render.shaded),
		"drawn", (json_int_t)stats.drawn,
		"culled", (json_int_t)stats.culled,
		"texture_bytes", (json_int_t)stats.texture_bytes,
		"depth_bytes", (json_int_t)stats.render.depth_bytes,
		"renderer", text_to_json(stats.renderer),
		"output", stats.output,
		"width", stats.width,
		"height", stats.height,
		"buffers", stats.buffers,
		"buffer_width", stats.buffer_width,
		"buffer_height", stats.buffer_height,
		"refresh", number_to_json(round(stats.refresh * 100) / 100),
		"format", format_names[stats.format],
		"scanout_format", format_names[stats.scanout_format],
		"state", screen_state_name(stats.state),
		"reason", stats.reason ? text_to_json(stats.reason) : NULL);
	/* clang-format on */
}

static bool run_stats(struct call *call, const void *params, json_t *json)
{
	/* On the manual clock the answer should not depend on how fast frames are drawn. */
	if (call->server->clock->manual)
		request_await_frame(call->request, report_stats);
	else
		report_stats(call->request);
	return true;
}

const struct method stats_method = {
	.name = "stats",
	.help = "Count frames, and what the last one took; name the output and the renderer",
	.result = "`frames`, `dropped`, `draw_calls`, `target_switches`, `vertices`, `shaded`, "
		  "`drawn`, `culled`, `texture_bytes`, `depth_bytes`, `renderer`, `output`, "
		  "`width`, `height`, "
		  "`buffers`, `buffer_width`, `buffer_height`, `refresh`, `format`, "
		  "`scanout_format`, `state`, and any `reason`",
	.params = { output_params },
	.run = run_stats,
};
