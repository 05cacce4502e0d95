#include "frame/recovery.h"

#include <string.h>

#include "base/clock.h"
#include "base/log.h"
#include "base/timer.h"

/* With this many failures in a row, and each one after, the output is made anew. */
#define FAILURES_BEFORE_REBUILD 3
/* What is wrong then lies in the process. A service's watchdog has normally ended it by now. */
#define FAILURES_BEFORE_GIVING_UP 20

#define FIRST_RETRY_DELAY (50 * NS_PER_MS)
/* For a borrower to close the card, which one that is killed or saves a game does late. */
#define RETURN_TIME (10 * NS_PER_SECOND)
#define TIMER_ACCURACY_US 10000

/* The largest mode that is chosen unasked, so that no picture is decoded too small for it. */
#define STAND_IN_WIDTH 1920
#define STAND_IN_HEIGHT 1080

/* Nothing announces that a master has gone. A hotplug is announced, and a rebuild is costly. */
static int64_t longest_retry_delay(enum output_status status)
{
	return status == OUTPUT_BUSY ? NS_PER_SECOND / 2 : 3 * NS_PER_SECOND;
}

static void retry_later(struct recovery *recovery)
{
	int64_t delay = MIN(recovery->retry_delay, longest_retry_delay(recovery->status));
	recovery->retry_delay = 2 * delay;
	start_timer(recovery->timer, delay);
}

static bool stands_back(const struct recovery *recovery)
{
	return output_backend_stands_back(recovery->slot.backend) &&
	       monotonic_now() > recovery->due_back;
}

static void wait_for_better(struct recovery *recovery, enum output_status status,
                            const struct error *reason)
{
	if (strcmp(reason->message, recovery->reason.message) != 0)
		log_error("%s (%s)", reason->message,
		          status == OUTPUT_BROKEN ? "trying again" : "waiting");
	recovery->reason = *reason;
	recovery->status = status;
	if (status != OUTPUT_BROKEN)
		recovery->failures = 0;
	if (status == OUTPUT_BROKEN || !stands_back(recovery))
		retry_later(recovery);
}

static void count_failure(struct recovery *recovery)
{
	const char *name = recovery->compositor->settings.output.name;
	if (recovery->failures++ == FAILURES_BEFORE_REBUILD)
		log_error("output %s: recovery has not helped", name);
	if (recovery->failures >= FAILURES_BEFORE_GIVING_UP && !recovery->is_off) {
		log_error("output %s: %u failures in a row", name, recovery->failures);
		sd_event_exit(recovery->slot.backend->loop, EXIT_FAILURE);
	}
}

static void note_failure(struct recovery *recovery, const struct error *error)
{
	struct error reason = *error;
	error_add_context(&reason, "%s", recovery->compositor->output->name);
	count_failure(recovery);
	wait_for_better(recovery, OUTPUT_BROKEN, &reason);
}

static void note_success(struct recovery *recovery)
{
	if (recovery->failures)
		log_info("%s works again", recovery->compositor->output->name);
	recovery->failures = 0;
	recovery->reason.message[0] = '\0';
	recovery->retry_delay = FIRST_RETRY_DELAY;
}

/* Takes the size of the display that was lost, which is most likely to come back. */
static bool use_stand_in(struct recovery *recovery, struct error *error)
{
	struct output *lost = recovery->compositor->output;
	struct output_settings settings = recovery->compositor->settings.output;
	if (lost || !settings.width) {
		settings.width = lost ? lost->width : STAND_IN_WIDTH;
		settings.height = lost ? lost->height : STAND_IN_HEIGHT;
	}
	struct output *output = output_create_stand_in(recovery->slot.backend->loop, &settings);
	return compositor_take_output(recovery->compositor, output, error);
}

static enum output_status open_output(struct recovery *recovery, struct error *error)
{
	struct output *output;
	enum output_status status = output_slot_open(
		&recovery->slot, &recovery->compositor->settings.output, &output, error);
	if (status != OUTPUT_READY)
		return status;
	if (!compositor_take_output(recovery->compositor, output, error))
		return OUTPUT_BROKEN;
	recovery->has_had_output = true;
	if (!recovery->failures) {
		output_log(output);
		log_info("drawing with %s", renderer_name(recovery->compositor->renderer));
	}
	return OUTPUT_READY;
}

/* Keeps the output if it will do, and otherwise frees its connector and memory for a new one. */
static enum output_status find_output(struct recovery *recovery, struct error *error)
{
	if (recovery->compositor->output->is_stand_in)
		return open_output(recovery, error);
	enum output_status status = output_check(recovery->compositor->output, error);
	bool is_worn_out = recovery->failures >= FAILURES_BEFORE_REBUILD;
	bool may_do_better = renderer_is_software(recovery->compositor->renderer) &&
	                     output_has_new_gpu(recovery->compositor->output);
	if (status == OUTPUT_BUSY || (status == OUTPUT_READY && !is_worn_out && !may_do_better))
		return status;
	if (status != OUTPUT_READY)
		recovery->failures = 0;
	return use_stand_in(recovery, error) ? open_output(recovery, error) : OUTPUT_BROKEN;
}

