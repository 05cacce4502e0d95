#include "tools/cli/record/recorder.h"

#include <err.h>
#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "tools/cli/out_file.h"
#include "tools/cli/patience.h"
#include "tools/cli/print.h"
#include "tools/cli/record/gif.h"
#include "tools/connection.h"

/* In ticks. A game's two steps of 16.666 ms have reached the tick at 33.333. */
#define TICK_SLACK 0.01
#define PROGRESS_PERIOD (NS_PER_SECOND / 10)
#define LOGGED_PROGRESS_PERIOD (2 * NS_PER_SECOND)

/*
 * Pictures are taken on ticks, `rate` to a second. If we fall behind the clock, ticks are missed
 * and the picture before them lasts longer, so the recording keeps its speed.
 */
struct recorder {
	const struct record_options *options;
	struct connection connection;
	struct out_file file;
	struct gif *gif;
	enum {
		REAL_TIME,
		OWN_STEPS,
		OTHERS_STEPS
	} pace;
	int64_t start;             /* on the monotonic clock */
	double start_ms, frame_ms; /* on the manual clock; the second is the latest frame's */
	int tick_count, next_tick, taken;
	int64_t progress_due;
	bool has_open_progress;
};

/* Returns a descriptor that can be read once one has come. */
static int catch_stop_signals(void)
{
	sigset_t signals;
	sigemptyset(&signals);
	sigaddset(&signals, SIGINT);
	sigaddset(&signals, SIGTERM);
	/* nohup has asked for this one to be ignored. */
	if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
		sigaddset(&signals, SIGHUP);
	sigprocmask(SIG_BLOCK, &signals, NULL);
	/* Both become failures to write, after which there is a file to remove. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	return signalfd(-1, &signals, SFD_CLOEXEC);
}

static double seconds_at(const struct recorder *recorder, int tick)
{
	return MIN(tick / recorder->options->rate, recorder->options->seconds);
}

static int hundredths_at(const struct recorder *recorder, int tick)
{
	return (int)lround(100 * seconds_at(recorder, tick));
}

static int tick_at(const struct recorder *recorder, double seconds)
{
	double tick = seconds * recorder->options->rate + TICK_SLACK;
	return (int)CLAMP(tick, recorder->next_tick, recorder->tick_count);
}

static json_t *call(struct recorder *recorder, const char *method, json_t *params)
{
	return patient_call(&recorder->connection, method, params);
}

static bool fail(struct recorder *recorder, const char *cause)
{
	recorder->connection.status = SCANSTAGE_REFUSED;
	return error_set(&recorder->connection.error, "%s", cause);
}

static void on_frame(void *data, const char *name, const char *params)
{
	struct recorder *recorder = data;
	recorder->frame_ms = scanstage_get_number(params, "time", recorder->frame_ms);
}

/* Returns true at `deadline`, or once a frame has reached `frame_ms`. */
static bool wait_until(struct recorder *recorder, int64_t deadline, double frame_ms)
{
	struct connection *connection = &recorder->connection;
	while (recorder->frame_ms < frame_ms && connection->status == SCANSTAGE_OK &&
	       connection_dispatch(connection, deadline))
		continue;
	return connection->status == SCANSTAGE_OK && !connection->is_interrupted;
}

static bool step(struct recorder *recorder, double ms)
{
	return call(recorder, "step", json_pack("{sf}", "ms", ms));
}

static bool find_pace(struct recorder *recorder)
{
	json_t *daemon = call(recorder, "identify", NULL);
	if (!daemon)
		return false;
	const char *clock = json_string_value(json_object_get(daemon, "clock"));
	if (clock && strcmp(clock, "manual") == 0)
		recorder->pace = recorder->options->follows ? OTHERS_STEPS : OWN_STEPS;
	/* A step of no length brings a frame, which tells us the manual clock's time. */
	return recorder->pace != OTHERS_STEPS ||
	       (call(recorder, "subscribe", json_pack("{s[s]}", "events", "frame")) &&
	        step(recorder, 0));
}

static bool reach_next_tick(struct recorder *recorder)
{
	double seconds = seconds_at(recorder, recorder->next_tick);
	switch (recorder->pace) {
	case OWN_STEPS:
		return step(recorder,
		            1000 * (seconds - seconds_at(recorder, recorder->next_tick - 1)));
	case OTHERS_STEPS:
		seconds -= TICK_SLACK / recorder->options->rate;
		return wait_until(recorder, NO_DEADLINE, recorder->start_ms + 1000 * seconds);
	default:
		return wait_until(recorder, recorder->start + llround(seconds * NS_PER_SECOND),
		                  INFINITY);
	}
}

static bool add_picture(struct recorder *recorder, const struct picture *picture, int64_t asked_at,
                        double frame_ms)
{
	int tick = recorder->next_tick;
	if (!recorder->gif) {
		recorder->start = asked_at;
		recorder->start_ms = frame_ms;
		recorder->gif = gif_create(recorder->file.stream, picture->width, picture->height);
	} else if (recorder->pace == REAL_TIME) {
		tick = tick_at(recorder, (double)(asked_at - recorder->start) / NS_PER_SECOND);
	} else if (recorder->pace == OTHERS_STEPS) {
		tick = tick_at(recorder, (frame_ms - recorder->start_ms) / 1000);
	}
	bool is_in_time = tick < recorder->tick_count;
	if (is_in_time && !gif_add(recorder->gif, picture, hundredths_at(recorder, tick)))
		return fail(recorder, "the screen changed its size, which a GIF cannot do");
	recorder->taken += is_in_time;
	recorder->next_tick = tick + is_in_time;
	return true;
}

static bool take_picture(struct recorder *recorder)
{
	int64_t asked_at = monotonic_now();
	json_t *result =
		call(recorder, "screenshot",
	             json_pack("{ss ss*}", "encoding", "raw", "output", recorder->options->output));
	if (!result)
		return false;
	struct picture *whole = picture_from_screenshot(&recorder->connection);
	if (!whole)
		return fail(recorder, NO_PICTURE);
	struct picture *picture = picture_shrink(whole, recorder->options->shrink);
	free(whole);
	bool is_added = add_picture(recorder, picture, asked_at,
	                            json_number_value(json_object_get(result, "time")));
	free(picture);
	return is_added;
}

static void show_progress(struct recorder *recorder)
{
	if (recorder->options->is_quiet || monotonic_now() < recorder->progress_due)
		return;
	bool is_terminal = isatty(STDERR_FILENO);
	fprintf(stderr, "%sRecording: %.1f of %g s, %.0f kB. Ctrl+C ends it.%s",
	        is_terminal ? "\r" : "", seconds_at(recorder, recorder->next_tick),
	        recorder->options->seconds, (double)gif_size(recorder->gif) / 1000,
	        is_terminal ? "\033[K" : "\n");
	recorder->has_open_progress = is_terminal;
	recorder->progress_due =
		monotonic_now() + (is_terminal ? PROGRESS_PERIOD : LOGGED_PROGRESS_PERIOD);
}

static void record(struct recorder *recorder)
{
	if (!find_pace(recorder))
		return;
	while (take_picture(recorder)) {
		show_progress(recorder);
		/* The last picture's time passes too, so that one recording can follow another. */
		if (ferror(recorder->file.stream) || !reach_next_tick(recorder) ||
		    recorder->next_tick == recorder->tick_count)
			break;
	}
	if (recorder->has_open_progress)
		fputs("\r\033[K", stderr);
}

static void report(const struct recorder *recorder, uint64_t size)
{
	const struct record_options *options = recorder->options;
	double seconds = hundredths_at(recorder, recorder->next_tick) / 100.0;
	int missed = recorder->next_tick - recorder->taken;
	if (options->wants_json) {
		json_t *summary =
			json_pack("{sf si si sI}", "seconds", seconds, "pictures", recorder->taken,
		                  "missed", missed, "bytes", (json_int_t)size);
		print_json_line(stdout, summary);
		json_decref(summary);
	}
	if (options->is_quiet)
		return;
	fprintf(stderr, "Wrote %s: %g s, %.0f kB.\n", options->path, seconds,
	        ceil((double)size / 1000));
	if (missed > 0)
		fprintf(stderr,
		        "%d of %d pictures were missed, and the others last longer. A lower --rate "
		        "is more even.\n",
		        missed, recorder->next_tick);
}

static enum exit_status save(struct recorder *recorder)
{
	struct connection *connection = &recorder->connection;
	enum exit_status status =
		connection->is_interrupted ? EXIT_DONE : connection_exit_status(connection);
	if (!recorder->gif) {
		out_file_discard(&recorder->file);
		warnx("%s", status == EXIT_DONE ? "stopped before the first picture"
		                                : connection->error.message);
		return status == EXIT_DONE ? EXIT_REFUSED : status;
	}
	uint64_t size =
		gif_end_and_destroy(recorder->gif, hundredths_at(recorder, recorder->next_tick));
	if (status != EXIT_DONE) {
		warnx("%s", connection->error.message);
		char *kept = out_file_keep_aside(&recorder->file);
		if (kept)
			warnx("the first %.1f s are in %s",
			      seconds_at(recorder, recorder->next_tick), kept);
		free(kept);
		return status;
	}
	if (!out_file_commit(&recorder->file, &connection->error)) {
		warnx("%s", connection->error.message);
		return EXIT_REFUSED;
	}
	report(recorder, size);
	return EXIT_DONE;
}

enum exit_status recorder_run(const struct record_options *options)
{
	struct recorder recorder = {
		.options = options,
		.tick_count = MAX((int)ceil(options->seconds * options->rate - TICK_SLACK), 1),
	};
	struct connection *connection = &recorder.connection;
	connection_init(connection, options->socket_path);
	scanstage_on_event(connection->client, on_frame, &recorder);
	bool is_connected = patient_open(connection);
	enum exit_status status = is_connected ? EXIT_REFUSED : EXIT_UNREACHABLE;
	if (is_connected && out_file_open(&recorder.file, options->path, &connection->error)) {
		connection->interrupt = catch_stop_signals();
		record(&recorder);
		status = save(&recorder);
		close(connection->interrupt);
	} else {
		warnx("%s", connection->error.message);
	}
	connection_finish(connection);
	return status;
}
