#include "output/kms/survey.h"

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
#include "output/kms/mode.h"
#include "output/kms/properties.h"

#define COMMAND_WIDTH 20

static void read_card_renderer(struct survey_card *card, int fd, survey_reader *read_renderer)
{
	struct gbm_device *gbm = gbm_create_device(fd);
	if (!gbm) {
		error_format(&card->renderer.error,
		             "GBM has no driver for it; install libgl1-mesa-dri");
		return;
	}
	read_renderer(&card->renderer, gbm);
	gbm_device_destroy(gbm);
}

/*
 * Each line is a right-aligned command, its process, the device's number, and "y" for the master.
 */
static void read_master(struct survey_card *card)
{
	char *path =
		xasprintf("/sys/kernel/debug/dri/%s/clients", card->path + strlen("/dev/dri/card"));
	FILE *clients = fopen(path, "re");
	free(path);
	if (!clients)
		return;
	for (char line[256], *rest; fgets(line, sizeof(line), clients);) {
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

static void read_formats(struct survey_card *card, int fd)
{
	drmModePlaneRes *planes = drmModeGetPlaneResources(fd);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
		if (kms_property_find(fd, planes->planes[i], "type").value !=
		    DRM_PLANE_TYPE_PRIMARY)
			continue;
		drmModePlane *plane = drmModeGetPlane(fd, planes->planes[i]);
		for (uint32_t j = 0; plane && j < plane->count_formats; j++) {
			card->has_rgb565 |= plane->formats[j] == DRM_FORMAT_RGB565;
			card->has_xrgb8888 |= plane->formats[j] == DRM_FORMAT_XRGB8888;
			card->has_rgb332 |= plane->formats[j] == DRM_FORMAT_RGB332;
			card->has_c8 |= plane->formats[j] == DRM_FORMAT_C8;
		}
		drmModeFreePlane(plane);
	}
	drmModeFreePlaneResources(planes);
}

static struct survey_mode plain_mode(const drmModeModeInfo *mode)
{
	return (struct survey_mode){ mode->hdisplay, mode->vdisplay, kms_mode_refresh(mode),
		                     mode->flags & DRM_MODE_FLAG_INTERLACE };
}

/* Probing can make a screen blink, so it is kept for a free card's connector that has had none. */
static drmModeConnector *get_connector(const struct survey_card *card, int fd, uint32_t id)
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

static void read_connector(struct survey_card *card, int fd, uint32_t id)
{
	drmModeConnector *found = get_connector(card, fd, id);
	if (!found || found->connector_type == DRM_MODE_CONNECTOR_WRITEBACK) {
		drmModeFreeConnector(found);
		return;
	}
	struct survey_connector *connector = array_push(&card->connectors);
	*connector = (struct survey_connector){ .has_monitor = kms_connector_has_monitor(found),
		                                .handle = found };
	kms_connector_name(found, connector->name, sizeof(connector->name));
	for (int i = 0; i < found->count_modes; i++)
		*array_push(&connector->modes) = plain_mode(&found->modes[i]);
}

static void read_card(struct survey_card *card, int fd)
{
	/* Opening a free card makes us its master, which would keep a daemon or a game from it. */
	card->has_master = !drmIsMaster(fd);
	if (card->has_master)
		read_master(card);
	else
		drmDropMaster(fd);

	drmVersion *version = drmGetVersion(fd);
	snprintf(card->driver, sizeof(card->driver), "%s", version ? version->name : "unknown");
	drmFreeVersion(version);

	card->has_kms = drmIsKMS(fd);
	if (!card->has_kms)
		return;
	drmSetClientCap(fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
	card->is_atomic = drmSetClientCap(fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
	drmModeRes *resources = drmModeGetResources(fd);
	for (int i = 0; resources && i < resources->count_connectors; i++)
		read_connector(card, fd, resources->connectors[i]);
	drmModeFreeResources(resources);
	read_formats(card, fd);
}

void survey_init(struct survey *survey, survey_reader *read_renderer)
{
	*survey = (struct survey){ 0 };
	glob_t paths = { 0 };
	glob("/dev/dri/card[0-9]*", 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		struct survey_card *card = array_push(&survey->cards);
		*card = (struct survey_card){ .path = xstrdup(paths.gl_pathv[i]) };
		int fd = open(card->path, O_RDWR | O_CLOEXEC);
		if (fd < 0) {
			card->open_error = errno;
			continue;
		}
		read_card(card, fd);
		if (card->has_kms)
			read_card_renderer(card, fd, read_renderer);
		close(fd);
	}
	globfree(&paths);
}

void survey_finish(struct survey *survey)
{
	array_for_each(card, &survey->cards) {
		array_for_each(connector, &card->connectors) {
			array_finish(&connector->modes);
			drmModeFreeConnector(connector->handle);
		}
		array_finish(&card->connectors);
		free(card->path);
	}
	array_finish(&survey->cards);
}

bool survey_choose_mode(const struct survey_connector *connector, struct survey_mode *mode,
                        struct error *error)
{
	const struct output_settings wish = { .width = mode->width,
		                              .height = mode->height,
		                              .refresh = mode->refresh };
	const drmModeModeInfo *chosen = kms_mode_choose(connector->handle, &wish, error);
	if (chosen)
		*mode = plain_mode(chosen);
	return chosen;
}
