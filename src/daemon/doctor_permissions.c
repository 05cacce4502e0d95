#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <libgen.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/socket_path.h"
#include "daemon/doctor_access.h"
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

/* Whose access is in question. */
struct person {
	const char *name;
	const struct account *account; /* NULL if the user database lacks it */
	bool is_caller;
};

static const char *group_name(gid_t id)
{
	const struct group *group = getgrgid(id);
	return group ? group->gr_name : "(unnamed)";
}

static bool can_use(const struct person *person, const char *path)
{
	if (person->is_caller)
		return access(path, R_OK | W_OK) == 0;
	char *barrier = account_find_barrier(person->account, path, R_OK | W_OK);
	bool can = !barrier;
	free(barrier);
	return can;
}

static void advise_group(const struct person *person, const char *path, const char *usual_group)
{
	struct stat file;
	if (stat(path, &file) != 0)
		report_fix("let %s enter the folders above it", person->name);
	else if (file.st_gid == 0 || (file.st_mode & 0060) != 0060)
		report_fix("it should have the group %s and mode 0660, but has %s and %04o",
		           usual_group, group_name(file.st_gid), file.st_mode & 0777);
	else if (person->account && account_is_in(person->account, file.st_gid))
		report_fix("log in again: %s joined the group %s after this session began",
		           person->name, group_name(file.st_gid));
	else
		report_fix("sudo usermod -aG %s %s, then %s", group_name(file.st_gid), person->name,
		           person->is_caller ? "log in again" : "restart the service");
}

static bool needs_a_card(const struct settings *settings)
{
	for (size_t i = 0; i < settings->output_count; i++)
		if (strcmp(settings->outputs[i].screen.output, "headless") != 0)
			return true;
	return false;
}

static void check_devices(struct report *report, const struct person *person,
                          const struct device_class *class)
{
	glob_t paths = { 0 };
	glob(class->pattern, 0, NULL, &paths);
	const char *denied = NULL;
	bool has_any = false;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		if (can_use(person, paths.gl_pathv[i]))
			has_any = true;
		else if (!denied)
			denied = paths.gl_pathv[i];
	}
	if (denied) {
		bool stops = class->is_needed && !has_any && needs_a_card(report->settings);
		report_line(report, stops ? VERDICT_FAULT : VERDICT_WARNING, "%s may not open %s",
		            person->name, denied);
		advise_group(person, denied, class->group);
	} else if (has_any) {
		report_line(report, VERDICT_OK, "%s may open the %s", person->name, class->what);
	}
	globfree(&paths);
}

static void check_missing_socket(struct report *report, const struct person *caller,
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

static void check_socket(struct report *report, const struct person *caller, const char *path,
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
	const struct person person = { service->name, service, .is_caller = false };
	for (size_t i = 0; service->uid != getuid() && i < LENGTH(device_classes); i++)
		check_devices(report, &person, &device_classes[i]);
	/* Any other file is for a daemon that the caller starts. */
	if (!settings->is_machine_file)
		return;
	check_file(report, service, settings->file);
	for (size_t i = 0; i < settings->output_count; i++)
		check_file(report, service, settings->outputs[i].stage);
}

void report_permissions(struct report *report)
{
	report_heading("Permissions");
	struct account own = { 0 }, service = { 0 };
	const struct passwd *user = getpwuid(getuid());
	char *name = user ? xstrdup(user->pw_name) : xasprintf("%u", getuid());
	const struct person caller = { name, account_init(&own, name) ? &own : NULL,
		                       .is_caller = true };
	for (size_t i = 0; i < LENGTH(device_classes); i++)
		check_devices(report, &caller, &device_classes[i]);

	bool has_service = account_init(&service, SERVICE_USER);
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
	account_finish(&own);
	free(name);
}
