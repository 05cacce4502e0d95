#include "daemon/doctor_cards.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <fcntl.h>
#include <gbm.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "output/kms/connector.h"
#include "output/kms/properties.h"
#include "render/egl.h"

#define COMMAND_WIDTH 20
#define LIST_WIDTH 56

/* A descriptor that systemd kept over a restart is listed under the process that has ended. */
static bool is_daemons(const struct card *card)
{
	return strcmp(card->master, DAEMON_NAME) == 0 ||
	       (strcmp(card->master, "<unknown>") == 0 && card->programs->has_daemon);
}

/*
 * Each line is a right-aligned command, its process, the device's number, and "y" for the master.
 * A lease has a "y" too, so the daemon's line wins.
 */
static void read_master(struct card *card)
{
	char *path =
		xasprintf("/sys/kernel/debug/dri/%s/clients", card->path + strlen("/dev/dri/card"));
	FILE *clients = fopen(path, "re");
	free(path);
	if (!clients)
		return;
	card->knows_master = true;
	for (char line[256], *rest; !is_daemons(card) && fgets(line, sizeof(line), clients);) {
		if (strlen(line) <= COMMAND_WIDTH)
			continue;
		long pid = strtol(line + COMMAND_WIDTH, &rest, 10);
		if (!pid || rest[strspn(rest, " 0123456789")] != 'y')
			continue;
		line[COMMAND_WIDTH] = '\0';
		snprintf(card->master, sizeof(card->master), "%.*s", COMMAND_WIDTH,
		         line + strspn(line, " "));
		card->master_pid = (int)pid;
	}
	fclose(clients);
}

static void describe_master(struct report *report, const struct card *card)
{
	if (!card->has_master)
		report_line(report, VERDICT_NONE, "  master: none");
	else if (card->master_pid)
		report_line(report, VERDICT_NONE, "  master: %s (process %d)", card->master,
		            card->master_pid);
	else
		report_line(report, VERDICT_NONE,
		            "  master: some program; its name takes root and a mounted debugfs");
}

static void list_formats(struct report *report, struct card *card, int fd)
{
	bool has_rgb332 = false, has_c8 = false;
	drmModePlaneRes *planes = drmModeGetPlaneResources(fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		uint32_t plane = planes->planes[i];
		if (kms_property_find(fd, plane, "type").value != DRM_PLANE_TYPE_PRIMARY)
			continue;
		card->has_rgb565 |= kms_plane_has_format(fd, plane, DRM_FORMAT_RGB565);
		card->has_xrgb8888 |= kms_plane_has_format(fd, plane, DRM_FORMAT_XRGB8888);
		has_rgb332 |= kms_plane_has_format(fd, plane, DRM_FORMAT_RGB332);
		has_c8 |= kms_plane_has_format(fd, plane, DRM_FORMAT_C8);
	}
	drmModeFreePlaneResources(planes);
	report_line(report, VERDICT_NONE, "  formats:%s%s%s%s", card->has_rgb565 ? " RGB565" : "",
	            card->has_xrgb8888 ? " XRGB8888" : "", has_rgb332 ? " RGB332" : "",
	            has_c8 ? " C8" : "");
}

/* With no `gbm`, it is what a headless output would draw with. */
static void read_renderer(struct card_renderer *renderer, struct gbm_device *gbm)
{
	struct egl egl;
	if (egl_init(&egl, gbm, false, &renderer->error)) {
		snprintf(renderer->name, sizeof(renderer->name), "%s", egl.renderer);
		renderer->is_software = egl.is_software;
	}
	egl_finish(&egl);
}

static void describe_renderer(struct report *report, struct card *card, int fd)
{
	struct gbm_device *gbm = gbm_create_device(fd);
	if (gbm) {
		read_renderer(&card->renderer, gbm);
		gbm_device_destroy(gbm);
	} else {
		error_format(&card->renderer.error,
		             "GBM has no driver for it; install libgl1-mesa-dri");
	}
	report_line(report, VERDICT_NONE, "  renderer: %s",
	            card->renderer.name[0] ? card->renderer.name : "none");
}

