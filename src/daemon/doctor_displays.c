#include <errno.h>
#include <glob.h>
#include <string.h>

#include "daemon/doctor_cards.h"
#include "output/kms/connector.h"

struct cards {
	ARRAY(struct card) list;
};

/* Where an output would show. */
struct place {
	const struct card *card;
	const drmModeConnector *connector;
};

static void judge_place(struct report *report, const struct named_output *output,
                        struct place place)
{
	const struct output_settings *wanted = &output->screen.output;
	struct connector_name name = kms_connector_name(place.connector);
	const enum scanstage_format *format = wanted->scanout_format;
	bool has_rgb565 = place.card->has_rgb565, has_xrgb8888 = place.card->has_xrgb8888;
	struct error error;
	const drmModeModeInfo *mode = kms_mode_choose(place.connector, wanted, &error);
	if (!kms_connector_has_monitor(place.connector)) {
		report_line(report, VERDICT_FAULT, "%s: %s has no monitor", output->name,
		            name.text);
		report_fix("plug one in and switch it on, or set `output` to another connector");
	} else if (!mode) {
		report_line(report, VERDICT_FAULT, "%s: %s: %s", output->name, name.text,
		            error.message);
		report_fix("set `mode` to one of those, or leave it out");
	} else if (!has_rgb565 && !has_xrgb8888) {
		report_line(report, VERDICT_FAULT, "%s: %s takes neither RGB565 nor XRGB8888",
		            output->name, name.text);
		report_fix("set `output` to a connector of another card");
	} else if (format && !(*format == SCANSTAGE_FORMAT_RGB565 ? has_rgb565 : has_xrgb8888)) {
		report_line(report, VERDICT_FAULT, "%s: %s does not take that scanout format",
		            output->name, name.text);
		report_fix("set `scanout-format` to auto");
	} else {
		report_line(report, VERDICT_OK, "%s: %s on %s, %dx%d@%.4g", output->name, name.text,
		            place.card->path, mode->hdisplay, mode->vdisplay,
		            kms_mode_refresh(mode));
	}
}

static void explain_absence(struct report *report, const struct cards *cards,
                            const struct named_output *output)
{
	const struct card *closed = NULL;
	bool has_kms = false;
	array_for_each(card, &cards->list) {
		if (card_judge_spared(card, report, output->screen.output.name))
			return;
		has_kms |= card->has_kms || card->is_spared;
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
	} else if (strcmp(output->screen.output.name, "auto") == 0) {
		report_line(report, VERDICT_FAULT, "%s: no monitor is left for it", output->name);
		report_fix("plug one in and switch it on");
	} else {
		report_line(report, VERDICT_FAULT, "%s: there is no connector %s", output->name,
		            output->screen.output.name);
		report_fix("set `output` to auto, or to a connector listed under Cards");
	}
}

/* By any output that names it, or by an earlier one on "auto". */
static bool is_taken(const struct settings *settings, const struct place *places,
                     const drmModeConnector *connector)
{
	for (size_t i = 0; i < settings->output_count; i++)
		if (places[i].connector == connector ||
		    strcasecmp(settings->outputs[i].screen.output.name,
		               kms_connector_name(connector).text) == 0)
			return true;
	return false;
}

static struct place find_place(const struct cards *cards, const struct settings *settings,
                               const struct place *places, const struct output_settings *output)
{
	const char *wanted = output->name;
	struct place unplugged = { 0 };
	int monitors = 0;
	array_for_each(card, &cards->list) {
		array_for_each(each, &card->connectors) {
			const drmModeConnector *connector = *each;
			bool is_named = strcasecmp(wanted, kms_connector_name(connector).text) == 0;
			monitors += kms_connector_has_monitor(connector);
			bool is_free = strcmp(wanted, "auto") == 0 &&
			               !(output->leaves_first && monitors == 1) &&
			               !is_taken(settings, places, connector);
			if (kms_connector_has_monitor(connector) && (is_named || is_free))
				return (struct place){ card, connector };
			if (is_named)
				unplugged = (struct place){ card, connector };
		}
	}
	return unplugged;
}

static void report_outputs(struct report *report, const struct cards *cards)
{
	const struct settings *settings = report->settings;
	struct place places[MAX_OUTPUTS] = { 0 };
	bool needs_headless = false;
	for (size_t i = 0; i < settings->output_count; i++) {
		const struct named_output *output = &settings->outputs[i];
		places[i] = find_place(cards, settings, places, &output->screen.output);
		if (strcmp(output->screen.output.name, "headless") == 0) {
			report_line(report, VERDICT_OK, "%s: headless", output->name);
			needs_headless = true;
		} else if (places[i].connector) {
			judge_place(report, output, places[i]);
		} else {
			explain_absence(report, cards, output);
		}
	}
	array_for_each(card, &cards->list) {
		bool is_used = false;
		for (size_t i = 0; i < settings->output_count; i++)
			is_used |= places[i].card == card;
		if (is_used)
			card_judge(card, report);
	}
	if (needs_headless || !cards->list.count)
		card_judge(NULL, report);
}

void report_displays(struct report *report)
{
	report_heading("Cards");
	struct cards cards = { 0 };
	struct programs programs;
	programs_find(&programs);
	glob_t paths = { 0 };
	glob("/dev/dri/card[0-9]*", 0, NULL, &paths);
	for (size_t i = 0; i < paths.gl_pathc; i++)
		card_init(array_push(&cards.list), report, paths.gl_pathv[i], &programs);
	globfree(&paths);
	if (!cards.list.count)
		report_line(report, VERDICT_NONE, "none in /dev/dri");

	report_heading("Outputs");
	report_outputs(report, &cards);
	array_for_each(card, &cards.list)
		card_finish(card);
	array_finish(&cards.list);
}
