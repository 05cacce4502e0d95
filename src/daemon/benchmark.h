#ifndef DAEMON_BENCHMARK_H
#define DAEMON_BENCHMARK_H

#include "server/server.h"

/*
 * Plays a fixed set of scenes on the screen, and prints the machine and each one's frame rate. It
 * runs the loop itself. Fails if the screen has no display, or the loop is told to end.
 */
bool benchmark_run(struct server *server, struct error *error);

#endif
