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
};

struct output *headless_output_create(sd_event *loop, const struct output_settings *settings,
                                      struct error *error);
/* Takes the first connector, on any card, that suits `settings` and works. */
struct output *kms_output_find(sd_event *loop, const struct output_settings *settings,
                               struct error *error);

/* As the kernel spells it. */
const char *output_format_name(const struct output *output);

#endif
