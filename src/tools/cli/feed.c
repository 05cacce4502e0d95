#include "tools/cli/feed.h"

#include <ctype.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "client/client.h"
#include "client/frame_format.h"
#include "tools/cli/params.h"
#include "tools/cli/patience.h"
#include "tools/cli/value.h"
#include "tools/option_table.h"

/* The most that Linux allows by default. With its usual 64 KiB, a frame takes dozens of reads. */
#define PIPE_SIZE (1 << 20)

struct feed {
	struct connection connection; /* its `error` takes the feed's own too */
	const char *path;
	int width, height;
	const struct frame_format *format;
	char format_name[16];
	bool is_full_range;
	double rate;       /* or 0 */
	char *stage;       /* if it is the feed's own, and is yet to be shown */
	uint8_t *unshared; /* for a format that must be converted */
};

void feed_print_help(void)
{
	fputs("Usage: scanstage feed [--rate N] PATH WxH FORMAT [KEY=VALUE...]\n"
	      "Show raw frames from standard input in a surface.\n"
	      "\n"
	      "  ffmpeg -re -i clip.mp4 -s 320x240 -pix_fmt rgb565 -f rawvideo - |\n"
	      "      scanstage feed tv/screen 320x240 rgb565\n"
	      "\n"
	      "It makes the surface at PATH, unless one is there, and sets its KEYs. If the stage\n"
	      "does not exist, it makes that too and shows it. Each frame is shown, at most one a\n"
	      "refresh, and the last stays when the input ends.\n"
	      "\n"
	      "FORMAT is rgb565, xrgb8888, argb8888, indexed8, yuv420, yuv422, yuv444, nv12 or\n"
	      "yuva420. FFmpeg's names for those work too, and so do its rgb24, bgr24, rgb0,\n"
	      "rgba, argb, abgr, gray and pal8.\n"
	      "\n"
	      "  --rate N   Show at most N frames a second, as for a file or ffmpeg without -re\n",
	      stdout);
}

static bool read_size(const char *word, int *width, int *height)
{
	char *end;
	*width = (int)MIN(strtoul(word, &end, 10), INT32_MAX);
	if (!isdigit((unsigned char)*word) || tolower((unsigned char)*end) != 'x' ||
	    !isdigit((unsigned char)end[1]))
		return false;
	unsigned long second = strtoul(end + 1, &end, 10);
	*height = (int)MIN(second, INT32_MAX);
	return !*end;
}

static bool read_words(struct feed *feed, char *const *words, struct error *error)
{
	if (!words[0] || !words[1] || !words[2])
		return error_set(error, "feed needs a path, a size and a format, as in "
		                        "`scanstage feed tv/screen 320x240 rgb565`");
	feed->path = words[0];
	if (!strchr(feed->path, '/'))
		return error_set(error, "a surface needs a stage: give a path like STAGE/NAME");
	if (!read_size(words[1], &feed->width, &feed->height))
		return error_set(error, "the size must be like 320x240, not \"%s\"", words[1]);
	/* FFmpeg's yuvj420p is yuv420p in the full range. */
	feed->is_full_range = strncmp(words[2], "yuvj", strlen("yuvj")) == 0;
	snprintf(feed->format_name, sizeof(feed->format_name), "%s%s",
	         feed->is_full_range ? "yuv" : "",
	         words[2] + (feed->is_full_range ? strlen("yuvj") : 0));
	feed->format = frame_format_find(feed->format_name, feed->width, feed->height, error);
	return feed->format &&
	       (!isatty(STDIN_FILENO) ||
	        error_set(error, "standard input is a terminal; pipe the frames in"));
}

/* `words` are those of an `add`. */
static enum exit_status read_properties(struct feed *feed, char *const *words, json_t *params)
{
	struct connection *connection = &feed->connection;
	json_t *description = patient_call(
		connection, "describe",
		json_pack("{ss so}", "method", "add", "properties", key_parts_in(words)));
	if (!description)
		return connection_exit_status(connection);
	const json_t *add = json_object_get(json_object_get(description, "methods"), "add");
	struct arguments arguments;
	bool ok = arguments_init(&arguments, "add", add, words, &connection->error) &&
	          params_fill(params, &arguments, add, json_object_get(description, "types"),
	                      &connection->error);
	arguments_finish(&arguments);
	return ok ? EXIT_DONE : EXIT_USAGE;
}

/* Returns "" if there is nothing at that much of the path. */
static const char *type_at(struct feed *feed, size_t length)
{
	return field_type(
		patient_call(&feed->connection, "get",
	                     json_pack("{so}", "path", json_stringn(feed->path, length))));
}

static bool make_surface(struct feed *feed, json_t *params)
{
	if (feed->is_full_range && !json_object_get(params, "full_range"))
		json_object_set_new(params, "full_range", json_true());
	bool exists = strcmp(type_at(feed, strlen(feed->path)), "surface") == 0;
	size_t length = strcspn(feed->path, "/");
	if (!exists && !*type_at(feed, length))
		feed->stage = xasprintf("%.*s", (int)length, feed->path);

	json_t *requests = json_array();
	if (feed->stage)
		json_array_append_new(requests, json_pack("{ss s{ss ss si si ss}}", "method", "add",
		                                          "params", "path", feed->stage, "type",
		                                          "stage", "width", feed->width, "height",
		                                          feed->height, "fit", "contain"));
	if (exists)
		json_object_del(params, "type");
	json_array_append_new(
		requests, json_pack("{ss sO}", "method", exists ? "set" : "add", "params", params));
	struct error *error = &feed->connection.error;
	if (patient_call(&feed->connection, "batch", json_pack("{so}", "requests", requests)))
		return true;
	/* The user has written no batch. */
	if (strncmp(error->message, "requests[", strlen("requests[")) == 0)
		error_format(error, "%s", strchrnul(error->message, ' ') + 1);
	return false;
}