/* Each size once, since a television lists it at many rates. */
static void list_modes(struct report *report, const drmModeConnector *connector)
{
	char line[2 * LIST_WIDTH];
	int length = 0;
	for (int i = 0; i < connector->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->modes[i], *first = connector->modes;
		while (first->hdisplay != mode->hdisplay || first->vdisplay != mode->vdisplay)
			first++;
		if (first != mode)
			continue;
		if (length > LIST_WIDTH - 10) {
			report_line(report, VERDICT_NONE, "   %s", line);
			length = 0;
		}
		length += snprintf(line + length, sizeof(line) - (size_t)length, " %dx%d@%.0f%s",
		                   mode->hdisplay, mode->vdisplay, kms_mode_refresh(mode),
		                   mode->flags & DRM_MODE_FLAG_INTERLACE ? "i" : "");
	}
	if (length)
		report_line(report, VERDICT_NONE, "   %s", line);
}

/* Probing can make a screen blink, so it is kept for a free card's connector that has had none. */
static drmModeConnector *get_connector(const struct card *card, int fd, uint32_t id)
{
	drmModeConnector *connector = drmModeGetConnectorCurrent(fd, id);
	if (!connector || connector->count_modes ||
	    connector->connection == DRM_MODE_DISCONNECTED ||
	    connector->connector_type == DRM_MODE_CONNECTOR_WRITEBACK || card->has_master ||
	    drmSetMaster(fd) != 0)
		return connector;
	drmModeFreeConnector(connector);
	connector = drmModeGetConnector(fd, id);
	drmDropMaster(fd);
	return connector;
}

static void list_connectors(struct report *report, struct card *card, int fd)
{
	drmModeRes *resources = drmModeGetResources(fd);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *connector = get_connector(card, fd, resources->connectors[i]);
		if (!connector || connector->connector_type == DRM_MODE_CONNECTOR_WRITEBACK) {
			drmModeFreeConnector(connector);
			continue;
		}
		*array_push(&card->connectors) = connector;
		report_line(report, VERDICT_NONE, "  %s: %s", kms_connector_name(connector).text,
		            kms_connector_has_monitor(connector) ? "connected" : "no monitor");
		list_modes(report, connector);
	}
	drmModeFreeResources(resources);
}

/* Merely opening a free card makes us its master, and a game that starts just then would fail. */
static bool may_be_front_ends(const struct card *card)
{
	const struct programs *programs = card->programs;
	return programs->front_end && !is_daemons(card) &&
	       (!programs->front_end_card[0] || strcmp(programs->front_end_card, card->path) == 0);
}

void card_init(struct card *card, struct report *report, const char *path,
               const struct programs *programs)
{
	*card = (struct card){ .path = xstrdup(path), .programs = programs };
	read_master(card);
	card->is_spared = may_be_front_ends(card);
	if (card->is_spared) {
		report_line(report, VERDICT_NONE, "%s: not opened, since %s may need it", path,
		            programs->front_end);
		return;
	}
	int fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0) {
		card->open_error = errno;
		report_line(report, VERDICT_NONE, "%s: %s", path, strerror(card->open_error));
		return;
	}
	/* Opening a free card makes us its master, which would keep a daemon or a game from it. */
	card->has_master = !drmIsMaster(fd);
	if (!card->has_master)
		drmDropMaster(fd);

	drmVersion *version = drmGetVersion(fd);
	snprintf(card->driver, sizeof(card->driver), "%s", version ? version->name : "unknown");
	drmFreeVersion(version);
	card->has_kms = drmIsKMS(fd);
	drmSetClientCap(fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
	card->is_atomic = drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	report_line(report, VERDICT_NONE, "%s: %s, %s", path, card->driver,
	            !card->has_kms    ? "no KMS: it only renders"
	            : card->is_atomic ? "atomic KMS"
	                              : "KMS, but not atomic");
	if (card->has_kms) {
		describe_master(report, card);
		list_formats(report, card, fd);
		describe_renderer(report, card, fd);
		list_connectors(report, card, fd);
	}
	close(fd);
}

