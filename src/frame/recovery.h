#ifndef FRAME_RECOVERY_H
#define FRAME_RECOVERY_H

#include "frame/compositor.h"
#include "output/backend.h"

/*
 * Keeps a compositor supplied with an output: the one that the settings ask for whenever it can be
 * had, and a stand-in otherwise. It finds displays, lends them, and brings them back from faults.
 * If a fault outlasts all that it can do, it ends the event loop with EXIT_FAILURE.
 */
struct recovery {
	struct compositor *compositor;
	struct output_slot slot;

	bool has_had_output, is_off;
	enum output_status status; /* frames can be committed only if it is OUTPUT_READY */
	struct error reason;       /* the last that was logged; empty once all is well */
	unsigned failures;         /* of frames, since one last reached the monitor */
	sd_event_source *timer;
	int64_t retry_delay;
	int64_t due_back; /* after a loan, even a marquee tries for the card until then */

	/*
	 * Set by the user. The state may be another. If it `interrupts`, the frame in flight will
	 * not be presented, and the compositor's output may be another too.
	 */
	void (*changed)(struct recovery *recovery, bool interrupts);
};

/* Fails only for a mistake in the settings. Needs recovery_finish even then. */
bool recovery_init(struct recovery *recovery, struct compositor *compositor,
                   struct output_backend *backend, struct error *error);
/* After the compositor. */
void recovery_finish(struct recovery *recovery);

enum screen_state recovery_state(const struct recovery *recovery);
bool recovery_takes_frames(const struct recovery *recovery);
bool recovery_is_healthy(const struct recovery *recovery);

void recovery_set_loan(struct recovery *recovery, enum output_loan loan);
/* As output_lease. */
int recovery_lease(struct recovery *recovery, dev_t card, struct error *error);
void recovery_set_power(struct recovery *recovery, bool on);

/* What became of a frame. After a failure it takes none until it has tried to recover. */
void recovery_frame_presented(struct recovery *recovery);
void recovery_frame_failed(struct recovery *recovery, const struct error *error);

#endif
