#include <errno.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

#include "daemon/doctor_report.h"
#include "output/kms/survey.h"
#include "render/egl.h"

#define DAEMON_NAME "scanstaged"
#define LIST_WIDTH 56

/* Where an output would show. */
struct place {
	const struct survey_card *card;
	const struct survey_connector *connector;
};

static bool is_same_size(const struct survey_mode *a, const struct survey_mode *b)
{
	return a->width == b->width && a->height == b->height;
}

/* Each size once, since a television lists it at many rates. */
static void list_modes(struct report *report, const struct survey_connector *connector)
{
	char line[2 * LIST_WIDTH];
	int length = 0;
	array_for_each(mode, &connector->modes) {
		const struct survey_mode *first = connector->modes.items;
		while (!is_same_size(first, mode))
			first++;
		if (first != mode)
			continue;
		if (length > LIST_WIDTH - 10) {
			report_line(report, VERDICT_NONE, "   %s", line);
			length = 0;
		}
		length += snprintf(line + length, sizeof(line) - (size_t)length, " %dx%d@%.0f%s",
		                   mode->width, mode->height, mode->refresh,
		                   mode->is_interlaced ? "i" : "");
	}
	if (length)
		report_line(report, VERDICT_NONE, "   %s", line);
}

static void describe_master(struct report *report, const struct survey_card *card)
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

static void describe_card(struct report *report, const struct survey_card *card)
{
	if (card->open_error) {
		report_line(report, VERDICT_NONE, "%s: %s", card->path, strerror(card->open_error));
		return;
	}
	report_line(report, VERDICT_NONE, "%s: %s, %s", card->path, card->driver,
	            !card->has_kms    ? "no KMS: it only renders"
	            : card->is_atomic ? "atomic KMS"
	                              : "KMS, but not atomic");
	if (!card->has_kms)
		return;
	describe_master(report, card);
	report_line(report, VERDICT_NONE, "  formats:%s%s%s%s", card->has_rgb565 ? " RGB565" : "",
	            card->has_xrgb8888 ? " XRGB8888" : "", card->has_rgb332 ? " RGB332" : "",
	            card->has_c8 ? " C8" : "");
	report_line(report, VERDICT_NONE, "  renderer: %s",
	            card->renderer.name[0] ? card->renderer.name : "none");
	array_for_each(connector, &card->connectors) {
		report_line(report, VERDICT_NONE, "  %s: %s", connector->name,
		            connector->has_monitor ? "connected" : "no monitor");
		list_modes(report, connector);
	}
}

static bool is_daemon_running(void)
{
	glob_t paths = { 0 };
	glob("/proc/[0-9]*/comm", GLOB_NOSORT, NULL, &paths);
	int count = 0;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		char name[32];
		FILE *file = fopen(paths.gl_pathv[i], "re");
		if (!file)
			continue;
		count += fgets(name, sizeof(name), file) && strcmp(name, DAEMON_NAME "\n") == 0;
		fclose(file);
	}
	globfree(&paths);
	return count > 1; /* the doctor is one */
}

static void judge_master(struct report *report, const struct survey_card *card)
{
	if (!card->has_master || strcmp(card->master, DAEMON_NAME) == 0)
		return;
	if (!card->master_pid && is_daemon_running()) {
		report_line(report, VERDICT_NONE,
		            "%s is in use, probably by the daemon that is running", card->path);
		return;
	}
	report_line(report, VERDICT_FAULT, "%s is master of %s",
	            card->master_pid ? card->master : "another program", card->path);
	report_fix("end it, unless `scanstage run` lent it the display");
	report_fix("to boot with no desktop: sudo systemctl set-default multi-user.target");
}

/* With no `gbm`, it is what a headless output would draw with. */
static void read_renderer(struct survey_renderer *renderer, struct gbm_device *gbm)
{
	struct egl egl;
	if (egl_init(&egl, gbm, false, &renderer->error)) {
		snprintf(renderer->name, sizeof(renderer->name), "%s", egl.renderer);
		renderer->is_software = egl.is_software;
	}
	egl_finish(&egl);
}

static void judge_renderer(struct report *report, const struct survey_renderer *renderer)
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

static void judge_card(struct report *report, const struct survey_card *card)
{
	if (!card->is_atomic) {
		report_line(report, VERDICT_FAULT, "the driver %s has no atomic mode setting",
		            card->driver);
		report_fix("use a newer kernel, or another card");
	}
	judge_master(report, card);
	judge_renderer(report, &card->renderer);
}

