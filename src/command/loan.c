/* The methods that lend the display and the controls to another program, and take them back. */
#include "command/loan.h"

#include "base/log.h"
#include "command/controls.h"
#include "command/request.h"

void loan_cover_card(struct server *server)
{
	const struct display *asked = server->loan.display;
	if (!asked)
		return;
	display_for_each(display, server) {
		if (display == asked || screen_shares_card(display->screen, asked->screen)) {
			display->is_lent = true;
			screen_release(display->screen);
		}
	}
}

void loan_end(struct server *server)
{
	if (!server->loan.display)
		return;
	log_info("taking back the output \"%s\"", server->loan.display->name);
	server->loan = (struct loan){ 0 };
	display_for_each(display, server) {
		if (display->is_lent)
			screen_acquire(display->screen);
		display->is_lent = false;
	}
	controls_display_changed(server);
}

static bool refuse_as_lent(const struct loan *loan, struct error *error)
{
	return error_set(error, "the output \"%s\" is lent %s", loan->display->name,
	                 loan->holder ? "on another connection, which alone can take it back; "
	                                "end the program that has it"
	                              : "already; \"acquire\" takes it back");
}

struct release_params {
	bool detach;
};

static const struct property release_params[] = {
	{ FIELD(struct release_params, detach), .type = PROPERTY_BOOLEAN,
	  .help = "Let the loan outlive this connection, until any client sends acquire" },
	{ 0 },
};

static bool run_release(struct request *request, const void *data, json_t *json)
{
	const struct release_params *params = data;
	struct server *server = request->server;
	struct loan *loan = &server->loan;
	struct loan wanted = { request_display(request), params->detach ? NULL : request->session };
	if (loan->display && loan->holder && loan->holder != request->session)
		return refuse_as_lent(loan, &request->error);
	if (loan->display)
		return (wanted.display->is_lent && wanted.holder == loan->holder) ||
		       refuse_as_lent(&(struct loan){ loan->display, NULL }, &request->error);

	log_info("lending the output \"%s\"", wanted.display->name);
	*loan = wanted;
	controls_display_changed(server);
	loan_cover_card(server);
	return true;
}

const struct method release_method = {
	.name = "release",
	.help = "Lend the display and the input to another program, while this connection lasts",
	.params = { release_params, output_params },
	.params_size = sizeof(struct release_params),
	.run = run_release,
};

static bool run_acquire(struct request *request, const void *params, json_t *json)
{
	const struct loan *loan = &request->server->loan;
	if (loan->holder && loan->holder != request->session)
		return refuse_as_lent(loan, &request->error);
	loan_end(request->server);
	return true;
}

const struct method acquire_method = {
	.name = "acquire",
	.help = "Take back what release has lent",
	.run = run_acquire,
};
