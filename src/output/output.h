#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include <scanstage/buffer.h>
#include <systemd/sd-event.h>

#include "base/error.h"

/*
 * Somewhere to show frames, with a GLES2 context of its own. A frame is either drawn
 * (output_begin_draw) or written (output_begin_write), and then committed. One frame is in flight
 * at a time: begin the next only after `presented`.
 */
struct output {
	const struct output_impl *impl;
	char name[32];      /* "HDMI-A-1", "headless" */
	const char *device; /* its card's path, or NULL */
	int width, height;
	int64_t period;               /* of one refresh, in nanoseconds */
	enum scanstage_format format; /* of the buffers: the one asked for, or a wider one */

	/* For INDEXED8. The user sets it for a drawn frame, and writing a frame writes it. */
	struct scanstage_palette palette;
	/*
	 * If INDEXED8 is widened, frames are written here first, so that their indices are known.
	 */
	struct scanstage_buffer indices;
	bool is_in_indices; /* the frame that was begun last */

	/* Whether output_destroy puts back what the screen showed before, as it does by default. */
	bool restores_screen;

	/* Of the last committed frame. */
	bool has_frame; /* false until there is one, and after a reset */
	enum scanstage_format shown_format;
	struct scanstage_palette shown_palette;

	/*
	 * Set by the user. Called from the event loop when the committed frame is on screen, with
	 * that moment on CLOCK_MONOTONIC. It never comes faster than the mode's rate, even from a
	 * card that completes flips at once.
	 */
	void (*presented)(void *data, int64_t time);
	void *data;
};

struct output_settings {
	const char *name;  /* "auto", "headless" or a connector */
	int width, height; /* 0: the preferred mode, at most 1080p; 640x480 when headless */
	double refresh;    /* in Hz; 0: any */
	enum scanstage_format format;
	const enum scanstage_format *scanout_format; /* RGB565 or XRGB8888; NULL: the best one */
};

enum output_status {
	OUTPUT_READY,
	OUTPUT_ABSENT,   /* no card or monitor that will do */
	OUTPUT_BUSY,     /* another program is master */
	OUTPUT_BROKEN,   /* it is there and should work, but does not */
	OUTPUT_MISTAKEN, /* the settings ask for what cannot be */
};

/*
 * These return NULL and say why in `error`. The new output's context is current. Those with a
 * monitor come from output_port_open.
 */
struct output *output_create_headless(sd_event *loop, const struct output_settings *settings,
                                      struct error *error);
/* A headless output in software, which therefore keeps no card open. */
struct output *output_create_stand_in(sd_event *loop, const struct output_settings *settings,
                                      struct error *error);
void output_destroy(struct output *output);

/* Logs its name, mode and format. */
void output_log(const struct output *output);

/* Whether it can go on as it is. Becomes master if it is not, and probes the connector. */
enum output_status output_check(struct output *output, struct error *error);
/* Gives up on the frame in flight, if any. The next commit sets the display's whole state. */
void output_reset(struct output *output);
/* Resets it, and stops the signal until the next commit. */
bool output_switch_off(struct output *output, struct error *error);
/* Resets it, with the last frame showing even if it was off: some borrowers need a lit CRTC. */
void output_prepare_loan(struct output *output);

void output_make_current(struct output *output);

/* A packed, black buffer of the output's size. Freeing its pixels frees its palette too. */
struct scanstage_buffer output_create_buffer(const struct output *output,
                                             enum scanstage_format format);

/*
 * Makes the context current and returns the back buffer's GL framebuffer. Its row 0 is the top. GL
 * cannot draw 8-bit pixels, so for those it is a quarter as wide, with one in each of R, G, B and
 * A.
 */
unsigned output_begin_draw(struct output *output);
/* Maps the back buffer until the commit. Write every pixel, in order, and read none. */
bool output_begin_write(struct output *output, struct scanstage_buffer *buffer,
                        struct error *error);
/* Shows the frame that was begun. After a failure no `presented` follows. */
bool output_commit(struct output *output, struct error *error);
/* Lets the frame in flight complete as soon as it can, where only our own pacing holds it up. */
void output_hurry(struct output *output);

/* Copies the last committed frame to `to`, which has its size and `shown_format`. Slow. */
bool output_read(struct output *output, const struct scanstage_buffer *to, struct error *error);

#endif