static void judge_place(struct report *report, const struct named_output *output,
                        struct place place)
{
	const struct screen_settings *screen = &output->screen;
	const char *name = place.connector->name;
	const enum scanstage_format *format = screen->scanout_format;
	bool has_rgb565 = place.card->has_rgb565, has_xrgb8888 = place.card->has_xrgb8888;
	struct survey_mode mode = { .width = screen->width,
		                    .height = screen->height,
		                    .refresh = screen->refresh };
	struct error error;
	if (!place.connector->has_monitor) {
		report_line(report, VERDICT_FAULT, "%s: %s has no monitor", output->name, name);
		report_fix("plug one in and switch it on, or set `output` to another connector");
	} else if (!survey_choose_mode(place.connector, &mode, &error)) {
		report_line(report, VERDICT_FAULT, "%s: %s: %s", output->name, name, error.message);
		report_fix("set `mode` to one of those, or leave it out");
	} else if (!has_rgb565 && !has_xrgb8888) {
		report_line(report, VERDICT_FAULT, "%s: %s takes neither RGB565 nor XRGB8888",
		            output->name, name);
		report_fix("set `output` to a connector of another card");
	} else if (format && !(*format == SCANSTAGE_FORMAT_RGB565 ? has_rgb565 : has_xrgb8888)) {
		report_line(report, VERDICT_FAULT, "%s: %s does not take that scanout format",
		            output->name, name);
		report_fix("set `scanout-format` to auto");
	} else {
		report_line(report, VERDICT_OK, "%s: %s on %s, %dx%d@%.4g", output->name, name,
		            place.card->path, mode.width, mode.height, mode.refresh);
	}
}

static void explain_absence(struct report *report, const struct survey *survey,
                            const struct named_output *output)
{
	const struct survey_card *closed = NULL;
	bool has_kms = false;
	array_for_each(card, &survey->cards) {
		has_kms |= card->has_kms;
		closed = card->open_error ? card : closed;
	}
	if (closed) {
		report_line(report, VERDICT_FAULT, "%s: cannot open %s: %s", output->name,
		            closed->path, strerror(closed->open_error));
		report_fix(closed->open_error == EACCES ? "see Permissions below, or look with sudo"
		                                        : "see what its driver says: sudo dmesg");
	} else if (!has_kms) {
		report_line(report, VERDICT_FAULT, "%s: no card can drive a display", output->name);
		report_fix("load the card's KMS driver, and take nomodeset off the kernel's "
		           "command line");
		report_fix("on a Raspberry Pi, put dtoverlay=vc4-kms-v3d in config.txt");
	} else if (strcmp(output->screen.output, "auto") == 0) {
		report_line(report, VERDICT_FAULT, "%s: no monitor is left for it", output->name);
		report_fix("plug one in and switch it on");
	} else {
		report_line(report, VERDICT_FAULT, "%s: there is no connector %s", output->name,
		            output->screen.output);
		report_fix("set `output` to auto, or to a connector listed under Cards");
	}
}

/* By any output that names it, or by an earlier one on "auto". */
static bool is_taken(const struct settings *settings, const struct place *places,
                     const struct survey_connector *connector)
{
	for (size_t i = 0; i < settings->output_count; i++)
		if (places[i].connector == connector ||
		    strcasecmp(settings->outputs[i].screen.output, connector->name) == 0)
			return true;
	return false;
}

static struct place find_place(const struct survey *survey, const struct settings *settings,
                               const struct place *places, const char *wanted)
{
	struct place unplugged = { 0 };
	array_for_each(card, &survey->cards) {
		array_for_each(connector, &card->connectors) {
			bool is_named = strcasecmp(wanted, connector->name) == 0;
			bool is_free = strcmp(wanted, "auto") == 0 &&
			               !is_taken(settings, places, connector);
			if (connector->has_monitor && (is_named || is_free))
				return (struct place){ card, connector };
			if (is_named)
				unplugged = (struct place){ card, connector };
		}
	}
	return unplugged;
}

static void report_outputs(struct report *report, const struct survey *survey)
{
	const struct settings *settings = report->settings;
	struct place places[MAX_OUTPUTS] = { 0 };
	bool needs_headless = false;
	for (size_t i = 0; i < settings->output_count; i++) {
		const struct named_output *output = &settings->outputs[i];
		places[i] = find_place(survey, settings, places, output->screen.output);
		if (strcmp(output->screen.output, "headless") == 0) {
			report_line(report, VERDICT_OK, "%s: headless", output->name);
			needs_headless = true;
		} else if (places[i].connector) {
			judge_place(report, output, places[i]);
		} else {
			explain_absence(report, survey, output);
		}
	}
	array_for_each(card, &survey->cards) {
		bool is_used = false;
		for (size_t i = 0; i < settings->output_count; i++)
			is_used |= places[i].card == card;
		if (is_used)
			judge_card(report, card);
	}
	if (needs_headless || !survey->cards.count) {
		struct survey_renderer renderer = { 0 };
		read_renderer(&renderer, NULL);
		if (renderer.name[0] && !renderer.is_software)
			report_line(report, VERDICT_OK, "headless renderer: %s", renderer.name);
		judge_renderer(report, &renderer);
	}
}

void report_displays(struct report *report)
{
	report_heading("Cards");
	struct survey survey;
	survey_init(&survey, read_renderer);
	if (!survey.cards.count)
		report_line(report, VERDICT_NONE, "none in /dev/dri");
	array_for_each(card, &survey.cards)
		describe_card(report, card);
	report_heading("Outputs");
	report_outputs(report, &survey);
	survey_finish(&survey);
}
