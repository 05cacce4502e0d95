#ifndef DAEMON_SETTINGS_TABLE_H
#define DAEMON_SETTINGS_TABLE_H

#include "daemon/settings.h"

/* A flag of the daemon, which is also a key of its settings file. */
struct setting {
	const char *name, *values;
	const char *help;       /* whole sentences */
	const char *by_default; /* a value, or a few words */
	/*
	 * One of the two, by whether the daemon has one such setting or each output its own. They
	 * may keep `value`, and return false if it is not as `values` describes.
	 */
	bool (*parse)(struct settings *settings, const char *value);
	bool (*parse_for_output)(struct named_output *output, const char *value);
	bool is_path; /* in a file, a relative one starts at the file's folder */
	bool is_list; /* it may be given again */
};

extern const struct setting setting_table[];
extern const size_t setting_count;

/* Whether `value` is one of the lower-case words among its `values`, such as "pixel". */
bool setting_has_word(const struct setting *setting, const char *value);

/* A bad value changes nothing, and its error lacks only the setting's name in front. */
bool setting_apply(const struct setting *setting, struct settings *settings, size_t output,
                   const char *value, struct error *error);

#endif
