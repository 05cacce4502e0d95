#ifndef OUTPUT_KMS_SURVEY_H
#define OUTPUT_KMS_SURVEY_H

#include "base/array.h"
#include "base/error.h"

/*
 * What the machine's cards have, as plain data. Looking sets no mode and takes no card from anyone.
 */

struct survey_mode {
	int width, height;
	double refresh;
	bool is_interlaced;
};

struct survey_connector {
	char name[32];
	bool has_monitor;
	ARRAY(struct survey_mode) modes;
	void *handle; /* for survey_choose_mode */
};

struct survey_renderer {
	char name[128]; /* empty if there is none, and then `error` says why */
	bool is_software;
	struct error error;
};

struct survey_card {
	char *path;
	int open_error; /* an errno; unless it is 0, nothing more is known */
	char driver[32];
	bool has_kms; /* if not, nothing more is known */
	bool is_atomic;
	bool has_master;
	char master[32]; /* the program's name. The kernel tells only root, through debugfs. */
	int master_pid;
	bool has_rgb565, has_xrgb8888, has_rgb332, has_c8; /* on some primary plane */
	struct survey_renderer renderer;
	ARRAY(struct survey_connector) connectors;
};

struct survey {
	ARRAY(struct survey_card) cards;
};

struct gbm_device;
typedef void survey_reader(struct survey_renderer *renderer, struct gbm_device *gbm);

void survey_init(struct survey *survey, survey_reader *read_renderer);
void survey_finish(struct survey *survey);

/* Replaces a wish, whose members may be 0 for "any", with the mode that an output would take. */
bool survey_choose_mode(const struct survey_connector *connector, struct survey_mode *mode,
                        struct error *error);

#endif
