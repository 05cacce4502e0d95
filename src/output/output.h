#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include <sys/types.h>

#include "output/pacer.h"
#include "output/state.h"

/* One on the screen, one on its way there, and one that is made ready meanwhile. */
#define MAX_OUTPUT_BUFFERS 3

/* Direct scanout: the plane shows a client's or a decoder's picture, and GL has no part in it. */
struct direct_scanout {
	struct output_buffer buffers[MAX_OUTPUT_BUFFERS];
	const struct output_buffer *begun; /* and not yet committed; or NULL */
	uint64_t asked, passed, refused;   /* hashes of all that a test commit decides, or 0 */
	int failures;                      /* of commits in a row, whose tests had passed */

	/* Set by the output's user. Draws such a state into a buffer of the mode's size. */
	bool (*draw)(void *data, const struct output_state *state, struct output_buffer *to,
	             struct error *error);
	void *data;
};

/*
 * Somewhere to show frames, with a pool of buffers for them. One frame is in flight at a time:
 * commit the next only after the pacer's `presented`.
 */
struct output {
	const struct output_impl *impl;
	char name[32];          /* "HDMI-A-1", "headless" */
	const char *device;     /* its card's path, or NULL */
	struct gbm_device *gbm; /* NULL if it has no card */
	bool is_stand_in;       /* so it must be drawn in software */
	int width, height;
	enum scanstage_format format; /* of the buffers: the one asked for, or a wider one */
	bool can_scale;               /* its plane may enlarge a buffer, and does not blur it */
	struct pacer pacer;

	/* Whether output_destroy puts back what the screen showed before, as it does by default. */
	bool restores_screen;

	struct output_buffer *pool[MAX_OUTPUT_BUFFERS]; /* may have gaps */
	int pool_width, pool_height;        /* those of other sizes are on their way out */
	struct output_state shown, pending; /* each with no buffer if there is none */
	bool has_frame;         /* false until `shown` is on the screen, and after a reset */
	struct scanout refused; /* the last that failed its test */
	struct direct_scanout direct;
};

struct output_settings {
	const char *name;  /* "auto", "headless" or a connector */
	int width, height; /* 0: the preferred mode, at most 1080p; 640x480 when headless */
	double refresh;    /* in Hz; 0: any */
	enum scanstage_format format;
	const enum scanstage_format *scanout_format; /* RGB565 or XRGB8888; NULL: the best one */
	bool leaves_first; /* "auto" passes over the first monitor, which is a front end's */
};

enum output_status {
	OUTPUT_READY,
	OUTPUT_ABSENT,   /* no card or monitor that will do */
	OUTPUT_BUSY,     /* another program is master */
	OUTPUT_BROKEN,   /* it is there and should work, but does not */
	OUTPUT_MISTAKEN, /* the settings ask for what cannot be */
};

/* Acts as a card whose plane scales. Outputs with a monitor come from output_slot_open. */
struct output *output_create_headless(sd_event *loop, const struct output_settings *settings);
/* The same, to take the place of a display that is missing. */
struct output *output_create_stand_in(sd_event *loop, const struct output_settings *settings);
/* Leaves the screen and frees the buffers, which their renderer must outlive. Then destroy it. */
void output_retire(struct output *output);
/* After its renderer, if it has one. */
void output_destroy(struct output *output);

/* Logs its name, mode and format. */
void output_log(const struct output *output);

/* Whether it can go on as it is. Becomes master if it is not, and probes the connector. */
enum output_status output_check(struct output *output, struct error *error);
/* Whether a render node has come since it was made. Only an output made anew can use that. */
bool output_has_new_gpu(struct output *output);
/* Gives up on the frame in flight, if any. The next commit sets the display's whole state. */
void output_reset(struct output *output);
/* Resets it, and stops the signal until the next commit. */
bool output_switch_off(struct output *output, struct error *error);
/* Resets it, with the last frame showing even if it was off: some borrowers need a lit CRTC. */
void output_prepare_loan(struct output *output);
/* For one with a card: whether that shows anybody's picture on it. */
bool output_is_lit(struct output *output);
/* After output_prepare_loan: a new lease, or -1. Sets no `error` if `card` is not the output's. */
int output_lease(struct output *output, dev_t card, struct error *error);

/* A buffer of the mode's size, which every output takes. */
static inline struct scanout output_whole_screen(const struct output *output)
{
	return (struct scanout){ output->width,
		                 output->height,
		                 { 0, 0, output->width, output->height } };
}

/* The state that was committed last. */
static inline const struct output_state *output_latest(const struct output *output)
{
	return output->pending.buffer ? &output->pending : &output->shown;
}

enum output_begun {
	OUTPUT_BEGUN,
	OUTPUT_REFUSED, /* by a test commit; never the whole screen */
	OUTPUT_NO_MEMORY,
};

/*
 * Starts the state of a frame, with the youngest buffer that is neither shown nor in flight. Any
 * earlier state that was begun and not committed is void.
 */
enum output_begun output_begin(struct output *output, struct scanout scanout,
                               struct output_state *state, struct error *error);
/*
 * In place of output_begin, for a state whose `box`, `source` and `is_smooth` are set. The picture
 * is opaque and upright. Returns false if the card does not take it.
 */
bool output_begin_direct(struct output *output, struct pixel_buffer *picture,
                         struct output_state *state);
/* The buffer is not mapped, and its drawing has been flushed. No `presented` follows a failure. */
bool output_commit(struct output *output, const struct output_state *state, struct error *error);
/* In place of a commit: lets the screen keep its frame for one more refresh. */
void output_repeat(struct output *output);

#endif
