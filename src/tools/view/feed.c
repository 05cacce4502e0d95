#include "tools/view/feed.h"

#include <err.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"
#include "tools/view/link.h"

#define DISPLAY_RATE 10
#define RETRY_MS 250
#define PATIENCE (3 * NS_PER_SECOND)
#define PAUSE_CHECK (200 * NS_PER_MS)

struct feed {
	struct feed_settings settings;
	struct link link;
	pthread_t thread;
	atomic_bool is_paused;

	pthread_mutex_t lock; /* guards the next two */
	struct feed_news news;
	bool is_announced;
};

/* One connection. */
struct watch {
	struct feed *feed;
	json_t *output;    /* its name, as events have it; NULL until the first picture */
	json_t *announced; /* the latest frame of each output, since the last fetch */
	bool is_headless;
	bool has_failed;
	bool needs_state, needs_picture;
	int64_t next_fetch;
	struct error trouble; /* with the display */
	struct error mistake; /* in a stage file that was saved */
	struct error error;   /* why the watch ended */
};

static void post(struct feed *feed, enum feed_state state, const char *note,
                 struct picture *picture)
{
	pthread_mutex_lock(&feed->lock);
	feed->news.connections += state == FEED_LIVE && feed->news.state != FEED_LIVE;
	feed->news.state = state;
	error_format(&feed->news.note, "%s", note);
	if (picture) {
		picture_destroy(feed->news.picture);
		feed->news.picture = picture;
	}
	bool was_announced = feed->is_announced;
	feed->is_announced = true;
	pthread_mutex_unlock(&feed->lock);
	if (!was_announced)
		feed->settings.announce();
}

static void post_live(struct watch *watch, struct picture *picture)
{
	const struct error *note = *watch->mistake.message ? &watch->mistake : &watch->trouble;
	post(watch->feed, FEED_LIVE, note->message, picture);
}

static const char *text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));
	return text ? text : "";
}

static void hear_event(struct watch *watch, const json_t *event)
{
	const char *name = text_at(event, "method");
	const json_t *params = json_object_get(event, "params");
	if (strcmp(name, "frame") == 0) {
		json_object_set(watch->announced, text_at(params, "output"),
		                json_object_get(params, "frame"));
		watch->needs_picture |=
			json_equal(json_object_get(params, "output"), watch->output);
	} else if (strcmp(name, "output_changed") == 0) {
		watch->needs_state = true;
	} else {
		error_format(&watch->mistake, "%s", text_at(params, "message"));
		post_live(watch, NULL);
	}
}

/* Takes `params`. Returns the reply, refusal or not, or NULL if the connection is lost. */
static json_t *call(struct watch *watch, const char *method, json_t *params)
{
	struct link *link = &watch->feed->link;
	bool sent = link_send(link, method, params, true, &watch->error);
	json_decref(params);
	int64_t deadline = monotonic_now() + PATIENCE;
	while (sent) {
		json_t *message;
		enum link_result result = link_receive(link, deadline, &message, &watch->error);
		if (result == LINK_BROKEN)
			break;
		if (result == LINK_TIMEOUT) {
			post(watch->feed, FEED_LIVE, "the daemon is slow to answer", NULL);
			deadline = WIRE_NO_DEADLINE;
		} else if (json_object_get(message, "method")) {
			hear_event(watch, message);
			json_decref(message);
		} else {
			return message;
		}
	}
	return NULL;
}

/* NULL if there is none. `refusal` then has the daemon's reason. */
static json_t *result_of(const json_t *reply, struct error *refusal)
{
	const json_t *error = json_object_get(reply, "error");
	if (error)
		error_format(refusal, "%s", text_at(error, "message"));
	return json_object_get(reply, "result");
}

static bool subscribe(struct watch *watch)
{
	json_t *reply = call(watch, "subscribe",
	                     json_pack("{s[ssss]}", "events", "frame", "output_changed",
	                               "stage_reloaded", "reload_failed"));
	bool subscribed = result_of(reply, &watch->error);
	json_decref(reply);
	return subscribed;
}

static bool fetch_state(struct watch *watch)
{
	watch->needs_state = false;
	json_t *reply =
		call(watch, "stats", json_pack("{ss*}", "output", watch->feed->settings.output));
	const json_t *stats = result_of(reply, &watch->error);
	watch->has_failed = reply && !stats;
	watch->is_headless = strcmp(text_at(stats, "output"), "headless") == 0;
	watch->needs_picture = true;

	const char *state = text_at(stats, "state"), *reason = text_at(stats, "reason");
	*watch->trouble.message = '\0';
	if (strcmp(state, "on") != 0)
		error_format(&watch->trouble, "the display is %s%s%s", state, *reason ? ": " : "",
		             reason);
	json_decref(reply);
	return stats;
}

