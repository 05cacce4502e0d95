#ifndef TOOLS_CLI_LOAN_H
#define TOOLS_CLI_LOAN_H

#include "tools/connection.h"

/*
 * The borrower's side of a loan of the display. No call waits for an answer for more than a few
 * seconds, and a failure is only a warning, given once.
 */
struct loan {
	struct connection connection; /* its status is SCANSTAGE_OK while the loan is held */
	json_t *params;               /* NULL if they could not be made */
};

/* Asks, and waits for the answer. A NULL `output` is the main one. */
void loan_init(struct loan *loan, const char *socket_path, const char *output);
/* Gives the display back. */
void loan_finish(struct loan *loan);

/*
 * Waits until `descriptor` can be read. Meanwhile it asks again whenever the loan is not held, as
 * after a restart of the daemon.
 */
void loan_keep_until(struct loan *loan, int descriptor);

#endif
