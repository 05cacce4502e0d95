#include "tools/view/feed.h"

#include <err.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "tools/connection.h"

#define DISPLAY_RATE 10
#define RETRY_MS 250
#define PATIENCE (3 * NS_PER_SECOND)
#define PAUSE_CHECK (200 * NS_PER_MS)

struct feed {
	struct feed_settings settings;
	int stop; /* an eventfd */
	pthread_t thread;
	atomic_bool is_paused;

	pthread_mutex_t lock; /* guards the next two */
	struct feed_update update;
	bool is_announced;
};

/* One connection. */
struct session {
	struct feed *feed;
	struct connection connection;
	json_t *output;    /* its name, as events have it; NULL until the first picture */
	json_t *announced; /* the latest frame of each output, since the last fetch */
	bool is_headless;
	bool has_failed;
	bool needs_state, needs_picture;
	int64_t next_fetch;
	struct error trouble; /* with the display */
	struct error mistake; /* in a stage file that was saved */
};

static void post(struct feed *feed, enum feed_state state, const char *note,
                 struct picture *picture)
{
	pthread_mutex_lock(&feed->lock);
	feed->update.connections += state == FEED_LIVE && feed->update.state != FEED_LIVE;
	feed->update.state = state;
	error_format(&feed->update.note, "%s", note);
	if (picture) {
		free(feed->update.picture);
		feed->update.picture = picture;
	}
	bool was_announced = feed->is_announced;
	feed->is_announced = true;
	pthread_mutex_unlock(&feed->lock);
	if (!was_announced)
		feed->settings.announce();
}

static void post_live(struct session *session, struct picture *picture)
{
	const struct error *note =
		*session->mistake.message ? &session->mistake : &session->trouble;
	post(session->feed, FEED_LIVE, note->message, picture);
}

static const char *text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));
	return text ? text : "";
}

static void on_event(void *data, const char *name, const char *text)
{
	struct session *session = data;
	json_t *params = json_loads(text, 0, NULL);
	if (strcmp(name, "frame") == 0) {
		json_object_set(session->announced, text_at(params, "output"),
		                json_object_get(params, "frame"));
		session->needs_picture |=
			json_equal(json_object_get(params, "output"), session->output);
	} else if (strcmp(name, "output_changed") == 0) {
		session->needs_state = true;
	} else {
		error_format(&session->mistake, "%s", text_at(params, "message"));
		post_live(session, NULL);
	}
	json_decref(params);
}

/* As connection_call, but tells the user of a long wait. */
static json_t *call(struct session *session, const char *method, json_t *params)
{
	struct connection *connection = &session->connection;
	connection_call(connection, method, params, monotonic_now() + PATIENCE);
	if (connection->status == SCANSTAGE_TIMEOUT && !connection->is_interrupted)
		post(session->feed, FEED_LIVE, "the daemon is slow to answer", NULL);
	return connection_wait(connection, NO_DEADLINE);
}

static bool subscribe(struct session *session)
{
	return call(session, "subscribe",
	            json_pack("{s[ssss]}", "events", "frame", "output_changed", "stage_reloaded",
	                      "reload_failed"));
}

static bool fetch_state(struct session *session)
{
	session->needs_state = false;
	const json_t *stats = call(session, "stats",
	                           json_pack("{ss*}", "output", session->feed->settings.output));
	session->has_failed = session->connection.status == SCANSTAGE_REFUSED;
	session->is_headless = strcmp(text_at(stats, "output"), "headless") == 0;
	session->needs_picture = true;

	const char *state = text_at(stats, "state"), *reason = text_at(stats, "reason");
	*session->trouble.message = '\0';
	if (strcmp(state, "on") != 0)
		error_format(&session->trouble, "the display is %s%s%s", state, *reason ? ": " : "",
		             reason);
	return stats;
}

/* A real display is slow to read, so it also gets as long a rest as its picture took. */
static int64_t fetch_interval(const struct session *session, int64_t took)
{
	double rate = session->feed->settings.rate;
	if (rate > 0)
		return (int64_t)(NS_PER_SECOND / rate);
	return session->is_headless ? 0 : MAX(NS_PER_SECOND / DISPLAY_RATE, 2 * took);
}

