#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/socket_path.h"
#include "daemon/doctor_report.h"

#define SERVICE_USER "scanstage"

static const struct device_class {
	const char *pattern, *what, *group;
	bool is_needed; /* for any picture at all */
} device_classes[] = {
	{ "/dev/dri/card[0-9]*", "cards", "video", true },
	{ "/dev/dri/renderD*", "GPUs", "render", false },
	{ "/dev/input/event*", "input devices", "input", false },
};

/* Whose access is in question. Unless it is the caller's, owners and modes have to tell. */
struct account {
	char *name;
	uid_t uid;
	ARRAY(gid_t) groups;
	bool is_caller;
};

/* Takes `name`. Returns false, with no groups, if the user database lacks it. */
static bool account_init(struct account *account, char *name)
{
	*account = (struct account){ .name = name };
	const struct passwd *user = getpwnam(name);
	if (!user)
		return false;
	account->uid = user->pw_uid;
	int count = NGROUPS_MAX;
	array_reserve(&account->groups, NGROUPS_MAX);
	if (getgrouplist(name, user->pw_gid, account->groups.items, &count) > 0)
		account->groups.count = (size_t)count;
	return true;
}

static void account_finish(struct account *account)
{
	free(account->name);
	array_finish(&account->groups);
}

static bool account_is_in(const struct account *account, gid_t group)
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
	/* An access control list may name the account, and grants at most the group's bits. */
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

/*
 * The folder on the way to `path`, or the file itself, that denies the account `wanted` (R_OK,
 * W_OK), or NULL if none is seen to. The caller frees it.
 */
static char *account_find_barrier(const struct account *account, const char *path, int wanted)
{
	char *barrier = path[0] == '/' ? find_barrier(account, path, wanted) : NULL;
	char *target = barrier ? NULL : realpath(path, NULL);
	if (target)
		barrier = find_barrier(account, target, wanted);
	free(target);
	return barrier;
}

static const char *group_name(gid_t id)
{
	const struct group *group = getgrgid(id);
	return group ? group->gr_name : "(unnamed)";
}

static bool can_use(const struct account *account, const char *path)
{
	if (account->is_caller)
		return access(path, R_OK | W_OK) == 0;
	char *barrier = account_find_barrier(account, path, R_OK | W_OK);
	bool can = !barrier;
	free(barrier);
	return can;
}

static void advise_group(const struct account *account, const char *path, const char *usual_group)
{
	struct stat file;
	if (stat(path, &file) != 0)
		report_fix("let %s enter the folders above it", account->name);
	else if (file.st_gid == 0 || (file.st_mode & 0060) != 0060)
		report_fix("it should have the group %s and mode 0660, but has %s and %04o",
		           usual_group, group_name(file.st_gid), file.st_mode & 0777);
	else if (account_is_in(account, file.st_gid))
		report_fix("log in again: %s joined the group %s after this session began",
		           account->name, group_name(file.st_gid));
	else
		report_fix("sudo usermod -aG %s %s, then %s", group_name(file.st_gid),
		           account->name,
		           account->is_caller ? "log in again" : "restart the service");
}

static bool needs_a_card(const struct settings *settings)
{
	for (size_t i = 0; i < settings->output_count; i++)
		if (strcmp(settings->outputs[i].screen.output.name, "headless") != 0)
			return true;
	return false;
}

static void check_devices(struct report *report, const struct account *account,
                          const struct device_class *class)
{
	glob_t paths = { 0 };
	glob(class->pattern, 0, NULL, &paths);
	const char *denied = NULL;
	bool has_any = false;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		if (can_use(account, paths.gl_pathv[i]))
			has_any = true;
		else if (!denied)
			denied = paths.gl_pathv[i];
	}
	if (denied) {
		bool stops = class->is_needed && !has_any && needs_a_card(report->settings);
		report_line(report, stops ? VERDICT_FAULT : VERDICT_WARNING, "%s may not open %s",
		            account->name, denied);
		advise_group(account, denied, class->group);
	} else if (has_any) {
		report_line(report, VERDICT_OK, "%s may open the %s", account->name, class->what);
	}
	globfree(&paths);
}