static void apply_power(struct recovery *recovery)
{
	struct error error;
	if (recovery->is_off && !output_switch_off(recovery->compositor->output, &error))
		note_failure(recovery, &error);
	else if (recovery->is_off || !recovery->failures)
		note_success(recovery);
}

static void examine(struct recovery *recovery)
{
	sd_event_source_set_enabled(recovery->timer, SD_EVENT_OFF);
	output_reset(recovery->compositor->output);
	struct error error;
	enum output_status status = find_output(recovery, &error);
	if (status == OUTPUT_READY) {
		recovery->status = status;
		if (recovery->slot.loan)
			output_prepare_loan(recovery->compositor->output);
		else
			apply_power(recovery);
	} else {
		/* A restart is no cure for an output that this process could never make. */
		if (recovery->has_had_output && status == OUTPUT_BROKEN)
			count_failure(recovery);
		wait_for_better(recovery, status, &error);
	}
	recovery->changed(recovery, true);
}

static int on_timer(sd_event_source *timer, uint64_t now, void *data)
{
	struct recovery *recovery = data;
	if (!recovery->slot.loan && !(recovery->status == OUTPUT_BUSY && stands_back(recovery)))
		examine(recovery);
	return 0;
}

/* Events come in bursts, which the short delay gathers into one look. */
static void on_hotplug(struct output_slot *slot)
{
	struct recovery *recovery = CONTAINER_OF(slot, struct recovery, slot);
	recovery->retry_delay = FIRST_RETRY_DELAY;
	retry_later(recovery);
}

bool recovery_init(struct recovery *recovery, struct compositor *compositor,
                   struct output_backend *backend, struct error *error)
{
	*recovery = (struct recovery){ .compositor = compositor, .retry_delay = FIRST_RETRY_DELAY };
	output_slot_init(&recovery->slot, backend);
	recovery->slot.changed = on_hotplug;

	recovery->timer = add_timer(backend->loop, on_timer, recovery);
	sd_event_source_set_time_accuracy(recovery->timer, TIMER_ACCURACY_US);

	enum output_status status = open_output(recovery, error);
	if (status == OUTPUT_READY)
		return true;
	if (status == OUTPUT_MISTAKEN || !recovery->slot.wants_card)
		return false;
	wait_for_better(recovery, status, error);
	return use_stand_in(recovery, error);
}

void recovery_finish(struct recovery *recovery)
{
	sd_event_source_disable_unref(recovery->timer);
	output_slot_finish(&recovery->slot);
}

enum screen_state recovery_state(const struct recovery *recovery)
{
	if (recovery->slot.loan)
		return SCREEN_LENT;
	if (recovery->status == OUTPUT_BUSY)
		return SCREEN_BUSY;
	if (recovery->status == OUTPUT_BROKEN || recovery->failures)
		return SCREEN_FAILING;
	if (recovery->status != OUTPUT_READY)
		return SCREEN_WAITING;
	return recovery->is_off ? SCREEN_OFF : SCREEN_ON;
}

bool recovery_takes_frames(const struct recovery *recovery)
{
	return recovery->status == OUTPUT_READY && !recovery->slot.loan && !recovery->is_off;
}

bool recovery_is_healthy(const struct recovery *recovery)
{
	return recovery->failures <= FAILURES_BEFORE_REBUILD || recovery->is_off;
}

void recovery_set_loan(struct recovery *recovery, enum output_loan loan)
{
	if (loan == recovery->slot.loan)
		return;
	struct output *output = recovery->compositor->output;
	if (loan == LOAN_CARD && !output->is_stand_in && output_slot_must_close(&recovery->slot)) {
		recovery->status = OUTPUT_ABSENT;
		use_stand_in(recovery, &(struct error){ 0 });
	} else if (loan > recovery->slot.loan) {
		output_prepare_loan(output);
	}
	output_slot_set_loan(&recovery->slot, loan);
	recovery->failures = 0;
	recovery->retry_delay = FIRST_RETRY_DELAY;
	recovery->due_back = monotonic_now() + RETURN_TIME;
	if (loan)
		recovery->changed(recovery, true);
	else
		examine(recovery);
}

int recovery_lease(struct recovery *recovery, dev_t card, struct error *error)
{
	struct output *output = recovery->compositor->output;
	/* A dark one may have another monitor by now. */
	if (recovery->status != OUTPUT_READY || (output->device && !output_is_lit(output)))
		examine(recovery);
	if (recovery->status == OUTPUT_READY)
		return output_lease(recovery->compositor->output, card, error);
	*error = recovery->reason;
	return -1;
}

void recovery_set_power(struct recovery *recovery, bool on)
{
	if (on != recovery->is_off)
		return;
	recovery->is_off = !on;
	if (recovery->status == OUTPUT_READY && !recovery->slot.loan)
		apply_power(recovery);
	recovery->changed(recovery, true);
}

void recovery_frame_presented(struct recovery *recovery)
{
	if (!recovery->failures)
		return;
	note_success(recovery);
	recovery->changed(recovery, false);
}

void recovery_frame_failed(struct recovery *recovery, const struct error *error)
{
	output_reset(recovery->compositor->output);
	note_failure(recovery, error);
	recovery->changed(recovery, true);
}
