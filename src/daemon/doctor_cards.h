#ifndef DAEMON_DOCTOR_CARDS_H
#define DAEMON_DOCTOR_CARDS_H

#include <xf86drmMode.h>

#include "daemon/doctor_programs.h"
#include "daemon/doctor_report.h"

/* What a card has. Looking sets no mode and takes no card from anyone. */
struct card {
	char *path;
	const struct programs *programs;
	bool is_spared; /* left to a front end, so only its master may be known */
	int open_error; /* an errno; unless it is 0, nothing more is known */
	char driver[32];
	bool has_kms; /* if not, nothing more is known */
	bool is_atomic;
	bool has_master;
	char master[32]; /* the program's name. The kernel tells only root, through debugfs. */
	int master_pid;
	bool knows_master;             /* whether the kernel told */
	bool has_rgb565, has_xrgb8888; /* on some primary plane */
	struct card_renderer {
		char name[128]; /* empty if there is none, and then `error` says why */
		bool is_software;
		struct error error;
	} renderer;
	ARRAY(drmModeConnector *) connectors;
};

/* Reads the card at `path`, and lists what it has. */
void card_init(struct card *card, struct report *report, const char *path,
               const struct programs *programs);
void card_finish(struct card *card);
/* Says what would keep an output from showing on it. NULL stands for a headless output. */
void card_judge(const struct card *card, struct report *report);
/* For a spared card that has the connector `wanted`, or any for "auto". Otherwise it is false. */
bool card_judge_spared(const struct card *card, struct report *report, const char *wanted);

#endif