void card_finish(struct card *card)
{
	array_for_each(connector, &card->connectors)
		drmModeFreeConnector(*connector);
	array_finish(&card->connectors);
	free(card->path);
}

static void suggest_run(const char *program)
{
	report_fix("end it, or start it with `scanstage run -- %s`", program);
}

static void judge_master(struct report *report, const struct card *card)
{
	if (!card->has_master || is_daemons(card))
		return;
	if (!card->master_pid && card->programs->has_daemon) {
		report_line(report, VERDICT_NONE,
		            "%s is in use, probably by the daemon that is running", card->path);
	} else if (program_is_under_run(card->master_pid)) {
		report_line(report, VERDICT_OK, "%s is lent to %s", card->path, card->master);
	} else {
		report_line(report, VERDICT_FAULT, "%s is master of %s",
		            card->master_pid ? card->master : "another program", card->path);
		suggest_run("PROGRAM");
		report_fix("to boot with no desktop: sudo systemctl set-default multi-user.target");
	}
}

static bool has_connector(const struct card *card, const char *wanted)
{
	char *pattern = xasprintf("/sys/class/drm/%s-*", strrchr(card->path, '/') + 1);
	glob_t paths = { 0 };
	glob(pattern, GLOB_NOSORT, NULL, &paths);
	bool has = false;
	for (size_t i = 0; i < paths.gl_pathc; i++)
		has |= strcmp(wanted, "auto") == 0 ||
		       strcasecmp(wanted, paths.gl_pathv[i] + strlen(pattern) - 1) == 0;
	globfree(&paths);
	free(pattern);
	return has;
}

bool card_judge_spared(const struct card *card, struct report *report, const char *wanted)
{
	const struct programs *programs = card->programs;
	if (!card->is_spared || !has_connector(card, wanted))
		return false;
	if (program_is_under_run(programs->front_end_pid)) {
		report_line(report, VERDICT_OK,
		            "%s runs under `scanstage run`, so %s is not checked",
		            programs->front_end, card->path);
		return true;
	}
	/* Otherwise the daemon may have this card, and the front end another. */
	bool is_sure = programs->front_end_card[0] || card->knows_master || !programs->has_daemon;
	report_line(report, is_sure ? VERDICT_FAULT : VERDICT_WARNING,
	            "%s (process %d) runs outside `scanstage run`, and %s %s", programs->front_end,
	            programs->front_end_pid, programs->front_end_card[0] ? "holds" : "may need",
	            card->path);
	suggest_run(programs->front_end);
	report_fix("on RetroPie: sudo scanstage-retropie");
	return true;
}

static void judge_renderer(struct report *report, const struct card_renderer *renderer)
{
	if (!renderer->name[0]) {
		report_line(report, VERDICT_FAULT, "no renderer: %s", renderer->error.message);
	} else if (renderer->is_software) {
		report_line(report, VERDICT_WARNING, "software rendering, which is slow: %s",
		            renderer->name);
		report_fix("if there is a GPU, load its driver, install libgl1-mesa-dri and join "
		           "the group render");
	}
}

void card_judge(const struct card *card, struct report *report)
{
	if (!card) {
		struct card_renderer renderer = { 0 };
		read_renderer(&renderer, NULL);
		if (renderer.name[0] && !renderer.is_software)
			report_line(report, VERDICT_OK, "headless renderer: %s", renderer.name);
		judge_renderer(report, &renderer);
		return;
	}
	if (!card->is_atomic) {
		report_line(report, VERDICT_FAULT, "the driver %s has no atomic mode setting",
		            card->driver);
		report_fix("use a newer kernel, or another card");
	}
	judge_master(report, card);
	judge_renderer(report, &card->renderer);
}
