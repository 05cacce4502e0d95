#ifndef COMMAND_LOAN_H
#define COMMAND_LOAN_H

struct server;

/* A card and the controls, while another program has them. There is one loan at a time. */
struct loan {
	struct display *display;      /* that was asked for; NULL while nothing is lent */
	const struct session *holder; /* NULL if it is detached */
};

/*
 * A card has one master, so this lends every output that is on the loan's card, or has come to be.
 */
void loan_cover_card(struct server *server);
/* Does nothing if nothing is lent. */
void loan_end(struct server *server);

#endif
