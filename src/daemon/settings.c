#include "daemon/settings.h"

#include "base/log.h"

void settings_init(struct settings *settings)
{
	*settings = (struct settings){ .assets = ".", .watches_stage = true, .sound.volume = 1 };
	settings_add_output(settings, MAIN_OUTPUT_NAME);
}

void settings_finish(struct settings *settings)
{
	array_for_each(text, &settings->strings)
		free(*text);
	array_finish(&settings->strings);
	array_finish(&settings->faults);
}

struct named_output *settings_add_output(struct settings *settings, const char *name)
{
	struct named_output *output = &settings->outputs[settings->output_count++];
	*output = (struct named_output){
		.name = name,
		.screen.output = { .name = "auto", .format = SCANSTAGE_FORMAT_RGB565 },
	};
	return output;
}

char *settings_keep(struct settings *settings, char *text)
{
	*array_push(&settings->strings) = text;
	return text;
}

bool settings_log_faults(const struct settings *settings)
{
	array_for_each(fault, &settings->faults)
		log_error("%s", fault->message);
	return settings->faults.count > 0;
}