/* A real display is slow to read, so it also gets as long a rest as its picture took. */
static int64_t fetch_interval(const struct watch *watch, int64_t took)
{
	double rate = watch->feed->settings.rate;
	if (rate > 0)
		return (int64_t)(NS_PER_SECOND / rate);
	return watch->is_headless ? 0 : MAX(NS_PER_SECOND / DISPLAY_RATE, 2 * took);
}

/* Frames go on while the daemon encodes a picture. */
static bool is_overtaken(const struct watch *watch, const json_t *shot)
{
	const json_t *latest = json_object_get(watch->announced, text_at(shot, "output"));
	return json_integer_value(latest) > json_integer_value(json_object_get(shot, "frame"));
}

static bool fetch_picture(struct watch *watch)
{
	struct feed *feed = watch->feed;
	int64_t start = monotonic_now();
	json_t *reply =
		call(watch, "screenshot",
	             json_pack("{ss ss*}", "encoding", "raw", "output", feed->settings.output));
	if (!reply)
		return false;
	watch->next_fetch = start + fetch_interval(watch, monotonic_now() - start);

	struct error refusal = { "" };
	json_t *shot = result_of(reply, &refusal);
	if (shot) {
		watch->needs_picture = is_overtaken(watch, shot);
		json_object_clear(watch->announced);
		json_decref(watch->output);
		watch->output = json_incref(json_object_get(shot, "output"));
		struct picture *picture = picture_create(shot, feed->link.data,
		                                         feed->link.data_length, &watch->error);
		watch->has_failed = !picture;
		post_live(watch, picture);
	} else {
		post(feed, FEED_LIVE, refusal.message, NULL);
		watch->needs_picture = true;
		watch->next_fetch = start + PATIENCE;
	}
	json_decref(reply);
	return !watch->has_failed;
}

/* Does the next thing that is due, or waits for an event. Returns false when the watch is over. */
static bool step(struct watch *watch)
{
	if (watch->needs_state)
		return fetch_state(watch);
	int64_t now = monotonic_now();
	int64_t due = watch->feed->is_paused ? now + PAUSE_CHECK : watch->next_fetch;
	if (watch->needs_picture && due <= now)
		return fetch_picture(watch);

	json_t *event;
	enum link_result result =
		link_receive(&watch->feed->link, watch->needs_picture ? due : WIRE_NO_DEADLINE,
	                     &event, &watch->error);
	if (result == LINK_OK) {
		hear_event(watch, event);
		json_decref(event);
	}
	return result != LINK_BROKEN;
}

static void *run(void *data)
{
	struct feed *feed = data;
	struct watch watch;
	do {
		watch = (struct watch){ .feed = feed,
			                .announced = json_object(),
			                .needs_state = true };
		if (link_connect(&feed->link, &watch.error) && subscribe(&watch))
			while (step(&watch))
				continue;
		json_decref(watch.output);
		json_decref(watch.announced);
		post(feed, watch.has_failed ? FEED_FAILED : FEED_GONE, watch.error.message, NULL);
	} while (!watch.has_failed && link_rest(&feed->link, RETRY_MS));
	return NULL;
}

struct feed *feed_create(const struct feed_settings *settings)
{
	struct feed *feed = xcalloc(1, sizeof(*feed));
	feed->settings = *settings;
	link_init(&feed->link, settings->socket_path);
	pthread_mutex_init(&feed->lock, NULL);
	if (pthread_create(&feed->thread, NULL, run, feed) != 0)
		errx(EXIT_FAILURE, "cannot start a thread");
	return feed;
}

void feed_destroy(struct feed *feed)
{
	if (!feed)
		return;
	link_cut(&feed->link);
	pthread_join(feed->thread, NULL);
	link_finish(&feed->link);
	pthread_mutex_destroy(&feed->lock);
	picture_destroy(feed->news.picture);
	free(feed);
}

struct feed_news feed_take(struct feed *feed)
{
	pthread_mutex_lock(&feed->lock);
	struct feed_news news = feed->news;
	feed->news.picture = NULL;
	feed->is_announced = false;
	pthread_mutex_unlock(&feed->lock);
	return news;
}

void feed_pause(struct feed *feed, bool paused)
{
	feed->is_paused = paused;
}
