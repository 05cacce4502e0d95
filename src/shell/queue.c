#include "shell/queue.h"

#include <string.h>

#include "base/log.h"
#include "base/timer.h"
#include "builder/stage_file.h"
#include "builder/transition.h"
#include "server/events.h"
#include "server/value.h"

/* For an earlier request's files, which may be on a dead mount. */
#define ARRIVAL_PATIENCE (5 * NS_PER_SECOND)

struct queued_push {
	json_t *json, *ticket;
	size_t bytes;
	int priority;
	uint64_t serial;
	int64_t expires;       /* by the scene's clock, or NEVER */
	int64_t patience_ends; /* by the monotonic one */
	struct file_access *access;
	bool is_trusted;
};

static struct queued_push *first_of(const struct push_queue *queue)
{
	return queue->waiting.count ? queue->waiting.items[0] : NULL;
}

static bool is_behind_arrival(const struct push_queue *queue, uint64_t serial)
{
	list_for_each(struct transaction, other, &queue->arriving, link)
		if (other != &queue->fetcher && other->serial < serial)
			return true;
	return false;
}

bool push_queue_arrive(struct push_queue *queue, struct transaction *transaction)
{
	/* The fetcher has no serial, so it is among those that a leader wakes when it is over. */
	transaction_join(transaction, &queue->arriving);
	transaction_lead(transaction);
	return !queue->waiting.count && !is_behind_arrival(queue, transaction->serial);
}

/* As slide_build, but a stage that is about to be taken back needs no watch. */
static bool build_for_trial(struct slide *slide, struct transaction *transaction)
{
	struct stage *stage = NULL;
	if (!transition_fetch_mask(transaction, &slide->transition) ||
	    (slide->file.path &&
	     !load_stage_file(transaction, slide->file.path, slide->name, &stage)))
		return false;
	if (stage)
		slide->stage = xstrdup(stage->object.name);
	return true;
}

bool push_queue_build(struct slide *slide, struct transaction *transaction, struct stage **stage)
{
	/* Rights can be kept for later only once they have been examined. */
	file_set_lasting_access(&transaction->files);
	/* The client may have gone by its turn. */
	if (!stage)
		file_access_keep_fetched(file_set_access(&transaction->files), true);
	struct scene_mark mark = scene_mark(transaction->scene);
	struct stage *made = NULL;
	bool ok = slide_set_variables(slide, transaction) &&
	          (stage ? slide_build : build_for_trial)(slide, transaction) &&
	          (transaction->incomplete || slide_fetch(slide, transaction, &made)) &&
	          (!made || made->background.a == 255 || check_unshared(transaction, made)) &&
	          scene_check_references(transaction->scene, &transaction->error);
	if (ok && stage && !transaction_is_waiting(transaction))
		*stage = made;
	else
		object_unref((struct object *)made);
	if (!stage)
		scene_roll_back_to(transaction->scene, mark);
	return ok;
}

static bool fetch(struct transaction *fetcher)
{
	struct push_queue *queue = CONTAINER_OF(fetcher, struct push_queue, fetcher);
	const struct queued_push *first = queue->fetched;
	int64_t patience = first->patience_ends - monotonic_now();
	if (patience > 0 && is_behind_arrival(queue, first->serial)) {
		transaction_block(fetcher, &queue->arriving);
		start_timer(queue->patience, patience);
		return true;
	}
	slide_destroy(queue->slide);
	queue->slide = slide_create(first->json, &fetcher->error);
	return queue->slide &&
	       push_queue_build(queue->slide, fetcher, queue->takes ? &queue->stage : NULL);
}

/* There must be a first. */
static enum try_outcome try_first(struct push_queue *queue, bool takes)
{
	struct queued_push *first = first_of(queue);
	if (first != queue->fetched) {
		transaction_forget(&queue->fetcher);
		file_set_reset(&queue->fetcher.files, file_access_ref(first->access));
		queue->fetcher.is_trusted = first->is_trusted;
		queue->fetched = first;
	}
	queue->takes = takes;
	enum try_outcome outcome = transaction_try(&queue->fetcher);
	queue->is_fetching = outcome == TRY_WAITING;
	return outcome;
}

static void handle_ready(struct transaction *fetcher)
{
	struct push_queue *queue = CONTAINER_OF(fetcher, struct push_queue, fetcher);
	if (!queue->waiting.count || try_first(queue, false) != TRY_WAITING)
		queue->ready(queue->data);
}

static int handle_impatience(sd_event_source *timer, uint64_t now, void *queue)
{
	push_queue_remind(queue);
	return 0;
}

void push_queue_remind(struct push_queue *queue)
{
	/* A stop removes clients' stages after the event loop has ended. */
	if (!queue->waiting.count ||
	    sd_event_get_state(queue->fetcher.server->loop) == SD_EVENT_FINISHED)
		return;
	struct list alone;
	list_init(&alone);
	transaction_join(&queue->fetcher, &alone);
	transactions_wake_before_frames(&alone);
}

/* After each change. A fault that fetching ahead finds may yet be mended before its turn. */
static void look_ahead(struct push_queue *queue)
{
	queue->due = NEVER;
	array_for_each(push, &queue->waiting)
		queue->due = MIN(queue->due, (*push)->expires);
	if (first_of(queue) != queue->fetched)
		try_first(queue, false);
}

