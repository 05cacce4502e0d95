#include "output/kms/connector.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
	LONG_SIDE_LIMIT = 1920,
	SHORT_SIDE_LIMIT = 1080,
	USUAL_REFRESH = 60
};

/* Lets 60 stand for 59.94. */
#define REFRESH_TOLERANCE 0.5

struct connector_name kms_connector_name(const drmModeConnector *connector)
{
	const char *type = drmModeGetConnectorTypeName(connector->connector_type);
	struct connector_name name;
	snprintf(name.text, sizeof(name.text), "%s-%u", type ? type : "Unknown",
	         connector->connector_type_id);
	return name;
}

bool kms_connector_name_is_valid(const char *name)
{
	const char *dash = strrchr(name, '-');
	if (!dash || !dash[1] || dash[1 + strspn(dash + 1, "0123456789")])
		return false;
	size_t length = (size_t)(dash - name);
	const char *type;
	for (uint32_t i = 0; (type = drmModeGetConnectorTypeName(i)); i++)
		if (strlen(type) == length && strncasecmp(type, name, length) == 0)
			return true;
	return false;
}

int kms_connector_find_card(const char *name)
{
	int number = -1;
	glob_t found = { 0 };
	glob("/sys/class/drm/card[0-9]*-*", 0, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *entry = basename(found.gl_pathv[i]);
		if (strcasecmp(strchr(entry, '-') + 1, name) == 0)
			number = (int)strtol(entry + strlen("card"), NULL, 10);
	}
	globfree(&found);
	return number;
}

bool kms_connector_has_monitor(const drmModeConnector *connector)
{
	return connector->connection != DRM_MODE_DISCONNECTED && connector->count_modes > 0;
}

double kms_mode_refresh(const drmModeModeInfo *mode)
{
	if (!mode->clock || !mode->htotal || !mode->vtotal)
		return USUAL_REFRESH;
	double refresh = mode->clock * 1000.0 / mode->htotal / mode->vtotal;
	if (mode->flags & DRM_MODE_FLAG_INTERLACE)
		refresh *= 2;
	if (mode->flags & DRM_MODE_FLAG_DBLSCAN)
		refresh /= 2;
	return refresh / MAX(mode->vscan, 1);
}

static bool matches(const drmModeModeInfo *mode, const struct output_settings *settings)
{
	if (settings->width &&
	    (mode->hdisplay != settings->width || mode->vdisplay != settings->height))
		return false;
	return settings->refresh == 0 ||
	       fabs(kms_mode_refresh(mode) - settings->refresh) <= REFRESH_TOLERANCE;
}

/* A mode's merits, the weightiest first. More is better. */
struct rank {
	double merits[5];
};

static struct rank rank_mode(const drmModeModeInfo *mode, double refresh)
{
	bool fits = MAX(mode->hdisplay, mode->vdisplay) <= LONG_SIDE_LIMIT &&
	            MIN(mode->hdisplay, mode->vdisplay) <= SHORT_SIDE_LIMIT;
	double area = (double)mode->hdisplay * mode->vdisplay;
	return (struct rank){ {
		fits,
		refresh == 0 && (mode->type & DRM_MODE_TYPE_PREFERRED),
		!(mode->flags & DRM_MODE_FLAG_INTERLACE),
		fits ? area : -area,
		-fabs(kms_mode_refresh(mode) - (refresh == 0 ? USUAL_REFRESH : refresh)),
	} };
}

static bool is_better(const drmModeModeInfo *mode, const drmModeModeInfo *rival, double refresh)
{
	struct rank ours = rank_mode(mode, refresh);
	struct rank theirs = rank_mode(rival, refresh);
	for (size_t i = 0; i < LENGTH(ours.merits); i++)
		if (ours.merits[i] != theirs.merits[i])
			return ours.merits[i] > theirs.merits[i];
	return false;
}

/* A television lists many modes twice, and more than a message has room for. */
static void list_modes(char *list, size_t size, const drmModeConnector *connector)
{
	static const char more[] = " ...";
	size_t length = 0;
	list[0] = '\0';
	for (int i = 0; i < connector->count_modes; i++) {
		const drmModeModeInfo *mode = &connector->modes[i];
		char item[48];
		int needed = snprintf(item, sizeof item, " %dx%d@%.4g,", mode->hdisplay,
		                      mode->vdisplay, kms_mode_refresh(mode));
		if (strstr(list, item))
			continue;
		if (length + (size_t)needed + sizeof more > size) {
			memcpy(list + length, more, sizeof more);
			return;
		}
		length += (size_t)snprintf(list + length, size - length, "%s", item);
	}
	if (length)
		list[length - 1] = '\0';
}

const drmModeModeInfo *kms_mode_choose(const drmModeConnector *connector,
                                       const struct output_settings *settings, struct error *error)
{
	const drmModeModeInfo *modes = connector->modes;
	int best = -1;
	for (int i = 0; i < connector->count_modes; i++)
		if (matches(&modes[i], settings) &&
		    (best < 0 || is_better(&modes[i], &modes[best], settings->refresh)))
			best = i;
	if (best >= 0)
		return &modes[best];

	char rate[32] = "";
	if (settings->refresh > 0)
		snprintf(rate, sizeof rate, "@%g", settings->refresh);
	char list[880];
	list_modes(list, sizeof list, connector);
	error_format(error, "no mode %dx%d%s; it has%s", settings->width, settings->height, rate,
	             list);
	return NULL;
}
