#include "tools/cli/record/recorder.h"

#include <err.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "tools/cli/line.h"
#include "tools/cli/out_file.h"
#include "tools/cli/print.h"
#include "tools/cli/queue.h"
#include "tools/cli/record/gif.h"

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
	struct line line;
	struct out_file file;
	struct gif *gif;
	enum {
		REAL_TIME,
		OWN_STEPS,
		OTHERS_STEPS
	} pace;
	int64_t start;   /* on the monotonic clock */
	double start_ms; /* on the manual clock */
	int tick_count, next_tick, taken;
	int64_t progress_due;
	bool has_open_progress;
};

static const int stop_signals[] = { SIGINT, SIGTERM, SIGHUP };
static volatile sig_atomic_t is_stopped;

static void stop(int number)
{
	is_stopped = true;
}

/* They stay blocked except in a wait, so none can slip in just before one. */
static void catch_signals(sigset_t *wait_mask)
{
	sigprocmask(SIG_BLOCK, NULL, wait_mask);
	sigset_t blocked = *wait_mask;
	for (size_t i = 0; i < LENGTH(stop_signals); i++) {
		/* nohup has asked for SIGHUP to be ignored. */
		if (signal(stop_signals[i], stop) == SIG_IGN && stop_signals[i] == SIGHUP)
			signal(SIGHUP, SIG_IGN);
		sigaddset(&blocked, stop_signals[i]);
		sigdelset(wait_mask, stop_signals[i]);
	}
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	/* Both become failures to write, after which there is a file to remove. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

/* ppoll lets no signal in if the answer is there already. */
static bool should_stop(const struct recorder *recorder)
{
	sigset_t blocked;
	sigprocmask(SIG_SETMASK, recorder->line.wait_mask, &blocked);
	sigprocmask(SIG_SETMASK, &blocked, NULL);
	return is_stopped || ferror(recorder->file.stream);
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

static bool call(struct recorder *recorder, const char *method, json_t *params)
{
	json_t *result = line_call(&recorder->line, method, params, WIRE_NO_DEADLINE);
	bool is_done = result;
	json_decref(result);
	return is_done;
}

static bool step(struct recorder *recorder, double ms)
{
	return call(recorder, "step", json_pack("{sf}", "ms", ms));
}

static bool find_pace(struct recorder *recorder)
{
	json_t *daemon = line_call(&recorder->line, "identify", json_object(), WIRE_NO_DEADLINE);
	if (!daemon)
		return false;
	const char *clock = json_string_value(json_object_get(daemon, "clock"));
	bool is_manual = clock && strcmp(clock, "manual") == 0;
	json_decref(daemon);
	if (is_manual)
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
		return line_wait(&recorder->line, WIRE_NO_DEADLINE,
		                 recorder->start_ms + 1000 * seconds);
	default:
		return line_wait(&recorder->line,
		                 recorder->start + llround(seconds * NS_PER_SECOND), INFINITY);
	}
}

static bool add_picture(struct recorder *recorder, const struct shot *shot, int64_t asked_at,
                        double frame_ms)
{
	int tick = recorder->next_tick;
	if (!recorder->gif) {
		recorder->start = asked_at;
		recorder->start_ms = frame_ms;
		recorder->gif = gif_create(recorder->file.stream, shot);
	} else if (recorder->pace == REAL_TIME) {
		tick = tick_at(recorder, (double)(asked_at - recorder->start) / NS_PER_SECOND);
	} else if (recorder->pace == OTHERS_STEPS) {
		tick = tick_at(recorder, (frame_ms - recorder->start_ms) / 1000);
	}
	bool is_in_time = tick < recorder->tick_count;
	if (is_in_time &&
	    !gif_add(recorder->gif, shot, hundredths_at(recorder, tick), &recorder->line.error))
		return false;
	recorder->taken += is_in_time;
	recorder->next_tick = tick + is_in_time;
	return true;
}

static bool take_picture(struct recorder *recorder)
{
	struct line *line = &recorder->line;
	json_t *params =
		json_pack("{ss ss*}", "encoding", "raw", "output", recorder->options->output);
	int64_t asked_at = monotonic_now();
	json_t *result = line_call(line, "screenshot", params, WIRE_NO_DEADLINE);
	if (!result)
		return false;
	double frame_ms = json_number_value(json_object_get(result, "time"));
	struct shot shot = { 0 };
	if (!shot_read(result, recorder->options->shrink, &shot, &line->error) ||
	    !add_picture(recorder, &shot, asked_at, frame_ms))
		line->status = EXIT_REFUSED;
	free(shot.pixels);
	json_decref(result);
	return line->status == EXIT_DONE;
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
		if (should_stop(recorder) || !reach_next_tick(recorder) ||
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
	struct line *line = &recorder->line;
	if (!recorder->gif) {
		out_file_discard(&recorder->file);
		warnx("%s", line->status == EXIT_DONE ? "stopped before the first picture"
		                                      : line->error.message);
		return line->status == EXIT_DONE ? EXIT_REFUSED : line->status;
	}
	uint64_t size =
		gif_end_and_destroy(recorder->gif, hundredths_at(recorder, recorder->next_tick));
	if (line->status != EXIT_DONE) {
		warnx("%s", line->error.message);
		char *kept = out_file_keep_aside(&recorder->file);
		if (kept)
			warnx("the first %.1f s are in %s",
			      seconds_at(recorder, recorder->next_tick), kept);
		free(kept);
		return line->status;
	}
	if (!out_file_commit(&recorder->file, &line->error)) {
		warnx("%s", line->error.message);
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
	struct line *line = &recorder.line;
	bool is_connected = line_open(line, options->socket_path);
	if (is_connected)
		queue_wait_until_served(options->socket_path);
	enum exit_status status = is_connected ? EXIT_REFUSED : EXIT_UNREACHABLE;
	sigset_t wait_mask;
	if (is_connected && out_file_open(&recorder.file, options->path, &line->error)) {
		catch_signals(&wait_mask);
		line->wait_mask = &wait_mask;
		record(&recorder);
		status = save(&recorder);
	} else {
		warnx("%s", line->error.message);
	}
	line_close(line);
	return status;
}
