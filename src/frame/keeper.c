#include "frame/keeper.h"

#include <string.h>

#include "base/log.h"

/* With this many failures in a row, and each one after, the output is made anew. */
#define FAILURES_BEFORE_REBUILD 3
/* What is wrong then lies in the process. A service's watchdog has normally ended it by now. */
#define FAILURES_BEFORE_GIVING_UP 20

#define FIRST_RETRY_DELAY (50 * NS_PER_MS)
#define TIMER_ACCURACY_US 10000

/* The largest mode that is chosen unasked, so that no picture is decoded too small for it. */
#define STAND_IN_WIDTH 1920
#define STAND_IN_HEIGHT 1080

/* Nothing announces that a master has gone. A hotplug is announced, and a rebuild is costly. */
static int64_t longest_retry_delay(enum output_status status)
{
	return status == OUTPUT_BUSY ? NS_PER_SECOND / 2 : 3 * NS_PER_SECOND;
}

static void retry_later(struct keeper *keeper)
{
	int64_t delay = MIN(keeper->retry_delay, longest_retry_delay(keeper->status));
	keeper->retry_delay = 2 * delay;
	sd_event_source_set_time_relative(keeper->timer, (uint64_t)(delay / NS_PER_US));
	sd_event_source_set_enabled(keeper->timer, SD_EVENT_ONESHOT);
}

static void wait_for_better(struct keeper *keeper, enum output_status status,
                            const struct error *reason)
{
	if (strcmp(reason->message, keeper->reason.message) != 0)
		log_error("%s (%s)", reason->message,
		          status == OUTPUT_BROKEN ? "trying again" : "waiting");
	keeper->reason = *reason;
	keeper->status = status;
	if (status != OUTPUT_BROKEN)
		keeper->failures = 0;
	retry_later(keeper);
}

static void count_failure(struct keeper *keeper)
{
	if (keeper->failures++ == FAILURES_BEFORE_REBUILD)
		log_error("output %s: recovery has not helped", keeper->name);
	if (keeper->failures >= FAILURES_BEFORE_GIVING_UP && !keeper->is_off) {
		log_error("output %s: %u failures in a row", keeper->name, keeper->failures);
		sd_event_exit(keeper->port.backend->loop, EXIT_FAILURE);
	}
}

static void note_failure(struct keeper *keeper, const struct error *error)
{
	struct error reason = *error;
	error_add_context(&reason, "%s", keeper->painter->output->name);
	count_failure(keeper);
	wait_for_better(keeper, OUTPUT_BROKEN, &reason);
}

static void note_success(struct keeper *keeper)
{
	if (keeper->failures)
		log_info("%s works again", keeper->painter->output->name);
	keeper->failures = 0;
	keeper->reason.message[0] = '\0';
	keeper->retry_delay = FIRST_RETRY_DELAY;
}

/* Takes the size of the display that was lost, which is most likely to come back. */
static bool use_stand_in(struct keeper *keeper, struct error *error)
{
	struct output *lost = keeper->painter->output;
	struct output_settings settings = keeper->wanted;
	if (lost || !settings.width) {
		settings.width = lost ? lost->width : STAND_IN_WIDTH;
		settings.height = lost ? lost->height : STAND_IN_HEIGHT;
	}
	struct output *output =
		output_create_stand_in(keeper->port.backend->loop, &settings, error);
	keeper->has_stand_in = output && painter_take_output(keeper->painter, output, error);
	return keeper->has_stand_in;
}

static enum output_status open_output(struct keeper *keeper, struct error *error)
{
	struct output *output;
	enum output_status status =
		output_slot_open(&keeper->port, &keeper->wanted, &output, error);
	if (status != OUTPUT_READY)
		return status;
	if (!painter_take_output(keeper->painter, output, error))
		return OUTPUT_BROKEN;
	keeper->has_stand_in = false;
	keeper->has_had_output = true;
	if (!keeper->failures) {
		output_log(output);
		log_info("drawing with %s", renderer_name(keeper->painter->renderer));
	}
	return OUTPUT_READY;
}

/* Keeps the output if it will do, and otherwise frees its connector and memory for a new one. */
static enum output_status find_output(struct keeper *keeper, struct error *error)
{
	if (keeper->has_stand_in)
		return open_output(keeper, error);
	enum output_status status = output_check(keeper->painter->output, error);
	bool is_worn_out = keeper->failures >= FAILURES_BEFORE_REBUILD;
	bool may_do_better = renderer_is_software(keeper->painter->renderer) &&
	                     output_has_new_gpu(keeper->painter->output);
	if (status == OUTPUT_BUSY || (status == OUTPUT_READY && !is_worn_out && !may_do_better))
		return status;
	if (status != OUTPUT_READY)
		keeper->failures = 0;
	return use_stand_in(keeper, error) ? open_output(keeper, error) : OUTPUT_BROKEN;
}

