#ifndef TOOLS_CLI_LOAN_H
#define TOOLS_CLI_LOAN_H

#include "base/lease_protocol.h"
#include "tools/connection.h"

/*
 * The borrower's side of a loan of the display. No call waits for an answer for more than a few
 * seconds, and a failure is only a warning, given once.
 */
struct loan {
	struct connection connection; /* its status is SCANSTAGE_OK while the loan is held */
	json_t *params;               /* NULL if they could not be made */
	char key[2 * LEASE_WORD_LENGTH + 1];
	int listener;           /* on which the daemon gives out leases; or -1 */
	int64_t start_deadline; /* until which programs wait for a daemon that has never lent */
};

/* Asks, and waits for the answer. With a NULL `output`, the daemon chooses. */
void loan_init(struct loan *loan, const char *socket_path, const char *output);
/* In a child, before it becomes `program`. */
void loan_pass_on(struct loan *loan, const char *program);
/* Gives the display back. */
void loan_finish(struct loan *loan);

/*
 * Waits until `descriptor` can be read. Meanwhile it asks again whenever the loan is not held, as
 * after a restart of the daemon.
 */
void loan_keep_until(struct loan *loan, int descriptor);

#endif