static void remove_push(struct push_queue *queue, size_t index)
{
	struct queued_push **place = &queue->waiting.items[index], *push = *place;
	memmove(place, place + 1, (--queue->waiting.count - index) * sizeof(struct queued_push *));
	if (push == queue->fetched) {
		transaction_forget(&queue->fetcher);
		file_set_reset(&queue->fetcher.files, NULL);
		slide_destroy(queue->slide);
		queue->slide = NULL;
		queue->fetched = NULL;
		queue->is_fetching = false;
	}
	queue->bytes -= push->bytes;
	file_access_unref(push->access);
	json_decref(push->ticket);
	json_decref(push->json);
	free(push);
}

static void drop(struct push_queue *queue, size_t index, enum event event)
{
	events_publish_from(queue->fetcher.server, queue->fetcher.screen, event,
	                    json_incref(queue->waiting.items[index]->ticket));
	remove_push(queue, index);
}

static size_t size_of(const struct slide *slide)
{
	return json_dumpb(slide->json, NULL, 0, JSON_COMPACT);
}

bool push_queue_check_room(const struct push_queue *queue, const struct slide *slide,
                           struct error *error)
{
	return (queue->waiting.count < MAX_QUEUED_PUSHES &&
	        queue->bytes + size_of(slide) <= MAX_QUEUED_PUSH_BYTES) ||
	       error_set(error,
	                 "at most %d pushes may wait, with %d MiB in all; give them an \"expire\", "
	                 "or \"pop\" with \"all\"",
	                 MAX_QUEUED_PUSHES, MAX_QUEUED_PUSH_BYTES >> 20);
}

uint64_t push_queue_admit(struct push_queue *queue, struct slide *slide)
{
	slide->ticket = json_pack("{sI ss* sO* sO*}", "id", (json_int_t)++queue->last_id, "stage",
	                          slide->stage, "image", json_object_get(slide->json, "image"),
	                          "text", json_object_get(slide->json, "text"));
	return queue->last_id;
}

static bool goes_before(const struct queued_push *a, const struct queued_push *b)
{
	return a->priority != b->priority ? a->priority > b->priority : a->serial < b->serial;
}

void push_queue_add(struct push_queue *queue, const struct slide *slide,
                    struct transaction *transaction, int priority, double expire)
{
	int64_t now = scene_clock_now(transaction->server->clock);
	struct queued_push *push = xcalloc(1, sizeof(*push));
	*push = (struct queued_push){
		.json = json_incref(slide->json),
		.ticket = json_incref(slide->ticket),
		.bytes = size_of(slide),
		.priority = priority,
		.serial = transaction->serial,
		.expires = isnan(expire) ? NEVER : now + llround(expire * NS_PER_MS),
		.patience_ends = monotonic_now() + ARRIVAL_PATIENCE,
		.access = file_access_renew_standing(file_set_access(&transaction->files)),
		.is_trusted = transaction->is_trusted,
	};
	*array_push(&queue->waiting) = push;
	struct queued_push **pushes = queue->waiting.items;
	for (size_t i = queue->waiting.count - 1; i > 0 && goes_before(push, pushes[i - 1]); i--)
		SWAP(pushes[i], pushes[i - 1]);
	queue->bytes += push->bytes;
	look_ahead(queue);
}

void push_queue_expire(struct push_queue *queue)
{
	int64_t now = scene_clock_now(queue->fetcher.server->clock);
	if (queue->due > now)
		return;
	for (size_t i = 0; i < queue->waiting.count; i++)
		if (queue->waiting.items[i]->expires <= now)
			drop(queue, i--, EVENT_PUSH_EXPIRED);
	look_ahead(queue);
}

enum queue_answer push_queue_prepare(struct push_queue *queue)
{
	while (queue->waiting.count && try_first(queue, false) == TRY_ROLLED_BACK) {
		const char *cause = queue->fetcher.error.message;
		log_client("push: skipping a queued one: %s", cause);
		json_object_set_new(first_of(queue)->ticket, "error", text_to_json(cause));
		drop(queue, 0, EVENT_PUSH_DROPPED);
		look_ahead(queue);
	}
	return !queue->waiting.count ? QUEUE_EMPTY
	       : queue->is_fetching  ? QUEUE_FETCHING
	                             : QUEUE_READY;
}

bool push_queue_take(struct push_queue *queue, struct slide **slide, struct stage **stage)
{
	queue->stage = NULL;
	if (try_first(queue, true) != TRY_COMMITTED) {
		object_unref((struct object *)queue->stage);
		return false;
	}
	*stage = queue->stage;
	*slide = queue->slide;
	queue->slide = NULL;
	(*slide)->ticket = json_incref(first_of(queue)->ticket);
	remove_push(queue, 0);
	look_ahead(queue);
	return true;
}

void push_queue_clear(struct push_queue *queue)
{
	while (queue->waiting.count)
		drop(queue, 0, EVENT_PUSH_DROPPED);
	queue->due = NEVER;
	transactions_wake(&queue->arriving); /* to find out whether they are superseded */
}

void push_queue_init(struct push_queue *queue, struct server *server, struct screen *screen,
                     void (*ready)(void *data), void *data)
{
	*queue = (struct push_queue){ .due = NEVER, .ready = ready, .data = data };
	list_init(&queue->arriving);
	transaction_init(&queue->fetcher, server, fetch, handle_ready);
	queue->fetcher.screen = screen;
	queue->patience = add_timer(server->loop, handle_impatience, queue);
}

void push_queue_finish(struct push_queue *queue)
{
	push_queue_clear(queue);
	array_finish(&queue->waiting);
	transaction_finish(&queue->fetcher);
	sd_event_source_disable_unref(queue->patience);
}