static void apply_power(struct keeper *keeper)
{
	struct error error;
	if (keeper->is_off && !output_switch_off(keeper->painter->output, &error))
		note_failure(keeper, &error);
	else if (keeper->is_off || !keeper->failures)
		note_success(keeper);
}

static void examine(struct keeper *keeper)
{
	sd_event_source_set_enabled(keeper->timer, SD_EVENT_OFF);
	output_reset(keeper->painter->output);
	struct error error;
	enum output_status status = find_output(keeper, &error);
	if (status == OUTPUT_READY) {
		keeper->status = status;
		apply_power(keeper);
	} else {
		/* A restart is no cure for an output that this process could never make. */
		if (keeper->has_had_output && status == OUTPUT_BROKEN)
			count_failure(keeper);
		wait_for_better(keeper, status, &error);
	}
	keeper->interrupted(keeper);
}

static int on_timer(sd_event_source *timer, uint64_t now, void *keeper)
{
	examine(keeper);
	return 0;
}

/* Events come in bursts, which the short delay gathers into one look. */
static void on_hotplug(struct output_slot *port)
{
	struct keeper *keeper = CONTAINER_OF(port, struct keeper, port);
	keeper->retry_delay = FIRST_RETRY_DELAY;
	if (!port->is_lent)
		retry_later(keeper);
}

bool keeper_init(struct keeper *keeper, struct painter *painter, struct output_backend *backend,
                 const struct screen_settings *settings, struct error *error)
{
	*keeper = (struct keeper){
		.painter = painter,
		.name = xstrdup(settings->output),
		.retry_delay = FIRST_RETRY_DELAY,
	};
	keeper->wanted = (struct output_settings){
		.name = keeper->name,
		.width = settings->width,
		.height = settings->height,
		.refresh = settings->refresh,
		.format = settings->format,
	};
	if (settings->scanout_format) {
		keeper->scanout_format = *settings->scanout_format;
		keeper->wanted.scanout_format = &keeper->scanout_format;
	}
	output_slot_init(&keeper->port, backend);
	keeper->port.changed = on_hotplug;

	int result = sd_event_add_time(backend->loop, &keeper->timer, CLOCK_MONOTONIC, UINT64_MAX,
	                               TIMER_ACCURACY_US, on_timer, keeper);
	if (result < 0)
		return error_set(error, "cannot make the display's timer: %s", strerror(-result));

	enum output_status status = open_output(keeper, error);
	if (status == OUTPUT_READY)
		return true;
	if (status == OUTPUT_MISTAKEN || !keeper->port.wants_card)
		return false;
	wait_for_better(keeper, status, error);
	return use_stand_in(keeper, error);
}

void keeper_finish(struct keeper *keeper)
{
	sd_event_source_disable_unref(keeper->timer);
	output_slot_finish(&keeper->port);
	free(keeper->name);
}

enum screen_state keeper_state(const struct keeper *keeper)
{
	if (keeper->port.is_lent)
		return SCREEN_LENT;
	if (keeper->status == OUTPUT_BUSY)
		return SCREEN_BUSY;
	if (keeper->status == OUTPUT_BROKEN || keeper->failures)
		return SCREEN_FAILING;
	if (keeper->status != OUTPUT_READY)
		return SCREEN_WAITING;
	return keeper->is_off ? SCREEN_OFF : SCREEN_ON;
}

bool keeper_takes_frames(const struct keeper *keeper)
{
	return keeper->status == OUTPUT_READY && !keeper->port.is_lent && !keeper->is_off;
}

bool keeper_is_healthy(const struct keeper *keeper)
{
	return keeper->failures <= FAILURES_BEFORE_REBUILD || keeper->is_off;
}

void keeper_set_lent(struct keeper *keeper, bool lent)
{
	if (lent == keeper->port.is_lent)
		return;
	if (lent)
		output_prepare_loan(keeper->painter->output);
	output_slot_set_lent(&keeper->port, lent);
	keeper->failures = 0;
	keeper->retry_delay = FIRST_RETRY_DELAY;
	if (lent) {
		sd_event_source_set_enabled(keeper->timer, SD_EVENT_OFF);
		keeper->interrupted(keeper);
	} else {
		examine(keeper);
	}
}

void keeper_set_power(struct keeper *keeper, bool on)
{
	if (on != keeper->is_off)
		return;
	keeper->is_off = !on;
	if (keeper->status == OUTPUT_READY && !keeper->port.is_lent)
		apply_power(keeper);
	keeper->interrupted(keeper);
}

void keeper_frame_presented(struct keeper *keeper)
{
	if (!keeper->failures)
		return;
	note_success(keeper);
	keeper->recovered(keeper);
}

void keeper_frame_failed(struct keeper *keeper, const struct error *error)
{
	output_reset(keeper->painter->output);
	note_failure(keeper, error);
	keeper->interrupted(keeper);
}
