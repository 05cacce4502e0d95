#ifndef DAEMON_SERVICE_H
#define DAEMON_SERVICE_H

#include "server/server.h"

/* What the daemon and a service manager say to each other. Without a manager it does nothing. */
struct service;

/* Gives the log priorities if it goes to the journal. Call it before there are threads. */
void service_prepare_log(void);

/*
 * The listening socket that the manager passed and its path, which are then the caller's, or -1
 * and NULL if there is none. Call it before there are threads.
 */
bool service_take_socket(int *socket, char **path, struct error *error);

/*
 * Says that the daemon is ready. From then on it reports the state of the server's screens, and
 * feeds the watchdog while all of them are healthy.
 */
struct service *service_create(const struct server *server);
/* Says that the daemon is stopping. */
void service_destroy(struct service *service);

#endif
