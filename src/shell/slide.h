#ifndef SHELL_SLIDE_H
#define SHELL_SLIDE_H

#include "shell/picture.h"

#define SLIDE_DURATION NUMBER(10, MAX_MS)

/* A stage or a picture with its time and its transition: what is shown, pushed, or an item of a
 * playlist. */
struct slide {
	struct picture_options picture; /* first, where picture_properties expects it */
	char *stage;                    /* NULL for a picture, and for a file until it is built */
	struct file_value file;
	char *name;
	double ms;               /* NaN: no end */
	json_t *transition_json; /* NULL: a cut */

	bool lasts_its_video; /* if it shows one, and then `ms` is for any fallback */
	json_t *json;
	json_t *ticket; /* what events say of a push that was queued; else NULL */
	struct transition_options transition;
};

/* The keys that a slide has beside a picture's. */
extern const struct property slide_properties[];

/* Keeps a reference to `json`, and passes over keys that it does not know. Opens no file. */
struct slide *slide_create(json_t *json, struct error *error);
void slide_destroy(struct slide *slide);

/*
 * Builds its stage file, if it has one, into the scene's journal, and fetches its transition's
 * mask. That is done once the transaction no longer waits.
 */
bool slide_build(struct slide *slide, struct transaction *transaction);
/* Sets a push's `vars`, if it has any, in the scene's journal. */
bool slide_set_variables(const struct slide *slide, struct transaction *transaction);
/* Checks that its stage is there or its picture can be opened, without decoding it. */
bool slide_check(const struct slide *slide, struct transaction *transaction);
/* Gives a reference to its stage, or NULL while its files are being read. */
bool slide_fetch(struct slide *slide, struct transaction *transaction, struct stage **stage);

/* A stage that is seen through must be on no other screen. */
bool check_unshared(struct transaction *transaction, const struct stage *stage);

/* Whether both show the same, whatever their times and transitions. */
bool slide_is_same(const struct slide *a, const struct slide *b);

static inline const struct transition_options *slide_transition(const struct slide *slide)
{
	return slide->transition_json ? &slide->transition : NULL;
}

#endif