static void check_missing_socket(struct report *report, const struct account *caller,
                                 const char *path, bool has_service)
{
	char *copy = xstrdup(path);
	const char *folder = dirname(copy);
	if (has_service && !report->settings->socket) {
		report_line(report, VERDICT_WARNING, "there is no socket at %s", path);
		report_fix("to start the service: sudo systemctl enable --now scanstage");
	} else if (access(folder, W_OK) == 0) {
		report_line(report, VERDICT_NONE, "no daemon is at %s yet", path);
	} else {
		report_line(report, VERDICT_FAULT, "%s cannot make a socket in %s: %s",
		            caller->name, folder, strerror(errno));
		report_fix("set `socket` to a path in a folder that %s may write to", caller->name);
	}
	free(copy);
}

static void check_socket(struct report *report, const struct account *caller, const char *path,
                         bool has_service)
{
	struct stat file;
	if (stat(path, &file) != 0 && errno != EACCES) {
		check_missing_socket(report, caller, path, has_service);
	} else if (access(path, W_OK) != 0) {
		report_line(report, VERDICT_WARNING, "%s may not connect to %s", caller->name,
		            path);
		advise_group(caller, path, SERVICE_USER);
	} else if (!S_ISSOCK(file.st_mode)) {
		report_line(report, VERDICT_FAULT, "%s is not a socket", path);
		report_fix("move it away, or set `socket` to another path");
	} else if (file.st_mode & S_IWOTH) {
		report_line(report, VERDICT_WARNING, "anybody may connect to %s", path);
		report_fix("give it mode 0660");
	} else {
		report_line(report, VERDICT_OK, "%s is for the group %s, and %s may connect", path,
		            group_name(file.st_gid), caller->name);
	}
}

static void check_file(struct report *report, const struct account *service, const char *path)
{
	if (!path || access(path, F_OK) != 0)
		return;
	char *barrier = account_find_barrier(service, path, R_OK);
	if (barrier) {
		report_line(report, VERDICT_FAULT, "%s may not read %s, because of the mode of %s",
		            service->name, path, barrier);
		report_fix(
			"let others or the group %s read that, or keep the file in /srv/scanstage",
			service->name);
	} else {
		report_line(report, VERDICT_OK, "%s may read %s", service->name, path);
	}
	free(barrier);
}

static void check_service(struct report *report, const struct account *service)
{
	const struct settings *settings = report->settings;
	for (size_t i = 0; service->uid != getuid() && i < LENGTH(device_classes); i++)
		check_devices(report, service, &device_classes[i]);
	/* Any other file is for a daemon that the caller starts. */
	if (!settings->is_machine_file)
		return;
	check_file(report, service, settings->file);
	check_file(report, service, settings->controls.schedule);
	for (size_t i = 0; i < settings->output_count; i++) {
		check_file(report, service, settings->outputs[i].stage);
		check_file(report, service, settings->outputs[i].overlay);
	}
}

void report_permissions(struct report *report)
{
	report_heading("Permissions");
	struct account caller, service;
	const struct passwd *user = getpwuid(getuid());
	account_init(&caller, user ? xstrdup(user->pw_name) : xasprintf("%u", getuid()));
	caller.is_caller = true;
	for (size_t i = 0; i < LENGTH(device_classes); i++)
		check_devices(report, &caller, &device_classes[i]);

	bool has_service = account_init(&service, xstrdup(SERVICE_USER));
	if (has_service)
		check_service(report, &service);
	else
		report_line(report, VERDICT_NONE,
		            "there is no user " SERVICE_USER ", so the service is not installed");

	char *socket = report->settings->socket ? xstrdup(report->settings->socket)
	                                        : default_socket_path();
	check_socket(report, &caller, socket, has_service);
	free(socket);
	account_finish(&service);
	account_finish(&caller);
}