static enum exit_status prepare(struct feed *feed, char *const *properties)
{
	if (!patient_open(&feed->connection))
		return EXIT_UNREACHABLE;
	ARRAY(char *) words = { 0 };
	char *path = xasprintf("path=%s", feed->path);
	*array_push(&words) = path;
	*array_push(&words) = "type=surface";
	do
		*array_push(&words) = *properties;
	while (*properties++);

	json_t *params = json_object();
	enum exit_status status = read_properties(feed, words.items, params);
	if (status == EXIT_DONE && !make_surface(feed, params))
		status = connection_exit_status(&feed->connection);
	json_decref(params);
	free(path);
	array_finish(&words);
	return status;
}

/* Gives less than `size` only at the end of the input, and -1 on an error. */
static ssize_t read_frame(uint8_t *frame, size_t size)
{
	size_t done = 0;
	for (ssize_t count = 1; done < size && count != 0;) {
		count = read(STDIN_FILENO, frame + done, size - done);
		if (count > 0)
			done += (size_t)count;
		else if (count < 0 && errno == EAGAIN)
			poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, -1);
		else if (count < 0 && errno != EINTR)
			return -1;
	}
	return (ssize_t)done;
}

/* Returns when the next frame is due. Time that the input has lost is not made up for. */
static int64_t wait_until(int64_t due, double rate)
{
	int64_t period = (int64_t)(NS_PER_SECOND / rate), left = due - monotonic_now();
	if (left > 0)
		nanosleep(&(struct timespec){ (time_t)(left / NS_PER_SECOND),
		                              (long)(left % NS_PER_SECOND) },
		          NULL);
	return (left < -period ? due - left : due) + period;
}

static bool show(struct feed *feed, const void *pixels)
{
	struct connection *connection = &feed->connection;
	if (!connection_check(connection, scanstage_present_queued(
						  connection->client, feed->path, pixels,
						  feed->width, feed->height, 0, feed->format_name)))
		return false;
	if (!feed->stage)
		return true;
	/* Only now, so that it is never seen empty. With `wait`, this frame is seen too. */
	bool ok = patient_call(connection, "show",
	                       json_pack("{ss sb}", "stage", feed->stage, "wait", true));
	free(feed->stage);
	feed->stage = NULL;
	return ok;
}

static enum exit_status pump(struct feed *feed)
{
	struct connection *connection = &feed->connection;
	size_t size = frame_size(feed->format, feed->width, feed->height);
	feed->unshared = feed->format->order ? xcalloc(size, 1) : NULL;
	fcntl(STDIN_FILENO, F_SETPIPE_SZ, PIPE_SIZE);
	int64_t due = 0;
	for (uintmax_t number = 1;; number++) {
		void *pixels = feed->unshared;
		if (!pixels && !connection_check(connection,
		                                 scanstage_borrow_pixels(
							 connection->client, feed->width,
							 feed->height, feed->format_name, &pixels)))
			break;
		ssize_t count = read_frame(pixels, size);
		if (count == 0)
			return EXIT_DONE;
		if (count < 0)
			error_format(&connection->error, "standard input: %s", strerror(errno));
		else if ((size_t)count < size)
			error_format(
				&connection->error,
				"frame %ju is short, with %zd of %zu bytes, and was not shown; "
				"check the size and the format",
				number, count, size);
		if ((size_t)count != size)
			return EXIT_REFUSED;
		if (feed->rate > 0)
			due = wait_until(due, feed->rate);
		if (!show(feed, pixels))
			break;
	}
	return connection_exit_status(connection);
}

int feed_command(int argc, char **argv, const char *socket_path)
{
	struct feed feed = { 0 };
	bool wants_help = false;
	const struct option_row rows[] = {
		{ "help", 'h', .flag = &wants_help },
		{ "rate", .number = &feed.rate, .min = 0.001, .max = 1000 },
		{ "socket", .text = &socket_path },
		{ 0 },
	};
	option_table_read(rows, argc, argv, "h", "see `scanstage feed --help`");
	if (wants_help) {
		feed_print_help();
		return EXIT_DONE;
	}
	connection_init(&feed.connection, socket_path);
	client_serve_files_from_process(feed.connection.client);
	enum exit_status status = read_words(&feed, argv + optind, &feed.connection.error)
	                                  ? prepare(&feed, argv + optind + 3)
	                                  : EXIT_USAGE;
	if (status == EXIT_DONE)
		status = pump(&feed);
	if (status != EXIT_DONE)
		warnx("%s", feed.connection.error.message);
	connection_finish(&feed.connection);
	free(feed.stage);
	free(feed.unshared);
	return status;
}
