#ifndef DAEMON_DOCTOR_CARDS_H
#define DAEMON_DOCTOR_CARDS_H

#include <xf86drmMode.h>

#include "daemon/doctor_report.h"

/* What a card has. Looking sets no mode and takes no card from anyone. */
struct card {
	char *path;
	int open_error; /* an errno; unless it is 0, nothing more is known */
	char driver[32];
	bool has_kms; /* if not, nothing more is known */
	bool is_atomic;
	bool has_master;
	char master[32]; /* the program's name. The kernel tells only root, through debugfs. */
	int master_pid;
	bool has_rgb565, has_xrgb8888; /* on some primary plane */
	struct card_renderer {
		char name[128]; /* empty if there is none, and then `error` says why */
		bool is_software;
		struct error error;
	} renderer;
	ARRAY(drmModeConnector *) connectors;
};

/* Reads the card at `path`, and lists what it has. */
void card_init(struct card *card, struct report *report, const char *path);
void card_finish(struct card *card);
/* Says what would keep an output from showing on it. NULL stands for a headless output. */
void card_judge(const struct card *card, struct report *report);

#endif
