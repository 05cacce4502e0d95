#ifndef FRAME_STILL_H
#define FRAME_STILL_H

#include "draw/list.h"
#include "output/state.h"

/* A packed picture in cached pages of its own, and the place on the screen that it stands for. */
struct still {
	struct scanstage_buffer buffer;
	struct box box;
	struct scanstage_palette palette; /* the buffer's, if that is indexed */
	ARRAY(struct image *) pieces;     /* that show it to a GPU, once it has been emitted */
	resource_array awaited;           /* keeps the frames coming that it was taken without */
};

struct still *still_create(struct scanout scanout, enum scanstage_format format);
void still_destroy(struct still *still);

static inline struct scanout still_scanout(const struct still *still)
{
	return (struct scanout){ still->buffer.width, still->buffer.height, still->box };
}

/* Sees to it that there is a still of that shape. It keeps one that has it, to write anew. */
struct still *still_reserve(struct still **still, struct scanout scanout,
                            enum scanstage_format format);
/* Makes `to` show what `from` does, with black around it. Its box includes that of `from`. */
void still_copy(struct still *to, const struct still *from);

/* Keeps the frames of animations that the list holds, if it is unfinished, and else none. */
void still_await(struct still *still, const struct draw_list *list);

/* Adds it to the list's screen views. Unless `is_lowest`, so is the black around it. */
void still_emit(struct still *still, struct draw_list *list, struct box screen,
                const struct affine *placement, double opacity, bool is_lowest);

/* The colour of the top left pixel, as 0xRRGGBB. */
uint32_t still_first_color(const struct still *still);

/*
 * Leaves an indexed still looking the same, but gives the entries that it has no use for to as many
 * of `colors` as fit. Does nothing in other formats.
 */
void still_admit_colors(struct still *still, const struct scanstage_palette *colors);

#endif
