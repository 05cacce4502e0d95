#ifndef OUTPUT_DIRECT_H
#define OUTPUT_DIRECT_H

#include "output/state.h"

struct output;

/* One on the screen, one on its way there, and one that is made ready meanwhile. */
#define MAX_OUTPUT_BUFFERS 3

/* Direct scanout: the plane shows a client's or a decoder's picture, and GL has no part in it. */
struct direct_scanout {
	struct output_buffer buffers[MAX_OUTPUT_BUFFERS];
	const struct output_buffer *begun; /* and not yet committed; or NULL */
	uint64_t asked, passed, refused;   /* hashes of all that a test commit decides, or 0 */
	int failures;                      /* of commits in a row, whose tests had passed */

	/* Set by the output's user. Draws what such a state shows into a buffer of the mode's size.
	 */
	bool (*draw)(void *data, const struct output_state *state, struct output_buffer *to,
	             struct error *error);
	void *data;
};

/*
 * In place of output_begin, for a state whose `box`, `source` and `is_smooth` are set. The picture
 * is opaque and upright. Returns false if the card does not take it.
 */
bool output_begin_direct(struct output *output, struct pixel_buffer *picture,
                         struct output_state *state);
/* Gives back the pictures that the plane is done with. */
void output_trim_direct(struct output *output);

#endif
