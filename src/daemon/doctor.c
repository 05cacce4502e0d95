#include "daemon/doctor.h"

#include <stdio.h>

#include "daemon/doctor_report.h"
#include "daemon/settings_flags.h"
#include "input/input.h"
#include "media/media.h"

static void report_settings(struct report *report)
{
	const struct settings *settings = report->settings;
	report_heading("Settings");
	if (!settings->file)
		report_line(report, VERDICT_OK, "no file is read; the machine's would be %s",
		            settings_machine_file());
	else if (!settings->faults.count)
		report_line(report, VERDICT_OK, "%s", settings->file);
	array_for_each(fault, &settings->faults)
		report_line(report, VERDICT_FAULT, "%s", fault->message);
}

static void report_file(struct report *report, stage_checker *check_stage,
                        const struct named_output *output, const char *setting, const char *path)
{
	struct error error;
	if (!path)
		return;
	if (check_stage(report->settings, output, path == output->effects ? NULL : path, &error)) {
		report_line(report, VERDICT_OK, "%s: %s loads", output->name, path);
	} else {
		report_line(report, VERDICT_FAULT, "%s: %s", output->name, error.message);
		report_fix("correct the file, or the setting `%s` that names it", setting);
	}
}

static void report_stages(struct report *report, stage_checker *check_stage)
{
	const struct settings *settings = report->settings;
	report_heading("First stages");
	for (size_t i = 0; i < settings->output_count; i++) {
		const struct named_output *output = &settings->outputs[i];
		if (!output->stage)
			report_line(report, VERDICT_OK, "%s: none is set", output->name);
		report_file(report, check_stage, output, "stage", output->stage);
		report_file(report, check_stage, output, "overlay", output->overlay);
		report_file(report, check_stage, output, "effects", output->effects);
	}
	report_file(report, check_stage, settings->outputs, "schedule",
	            settings->controls.schedule);
}

static void report_device(const struct input_device *device, const char *fault, void *data)
{
	struct report *report = data;
	char player[32] = "";
	if (device->player)
		snprintf(player, sizeof(player), ", player %d", device->player);
	report_line(report, fault ? VERDICT_WARNING : VERDICT_NONE, "%s: %s%s: %s", device->node,
	            input_device_kind_names[device->kind], player, device->name);
	if (device->path[0])
		report_line(report, VERDICT_NONE, "  at %s", device->path);
	if (fault)
		report_line(report, VERDICT_NONE, "  %s", fault);
	report->devices++;
}

static void report_input(struct report *report)
{
	report_heading("Input");
	struct error error;
	if (report->settings->input.disabled)
		report_line(report, VERDICT_NONE, "switched off in the settings");
	else if (!input_probe(&report->settings->input, report_device, report, &error))
		report_line(report, VERDICT_WARNING, "%s", error.message);
	else if (!report->devices)
		report_line(report, VERDICT_NONE, "no devices");
}

static void report_media(struct report *report)
{
	report_heading("Video and sound");
	struct error error;
	if (media_is_installed(&error))
		report_line(report, VERDICT_OK, "scanstage-media is installed");
	else
		report_line(report, VERDICT_NONE, "%s", error.message);
}

bool doctor_run(const struct settings *settings, stage_checker *check_stage)
{
	/* If a driver hangs or crashes, the last line says where. */
	setvbuf(stdout, NULL, _IOLBF, 0);
	puts("scanstaged " PACKAGE_VERSION);
	struct report report = { .settings = settings };
	report_settings(&report);
	report_displays(&report);
	report_stages(&report, check_stage);
	report_input(&report);
	report_media(&report);
	report_permissions(&report);
	report_summary(&report);
	return report.faults == 0;
}
