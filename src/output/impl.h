#ifndef OUTPUT_IMPL_H
#define OUTPUT_IMPL_H

#include "output/output.h"

/* What an output with a monitor adds. The contracts are those of output.h. */
struct output_impl {
	void (*retire)(struct output *output); /* puts the screen back; may be called twice */
	void (*destroy)(struct output *output);
	bool (*test)(struct output *output, const struct output_state *state);
	/* Whether the plane knows its format, and can be told how to read its colours. */
	bool (*lists)(struct output *output, const struct pixel_buffer *picture);
	bool (*load)(struct output *output, struct output_buffer *buffer,
	             struct pixel_buffer *picture);
	/* It tells the pacer once the flip is done. */
	bool (*commit)(struct output *output, const struct output_state *state,
	               struct error *error);
	void (*reset)(struct output *output);
	enum output_status (*check)(struct output *output, struct error *error);
	bool (*switch_off)(struct output *output, struct error *error);
	void (*keep_lit)(struct output *output);
};

/* Sets up what all kinds share. `refresh` is in Hz. */
void output_init(struct output *output, sd_event *loop, double refresh);

/* Any buffer of the pool that is free, made that size. NULL if there is no memory for it. */
struct output_buffer *output_take_buffer(struct output *output, int width, int height,
                                         struct error *error);
/* Frees the pool, of which nothing may be on the screen: that would go blank. */
void output_empty_pool(struct output *output);
/* Gives back the pictures that the plane is done with. */
void output_trim_direct(struct output *output);

/* As the kernel spells it. */
const char *output_format_name(const struct output *output);

#endif
