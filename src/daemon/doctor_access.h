#ifndef DAEMON_DOCTOR_ACCESS_H
#define DAEMON_DOCTOR_ACCESS_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/array.h"

/* What a user who is not running this program could open, going by owners and modes. */
struct account {
	char *name;
	uid_t uid;
	ARRAY(gid_t) groups;
};

/* Fails, leaving nothing to finish, if there is no such user. */
bool account_init(struct account *account, const char *name);
void account_finish(struct account *account);

bool account_is_in(const struct account *account, gid_t group);

/*
 * The folder on the way to `path`, or the file itself, that denies the account `wanted` (R_OK,
 * W_OK), or NULL if none is seen to. The caller frees it.
 */
char *account_find_barrier(const struct account *account, const char *path, int wanted);

#endif
