#ifndef RENDER_LOOKS_LAST_PASS_H
#define RENDER_LOOKS_LAST_PASS_H

#include "draw/list.h"
#include "render/program.h"
#include "render/texture.h"

/* The bits of a variant of present.frag, which says what each means. */
enum present_variant {
	PRESENT_ROUND = 1 << 0,
	PRESENT_DITHER = 1 << 1,
	PRESENT_PACKED = 1 << 2,
	PRESENT_BLEND = 1 << 3,
	PRESENT_CRT = 1 << 4,
	PRESENT_CURVED = 1 << 5,
	PRESENT_DOTS = 1 << 6,
	PRESENT_PLASMA = 1 << 7,
	PRESENT_HALO = 1 << 8,
	PRESENT_VARIANTS = (PRESENT_HALO | PRESENT_PLASMA) + 1,

	PRESENT_LOOKS = PRESENT_CRT | PRESENT_DOTS | PRESENT_HALO,
};

struct lamp {
	struct texture texture;
	uint64_t shape; /* a hash of what it was drawn from */
};

/* The built-in output effects, which cost no pass of their own, since they run in the last. */

/* The bit of the effect that `shader` is, or 0 if it is not one of these. */
unsigned last_pass_kind(const struct shader *shader);
/* What the list's output effect makes of a variant that has none. */
unsigned last_pass_variant(const struct draw_list *list, unsigned plain);
/* Whether an effect can make this variant. */
bool last_pass_is_possible(unsigned variant);
/* The function that a variant calls. */
const char *last_pass_code(unsigned variant);
/* Whether dots of this size can be told apart, and so have a halo. */
bool last_pass_shows_dots(struct vec2 scale);
/* Draws one dot of the list's `dot_matrix`, if that has changed. Uses the active texture unit. */
void last_pass_update_lamp(struct lamp *lamp, const struct draw_list *list, struct vec2 scale);
/* Gives the program in use the parameters of the list's output effect. */
void last_pass_set_up(const struct program *program, const struct draw_list *list,
                      struct vec2 scale);

#endif
