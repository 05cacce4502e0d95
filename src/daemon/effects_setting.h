#ifndef DAEMON_EFFECTS_SETTING_H
#define DAEMON_EFFECTS_SETTING_H

#include "server/server.h"

/* Loads a screen's setting `effects`, and again when one of its files is saved. */
struct effects_setting;

/* Whether the value is JSON or an effect's name, and so no path. */
bool effects_setting_is_inline(const char *value);

/* Borrows `value`. Relative paths in its JSON start beside the file `owner`, which may be NULL. */
struct effects_setting *effects_setting_create(struct server *server, struct screen *screen,
                                               const char *value, const char *owner);
/* Runs the loop until it has been tried. */
bool effects_setting_check(struct effects_setting *setting, struct error *error);
/* Takes NULL. */
void effects_setting_destroy(struct effects_setting *setting);

#endif
