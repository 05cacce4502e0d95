#ifndef FRAME_COMPOSITION_H
#define FRAME_COMPOSITION_H

#include "frame/look.h"
#include "frame/still.h"
#include "scene/emit/stage.h"

/* A picture of the whole screen, or with neither, nothing. */
struct mix_side {
	const struct stage *stage; /* for which stack_lone_picture holds */
	struct still *still;
};

/* A moment of a transition: one picture over another, or over a colour. */
struct mix {
	struct color cover;
	struct mix_side under, over;
	double opacity; /* of `over` */
	struct palette *palette;
	const struct stage *bottom; /* whose look it has, if its stills are bare; may be NULL */
	bool has_bare_stills;
	size_t lifted; /* so many of the top pushes take no part in it, and lie over it */
};

/* All that goes into one frame. It borrows everything. */
struct composition {
	const struct stack *stack;
	const struct mix *mix; /* stands in for the stages beneath the overlays; may be NULL */
	bool is_bare; /* on the look's grid, but before its effects and the rounding of colours */
	/* The compositor's to set. Both are NULL without the setting `effects`. */
	const struct look *look;
	const struct stage *effects;
};

/* The one stage that is seen beneath the overlays, if it can be a side of a mix. Else NULL. */
struct stage *stack_lone_picture(const struct stack *stack);

/*
 * Fills the list, and the `outlooks` of the places that it draws. Returns the stage whose canvas
 * the list has, or NULL if it is all on the screen, which it may be unless it `needs_canvas`.
 */
const struct stage *composition_emit(const struct composition *composition,
                                     const struct screen_shape *shape, bool needs_canvas,
                                     struct draw_list *list,
                                     struct outlook outlooks[static STACK_PLACES]);

#endif
