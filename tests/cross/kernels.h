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
	uint32_t color;
	enum scanstage_side side;
	int cell_x, cell_y, cell_width, cell_height;
	int size;
	const struct scanstage_buffer *mask;
	int softness; /* 0 to 256 */
};

/* The library's state for that frame. */
struct scanstage_transition frame_transition(const struct frame *frame);

/*
 * The same frame worked out one pixel at a time. A picture that is NULL is the cover colour. `to`
 * is another buffer in the pictures' format.
 */
void oracle_write(const struct frame *frame, const struct scanstage_buffer *to,
                  const struct scanstage_buffer *old_picture,
                  const struct scanstage_buffer *new_picture);

/* Each test runs on the current CPU tier, and says on standard error what it found wrong. */
bool test_vectors(void);
bool test_every_blend_value(void);
bool test_between_guards(enum scanstage_transition_type type);

#endif
