#ifndef DAEMON_SERVICE_H
#define DAEMON_SERVICE_H

#include "server/server.h"

/* What the daemon and a service manager say to each other. Without a manager it does nothing. */
struct service;

/* Gives the log priorities if it goes to the journal. Call it before there are threads. */
void service_prepare_log(void);

/* What the manager has passed, which is then the caller's. */
struct passed_files {
	int socket;    /* a listening one, or -1 */
	int cards[16]; /* that the last process stored */
	int card_count;
};

/* Call it before there are threads. With a socket, it also gives its path, to be freed. */
bool service_take_files(struct passed_files *passed, char **socket_path, struct error *error);

/*
 * Says that the daemon is ready. From then on it reports the state of the server's screens, and
 * feeds the watchdog while all of them are healthy.
 */
struct service *service_create(const struct server *server);
/* Says that the daemon is stopping. */
void service_destroy(struct service *service);

#endif
