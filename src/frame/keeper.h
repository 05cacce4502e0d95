#ifndef FRAME_KEEPER_H
#define FRAME_KEEPER_H

#include "frame/painter.h"
#include "output/backend.h"

/*
 * Keeps a painter supplied with an output: the one that the settings ask for whenever it can be
 * had, and a stand-in otherwise. It finds displays, lends them, and brings them back from faults.
 * If a fault outlasts all that it can do, it ends the event loop with EXIT_FAILURE.
 */
struct keeper {
	struct painter *painter;
	struct output_slot port;
	struct output_settings wanted; /* it points to the next two */
	char *name;
	enum scanstage_format scanout_format;

	bool has_stand_in, has_had_output, is_off;
	enum output_status status; /* frames can be committed only if it is OUTPUT_READY */
	struct error reason;       /* the last that was logged; empty once all is well */
	unsigned failures;         /* of frames, since one last reached the monitor */
	sd_event_source *timer;
	int64_t retry_delay;

	/*
	 * Set by the user. The frame in flight will not be presented, and the state or the
	 * painter's output may be another.
	 */
	void (*interrupted)(struct keeper *keeper);
	/* Set by the user. A frame has been presented after failures. */
	void (*recovered)(struct keeper *keeper);
};

/* Fails only for a mistake in the settings. Needs keeper_finish even then. */
bool keeper_init(struct keeper *keeper, struct painter *painter, struct output_backend *backend,
                 const struct screen_settings *settings, struct error *error);
/* After the painter. */
void keeper_finish(struct keeper *keeper);

enum screen_state keeper_state(const struct keeper *keeper);
bool keeper_takes_frames(const struct keeper *keeper);
bool keeper_is_healthy(const struct keeper *keeper);

void keeper_set_lent(struct keeper *keeper, bool lent);
void keeper_set_power(struct keeper *keeper, bool on);

/* What became of a frame. After a failure it takes none until it has tried to recover. */
void keeper_frame_presented(struct keeper *keeper);
void keeper_frame_failed(struct keeper *keeper, const struct error *error);

#endif
