/* Lends the display and the controls to another program. */
#ifndef SHELL_LOAN_H
#define SHELL_LOAN_H

#include "base/process.h"
#include "frame/screen.h"

struct shell_group;

/*
 * There is one at a time. It is of a whole card, or else a lease of one output. A lease widens to
 * the card while a program runs that cannot take it.
 */
struct loan {
	/* What was asked for. Both are NULL while nothing is lent. */
	struct screen *screen;
	struct spare *spare;

	uint64_t asker;              /* the serial of a session, or 0 once that has closed */
	struct lease_socket *leases; /* NULL unless it is a lease */
	bool is_whole_card;

	bool is_detached; /* so it outlives the asker, and anyone may end it */
	struct process script;
	int64_t last_use; /* by the scene's clock */
	sd_event_source *timer;
};

static inline bool loan_is_on(const struct loan *loan)
{
	return loan->screen || loan->spare;
}

/* Of the output that was asked for. */
const char *loan_name(const struct loan *loan);

/* Nothing must be lent for these two. */
void loan_begin(struct shell_group *group, struct screen *screen, uint64_t asker, bool is_detached);
/* `output` may be NULL, or name a connector that no screen has. See ipc/lease_socket.h. */
bool loan_begin_lease(struct shell_group *group, const char *output, uint64_t asker, int listener,
                      const char *token, struct error *error);

/* A detached loan stays while this asker is connected or this process lives. `script` may be 0. */
void loan_renew(struct shell_group *group, uint64_t asker, int script);
/* Brings the screens and the controls in line with the group's loan. */
void loan_apply(struct shell_group *group);
/* When a detached loan ends unless it is used, by the scene's clock; or NEVER. */
int64_t loan_due(const struct loan *loan);
/* Ends a detached loan that nothing has used for a while. The manual clock must call it. */
void loan_expire(struct shell_group *group);
void loan_session_closed(struct shell_group *group, uint64_t serial);
/* Does nothing if nothing is lent. */
void loan_end(struct shell_group *group);
/* Forgets any loan, and leaves the screens as they are. */
void loan_finish(struct loan *loan);

#endif
