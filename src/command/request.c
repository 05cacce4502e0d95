#include "command/request.h"

#include "base/log.h"
#include "command/reload.h"
#include "command/value.h"

json_t *reply_create(json_t *id, const char *key, json_t *value)
{
	return json_pack("{s:s, s:O, s:o}", "jsonrpc", "2.0", "id", id, key, value);
}

static void reply(struct request *request, const char *key, json_t *value)
{
	request->state = REQUEST_DONE;
	if (request->id) {
		value = reply_create(request->id, key, value);
		session_send(request->session, value);
	}
	json_decref(value);
}

static void answer(struct request *request)
{
	reply(request, "result", request->result ? json_incref(request->result) : json_object());
}

static void answer_superseded(struct request *request)
{
	reply(request, "result", json_pack("{s:b}", "superseded", true));
}

static void refuse(struct request *request, enum rpc_error code)
{
	if (!request->id)
		log_client("%s: %s", request->method ? request->method->name : "request",
		           request->error.message);
	reply(request, "error",
	      json_pack("{s:i, s:o}", "code", code, "message",
	                text_to_json(request->error.message)));
}

void request_fail(struct request *request)
{
	refuse(request, RPC_INVALID_PARAMS);
	session_wake(request->session);
}

static bool wait_for_next_display(struct request *request)
{
	while (request->next_display && request->next_display != &request->server->displays) {
		const struct display *display =
			CONTAINER_OF(request->next_display, struct display, link);
		request->next_display = display->link.next;
		if (screen_wait_for_changes(display->screen, &request->waiter))
			return true;
	}
	return false;
}

static void frame_shown(struct screen_waiter *waiter, bool overtaken)
{
	struct request *request = CONTAINER_OF(waiter, struct request, waiter);
	if (wait_for_next_display(request))
		return;
	if (overtaken)
		answer_superseded(request);
	else if (request->after_frame && !request->after_frame(request))
		refuse(request, RPC_INVALID_PARAMS);
	else if (!request->errand)
		answer(request);
	session_wake(request->session);
}

static void files_ready(struct request_files *files)
{
	struct request *request = CONTAINER_OF(files, struct request, files);
	request->state = REQUEST_READY;
	session_wake(request->session);
}

struct request *request_create(struct session *session)
{
	struct request *request = xcalloc(1, sizeof(*request));
	request->session = session;
	request->server = session->server;
	request->serial = ++session->server->last_serial;
	request->waiter.done = frame_shown;
	list_init(&request->link);
	list_init(&request->waiter.link);
	request_files_init(&request->files, session->server->loader, session->server->asset_folder,
	                   files_ready);
	return request;
}

void request_destroy(struct request *request)
{
	list_remove(&request->link);
	list_remove(&request->waiter.link);
	errand_abandon(request->errand);
	request_files_finish(&request->files);
	json_decref(request->result);
	json_decref(request->message);
	free(request);
}

enum try_outcome request_try(struct request *request, json_t *params,
                             bool (*run)(struct request *request, json_t *params))
{
	struct server *server = request->server;
	scene_clock_catch_up(server->clock);
	request->incomplete = false;
	json_decref(request->result);
	request->result = NULL;
	bool ok = run(request, params) && scene_check_references(server->scene, &request->error);
	if (ok && !request->files.loading) {
		server_commit(server);
		return TRY_DONE;
	}
	scene_roll_back(server->scene);
	reloads_prune(server);
	return request->files.loading && (ok || request->incomplete) ? TRY_AGAIN : TRY_REFUSED;
}

static bool call_method(struct request *request, json_t *params)
{
	return method_call(request->method, request, params);
}

void request_run(struct request *request)
{
	if (request->refusal) {
		refuse(request, request->refusal);
		return;
	}
	enum try_outcome outcome = request_try(request, request->params, call_method);
	if (outcome == TRY_REFUSED)
		refuse(request, RPC_INVALID_PARAMS);
	else if (outcome == TRY_AGAIN)
		request->state = REQUEST_LOADING;
	else if (request->state == REQUEST_READY)
		answer(request);
}

bool request_answer_when_drawn(struct request *request, bool (*report)(struct request *request))
{
	if (!screen_wait_for_changes(request_display(request)->screen, &request->waiter))
		return report(request);
	request->state = REQUEST_WAITING;
	request->after_frame = report;
	return true;
}

void request_answer_when_all_drawn(struct request *request)
{
	request->next_display = request->server->displays.next;
	if (wait_for_next_display(request))
		request->state = REQUEST_WAITING;
}

bool request_is_show(const struct request *request)
{
	return !request->refusal && request->method == &show_method;
}

bool request_is_decoding_show(const struct request *request)
{
	return request->state == REQUEST_LOADING && request_is_show(request);
}

void request_overtake(struct request *request)
{
	request_files_finish(&request->files);
	answer_superseded(request);
	session_wake(request->session);
}
