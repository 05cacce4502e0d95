#include "client/inbox.h"

#include <string.h>

#include "base/alloc.h"
#include "base/json_text.h"
#include "client/spelling.h"

#define MAX_QUEUED_EVENTS 65536
#define NO_SERIAL UINT64_MAX
#define RPC_DISCONNECTED (-32000)

struct event {
	struct list link;
	uint64_t serial;
	char *text;
};

/* As list_remove, but through the head, which lets the analyser see that it changes. */
static struct list *take_first(struct list *list)
{
	struct list *first = list->next;
	list->next = first->next;
	list->next->prev = list;
	list_init(first);
	return first;
}

void inbox_init(struct inbox *inbox)
{
	*inbox = (struct inbox){ 0 };
	list_init(&inbox->waiting);
	list_init(&inbox->answered);
	list_init(&inbox->events);
}

void inbox_finish(struct inbox *inbox)
{
	inbox_drop_events(inbox);
	list_for_each_safe(struct reply, reply, &inbox->waiting, link)
		reply_destroy(reply);
	list_for_each_safe(struct reply, reply, &inbox->answered, link)
		reply_destroy(reply);
}

struct reply *inbox_expect(struct inbox *inbox, json_int_t id, scanstage_reply_handler *handler,
                           void *data)
{
	struct reply *reply = xcalloc(1, sizeof(*reply));
	*reply = (struct reply){ .id = id, .handler = handler, .data = data };
	list_append(&inbox->waiting, &reply->link);
	return reply;
}

void reply_destroy(struct reply *reply)
{
	list_remove(&reply->link);
	free(reply->text);
	free(reply);
}

static void answer(struct inbox *inbox, struct reply *reply, enum scanstage_status status,
                   char *text)
{
	inbox->last_read_id = MAX(inbox->last_read_id, reply->id);
	reply->serial = ++inbox->last_serial;
	reply->status = status;
	reply->text = text;
	list_remove(&reply->link);
	if (reply->handler)
		list_append(&inbox->answered, &reply->link);
}

void inbox_fail_waiting(struct inbox *inbox, const char *message)
{
	list_for_each_safe(struct reply, reply, &inbox->waiting, link)
		answer(inbox, reply, SCANSTAGE_UNREACHABLE, xstrdup(message));
}

static struct reply *find_waiting(struct inbox *inbox, json_int_t id)
{
	list_for_each(struct reply, reply, &inbox->waiting, link)
		if (reply->id == id)
			return reply;
	return NULL;
}

/* The daemon reads in order, though it may answer an earlier request later. */
static struct reply *find_unread(struct inbox *inbox)
{
	list_for_each(struct reply, reply, &inbox->waiting, link)
		if (reply->id > inbox->last_read_id)
			return reply;
	return NULL;
}

static bool add_reply(struct inbox *inbox, json_t *message, struct error *error)
{
	const char *refusal = "the daemon refused, and gave no reason";
	int code = 0;
	json_unpack(message, "{s:{s?s s?i}}", "error", "message", &refusal, "code", &code);
	if (code == RPC_DISCONNECTED)
		return error_set(error, "%s", refusal);

	const json_t *id = json_object_get(message, "id");
	const json_t *result = json_object_get(message, "result");
	/* The id is null if the daemon could not read the request as far as that. */
	struct reply *reply =
		json_is_null(id) ? find_unread(inbox) : find_waiting(inbox, json_integer_value(id));
	if (reply && result)
		answer(inbox, reply, SCANSTAGE_OK, json_write(result, JSON_SHORT));
	else if (reply)
		answer(inbox, reply, SCANSTAGE_REFUSED, spelling_explain_refusal(refusal));
	return true;
}

