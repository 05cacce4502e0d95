#ifndef SHELL_PICTURE_H
#define SHELL_PICTURE_H

#include <jansson.h>

#include "scene/nodes/sprite.h"
#include "server/transaction.h"
#include "shell/picture_stage.h"

/* What `show` puts on screen in place of a stage: the first picture that decodes, or a text. */
struct picture_options {
	struct file_value image; /* with its fallbacks */
	char *text;
	struct color color;
	char *background; /* as it was given, or NULL */
	struct picture_look look;
	const char *shown; /* the path that last won, or NULL for the text */
};

extern const struct property picture_properties[];

/* Fills in what the table cannot, once the options are read. */
bool picture_check_options(struct picture_options *options, struct error *error);

/* At the size that the screen needs. Gives a borrowed `image`, or NULL while it is decoded. */
bool picture_load(struct transaction *transaction, const char *path, enum fit fit,
                  struct image **image);

/*
 * Gives a stage with no path and one reference, or NULL while a file is being decoded. `json` is
 * what the options were read from, since the defaults of keys that it lacks depend on the picture.
 */
bool picture_get_stage(struct transaction *transaction, struct picture_options *options,
                       const json_t *json, struct stage **stage);

#endif
