#ifndef PRELOAD_ASK_H
#define PRELOAD_ASK_H

#include <stdbool.h>
#include <sys/socket.h>
#include <sys/types.h>
#include <sys/un.h>

/*
 * The asking side of base/lease_protocol.h, where `key` is its variable's value. Nothing here
 * allocates, since it runs in other people's programs, even after a vfork.
 */

socklen_t lease_address(const char *key, struct sockaddr_un *address);
/* Whether the `scanstage run` that made the key is still there. */
bool lease_is_offered(const char *key);
/* A new lease on the card, which closes on exec, or -1. */
int ask_for_lease(const char *key, dev_t card);
/*
 * Before an exec of `file`, which is looked for on PATH if it `searches`. If the program could take
 * no lease, gets it the whole card and returns a descriptor that it must inherit. Otherwise -1.
 */
int ask_before_exec(const char *key, const char *file, bool searches, char *const *environment);

#endif