/* Frames go on while the daemon encodes a picture. */
static bool is_overtaken(const struct session *session, const json_t *shot)
{
	const json_t *latest = json_object_get(session->announced, text_at(shot, "output"));
	return json_integer_value(latest) > json_integer_value(json_object_get(shot, "frame"));
}

static bool fetch_picture(struct session *session)
{
	struct feed *feed = session->feed;
	int64_t start = monotonic_now();
	json_t *shot =
		call(session, "screenshot",
	             json_pack("{ss ss*}", "encoding", "raw", "output", feed->settings.output));
	if (session->connection.status == SCANSTAGE_REFUSED) {
		post(feed, FEED_LIVE, session->connection.error.message, NULL);
		session->next_fetch = start + PATIENCE;
		return true;
	}
	if (!shot)
		return false;
	session->next_fetch = start + fetch_interval(session, monotonic_now() - start);
	session->needs_picture = is_overtaken(session, shot);
	json_object_clear(session->announced);
	json_decref(session->output);
	session->output = json_incref(json_object_get(shot, "output"));

	struct picture *picture = picture_from_screenshot(&session->connection);
	session->has_failed = !picture;
	post_live(session, picture);
	return picture ||
	       error_set(&session->connection.error,
	                 "cannot read the daemon's screenshot; use a viewer of its version");
}

/* Does the next thing that is due, or waits for an event. False once the session is over. */
static bool step(struct session *session)
{
	if (session->needs_state)
		return fetch_state(session);
	int64_t now = monotonic_now();
	int64_t due = session->feed->is_paused ? now + PAUSE_CHECK : session->next_fetch;
	if (session->needs_picture && due <= now)
		return fetch_picture(session);
	connection_dispatch(&session->connection, session->needs_picture ? due : NO_DEADLINE);
	return session->connection.status != SCANSTAGE_UNREACHABLE &&
	       !session->connection.is_interrupted;
}

/* Follows one connection to its end. Returns whether another may do better. */
static bool follow(struct feed *feed)
{
	struct session session = { .feed = feed, .announced = json_object(), .needs_state = true };
	struct connection *connection = &session.connection;
	connection_init(connection, feed->settings.socket_path);
	connection->interrupt = feed->stop;
	scanstage_on_event(connection->client, on_event, &session);
	if (connection_open(connection) && subscribe(&session))
		while (step(&session))
			continue;
	post(feed, session.has_failed ? FEED_FAILED : FEED_GONE, connection->error.message, NULL);
	connection_finish(connection);
	json_decref(session.output);
	json_decref(session.announced);
	return !session.has_failed;
}

static void *run(void *data)
{
	struct feed *feed = data;
	while (follow(feed) && poll(&(struct pollfd){ feed->stop, POLLIN, 0 }, 1, RETRY_MS) <= 0)
		continue;
	return NULL;
}

struct feed *feed_create(const struct feed_settings *settings)
{
	struct feed *feed = xcalloc(1, sizeof(*feed));
	feed->settings = *settings;
	feed->stop = eventfd(0, EFD_CLOEXEC);
	pthread_mutex_init(&feed->lock, NULL);
	if (feed->stop < 0 || pthread_create(&feed->thread, NULL, run, feed) != 0)
		errx(EXIT_FAILURE, "cannot start a thread");
	return feed;
}

void feed_destroy(struct feed *feed)
{
	if (!feed)
		return;
	eventfd_write(feed->stop, 1);
	pthread_join(feed->thread, NULL);
	close(feed->stop);
	pthread_mutex_destroy(&feed->lock);
	free(feed->update.picture);
	free(feed);
}

struct feed_update feed_take(struct feed *feed)
{
	pthread_mutex_lock(&feed->lock);
	struct feed_update update = feed->update;
	feed->update.picture = NULL;
	feed->is_announced = false;
	pthread_mutex_unlock(&feed->lock);
	return update;
}

void feed_pause(struct feed *feed, bool paused)
{
	feed->is_paused = paused;
}
