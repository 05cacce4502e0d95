#ifndef OUTPUT_IMPL_H
#define OUTPUT_IMPL_H

#include "output/output.h"

/* What a kind of output provides. The contracts are those of output.h. */
struct output_impl {
	void (*destroy)(struct output *output);
	void (*make_current)(struct output *output);
	/* These four are called with the context current. */
	unsigned (*begin_draw)(struct output *output);
	bool (*begin_write)(struct output *output, struct scanstage_buffer *buffer,
	                    struct error *error);
	bool (*commit)(struct output *output, struct error *error);
	bool (*read)(struct output *output, const struct scanstage_buffer *to, struct error *error);
	void (*hurry)(struct output *output);
	void (*reset)(struct output *output);
	/* These three are NULL where there is no monitor to think of. */
	enum output_status (*check)(struct output *output, struct error *error);
	bool (*switch_off)(struct output *output, struct error *error);
	void (*keep_lit)(struct output *output);
};

/* Sets up what all kinds share, once the size and the format are known. */
void output_finish_creating(struct output *output, const struct output_settings *settings);

/* As the kernel spells it. */
const char *output_format_name(const struct output *output);

#endif
