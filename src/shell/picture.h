#ifndef SHELL_PICTURE_H
#define SHELL_PICTURE_H

#include <jansson.h>

#include "server/transaction.h"
#include "shell/picture_stage.h"

#define MAX_FALLBACKS 64

/* What `show` puts on screen in place of a stage: the first picture that decodes, or a text. */
struct picture_options {
	struct file_value image; /* with its fallbacks */
	char *text;
	struct color color;
	struct picture_look look;
};

extern const struct property picture_properties[];

/* At the size that the screen needs. Gives a borrowed `image`, or NULL while it is decoded. */
bool picture_load(struct transaction *transaction, const char *path, enum fit fit,
                  struct image **image);

/*
 * These read the keys of picture_properties from the object `json`, and pass over any others. They
 * take JSON since the defaults of keys that are left out depend on the picture.
 */

/* Whether there is an "image" or a "text". */
bool picture_is_named(const json_t *json);
/*
 * Finds the faults that can be seen without opening a file. `stages` is how many of "stage" and
 * "file" are given, since there must be just one thing to show.
 */
bool picture_check(json_t *json, int stages, struct error *error);
/*
 * Gives a stage with no path and one reference, or NULL while a file is being decoded. `shown` may
 * be NULL; it gets the path that won, which is borrowed from `json`, or NULL for the text.
 */
bool picture_get_stage(struct transaction *transaction, json_t *json, struct stage **stage,
                       const char **shown);

#endif
