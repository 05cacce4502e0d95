#ifndef DAEMON_SETTINGS_TABLE_H
#define DAEMON_SETTINGS_TABLE_H

#include "daemon/settings.h"

/* A flag of the daemon, which is also a key of its settings file. */
struct setting {
	const char *name, *values;
	const char *help;       /* whole sentences */
	const char *by_default; /* a value, or a few words */
	/* Sets `field` and may keep `value`. Returns false if that is not as `values` describes. */
	bool (*parse)(const struct setting *setting, void *field, const char *value);
	size_t offset;   /* of the field, in the settings or with `per_output` in a named_output */
	double min, max; /* of a number */
	bool per_output;
	bool is_path; /* in a file, a relative one starts at the file's folder */
	bool is_list; /* it may be given again */
	/* Optional: whether a value that leads to no file is a name instead of a path. */
	bool (*is_name)(const char *value);
};

extern const struct setting setting_table[];
extern const size_t setting_count;

/* The place of `value` among its `values`, where words in capitals match nothing; or -1. */
int setting_find_word(const struct setting *setting, const char *value);

/* A bad value changes nothing, and its error lacks only the setting's name in front. */
bool setting_apply(const struct setting *setting, struct settings *settings, size_t output,
                   const char *value, struct error *error);

#endif
