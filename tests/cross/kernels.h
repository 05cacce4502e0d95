#ifndef TESTS_KERNELS_H
#define TESTS_KERNELS_H

#include <scanstage/transition.h>

/* One frame of a transition, in the terms of its definition. */
struct frame {
	enum scanstage_transition_type type;
	enum scanstage_direction direction;
	int position; /* 0 to 256 */
	int center_x, center_y;
	enum scanstage_wipe wipe;
};

/* The library's state for that frame. */
struct scanstage_transition frame_transition(const struct frame *frame);

/* The same frame worked out in place, one pixel at a time, with none of the library's kernels. */
void oracle_apply(const struct frame *frame, const struct scanstage_buffer *buffer);

/* Each test runs on the current CPU tier, and says on standard error what it found wrong. */
bool test_vectors(void);
bool test_every_fade_value(void);
bool test_fades_between_guards(void);
bool test_irises_between_guards(void);
bool test_wipes_between_guards(void);

#endif
