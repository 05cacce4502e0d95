#include "daemon/doctor_access.h"

#include <grp.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

bool account_init(struct account *account, const char *name)
{
	const struct passwd *user = getpwnam(name);
	if (!user)
		return false;
	*account = (struct account){ .name = xstrdup(name), .uid = user->pw_uid };
	int count = NGROUPS_MAX;
	array_reserve(&account->groups, NGROUPS_MAX);
	if (getgrouplist(name, user->pw_gid, account->groups.items, &count) > 0)
		account->groups.count = (size_t)count;
	return true;
}

void account_finish(struct account *account)
{
	free(account->name);
	array_finish(&account->groups);
}

bool account_is_in(const struct account *account, gid_t group)
{
	array_for_each(own, &account->groups)
		if (*own == group)
			return true;
	return false;
}

static bool denies(const char *path, const struct account *account, int wanted)
{
	struct stat file;
	if (account->uid == 0 || stat(path, &file) != 0)
		return false;
	/* With an access control list, which may name the account, the group's bits are its limit.
	 */
	bool has_list = getxattr(path, "system.posix_acl_access", NULL, 0) > 0;
	mode_t granted = file.st_mode;
	if (file.st_uid == account->uid)
		granted >>= 6;
	else if (account_is_in(account, file.st_gid))
		granted >>= 3;
	else if (has_list)
		granted |= granted >> 3;
	return ((int)granted & wanted) != wanted;
}

/* `path` is absolute. */
static char *find_barrier(const struct account *account, const char *path, int wanted)
{
	char *part = xstrdup(path);
	for (char *slash = part; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		if (denies(part, account, X_OK))
			return part;
	}
	if (denies(part, account, wanted))
		return part;
	free(part);
	return NULL;
}

char *account_find_barrier(const struct account *account, const char *path, int wanted)
{
	char *barrier = path[0] == '/' ? find_barrier(account, path, wanted) : NULL;
	char *target = barrier ? NULL : realpath(path, NULL);
	if (target)
		barrier = find_barrier(account, target, wanted);
	free(target);
	return barrier;
}