/* A result can be megabytes, so one in the daemon's own layout is passed on unparsed. */
static bool add_plain_result(struct inbox *inbox, const char *line)
{
	static const char before_id[] = "{\"jsonrpc\":\"2.0\",\"id\":", after_id[] = ",\"result\":";
	if (strncmp(line, before_id, strlen(before_id)) != 0)
		return false;
	char *rest;
	struct reply *reply = find_waiting(inbox, strtoll(line + strlen(before_id), &rest, 10));
	if (!reply || strncmp(rest, after_id, strlen(after_id)) != 0)
		return false;
	const char *result = rest + strlen(after_id);
	size_t length = strlen(result);
	if (length < 2 || result[length - 1] != '}')
		return false;
	char *text = memcpy(xreallocarray(NULL, length, 1), result, length);
	text[length - 1] = '\0';
	answer(inbox, reply, SCANSTAGE_OK, text);
	return true;
}

static void add_event(struct inbox *inbox, json_t *message)
{
	if (inbox->filter && inbox->filter(inbox->filter_data, message))
		return;
	if (inbox->event_count == MAX_QUEUED_EVENTS)
		free(inbox_take_event(inbox));
	json_object_del(message, "jsonrpc");
	struct event *event = xcalloc(1, sizeof(*event));
	event->serial = ++inbox->last_serial;
	event->text = json_write(message, JSON_SHORT);
	list_append(&inbox->events, &event->link);
	inbox->event_count++;
}

bool inbox_add(struct inbox *inbox, const char *line, struct error *error)
{
	if (add_plain_result(inbox, line))
		return true;
	json_t *message = json_loads(line, JSON_ALLOW_NUL, NULL);
	bool goes_on = true;
	if (json_is_string(json_object_get(message, "method")))
		add_event(inbox, message);
	else if (json_object_get(message, "result") || json_object_get(message, "error"))
		goes_on = add_reply(inbox, message, error);
	else
		goes_on = error_set(error, "what it sent is not JSON-RPC");
	json_decref(message);
	return goes_on;
}

char *inbox_take_event(struct inbox *inbox)
{
	if (inbox->event_count == 0)
		return NULL;
	struct event *event = CONTAINER_OF(take_first(&inbox->events), struct event, link);
	char *text = event->text;
	free(event);
	inbox->event_count--;
	return text;
}

void inbox_drop_events(struct inbox *inbox)
{
	while (inbox->event_count > 0)
		free(inbox_take_event(inbox));
}

static uint64_t next_event_serial(const struct inbox *inbox)
{
	if (!inbox->event_handler || inbox->event_count == 0)
		return NO_SERIAL;
	return CONTAINER_OF(inbox->events.next, struct event, link)->serial;
}

static uint64_t next_reply_serial(const struct inbox *inbox)
{
	if (list_is_empty(&inbox->answered))
		return NO_SERIAL;
	return CONTAINER_OF(inbox->answered.next, struct reply, link)->serial;
}

bool inbox_has_work(const struct inbox *inbox)
{
	return next_event_serial(inbox) != NO_SERIAL || next_reply_serial(inbox) != NO_SERIAL;
}

static void handle_event(struct inbox *inbox)
{
	char *text = inbox_take_event(inbox);
	json_t *event = json_loads(text, JSON_ALLOW_NUL, NULL);
	const json_t *given = json_object_get(event, "params");
	char *params = given ? json_write(given, JSON_SHORT) : xstrdup("{}");
	inbox->event_handler(inbox->event_data, json_string_value(json_object_get(event, "method")),
	                     params);
	free(params);
	json_decref(event);
	free(text);
}

static void handle_reply(struct inbox *inbox)
{
	struct reply *reply = CONTAINER_OF(take_first(&inbox->answered), struct reply, link);
	reply->handler(reply->data, reply->status, reply->text);
	reply_destroy(reply);
}

void inbox_run_handlers(struct inbox *inbox)
{
	for (uint64_t last = inbox->last_serial;;) {
		uint64_t event_serial = next_event_serial(inbox),
			 reply_serial = next_reply_serial(inbox);
		if (MIN(event_serial, reply_serial) > last)
			return;
		if (event_serial < reply_serial)
			handle_event(inbox);
		else
			handle_reply(inbox);
	}
}
