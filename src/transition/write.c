#include "transition/types.h"

static const struct {
	void (*paint)(struct blitter *blitter);
	/* Reaches the cover by fading, so an indexed picture ends with its own indices. */
	bool fades;
} types[] = {
	[SCANSTAGE_TRANSITION_FADE] = { paint_crossfade, true },
	[SCANSTAGE_TRANSITION_IRIS] = { paint_iris, false },
	[SCANSTAGE_TRANSITION_WIPE] = { paint_wipe, false },
	[SCANSTAGE_TRANSITION_CROSSFADE] = { paint_crossfade, true },
	[SCANSTAGE_TRANSITION_PUSH] = { paint_push, false },
	[SCANSTAGE_TRANSITION_MOSAIC] = { paint_mosaic, true },
	[SCANSTAGE_TRANSITION_MELT] = { paint_melt, false },
	[SCANSTAGE_TRANSITION_FIZZLE] = { paint_fizzle, false },
	[SCANSTAGE_TRANSITION_BLINDS] = { paint_blinds, false },
	[SCANSTAGE_TRANSITION_MASK] = { paint_mask, false },
};

static bool is_well_formed(const struct scanstage_buffer *buffer)
{
	if (!buffer || !buffer->pixels || (unsigned)buffer->format > SCANSTAGE_FORMAT_GREY8)
		return false;
	if (buffer->format == SCANSTAGE_FORMAT_INDEXED8 && !buffer->palette)
		return false;
	return (unsigned)buffer->width <= TRANSITION_LONGEST_SIDE &&
	       (unsigned)buffer->height <= TRANSITION_LONGEST_SIDE &&
	       buffer->stride >= (size_t)buffer->width * pixel_size(buffer->format);
}

static bool is_source_for(const struct scanstage_buffer *to, const struct scanstage_buffer *from)
{
	if (!is_well_formed(from) || to->width != from->width || to->height != from->height)
		return false;
	if (from->format == SCANSTAGE_FORMAT_INDEXED8 &&
	    (from->palette->count < 1 || from->palette->count > 256))
		return false;
	return to->pixels != from->pixels ||
	       (to->format == from->format && to->stride == from->stride);
}

static bool can_write(const struct scanstage_transition *transition,
                      const struct scanstage_buffer *to)
{
	if ((unsigned)transition->type >= LENGTH(types) || !is_well_formed(to))
		return false;
	return transition->type != SCANSTAGE_TRANSITION_MASK ||
	       (transition->mask.format == SCANSTAGE_FORMAT_GREY8 &&
	        is_source_for(to, &transition->mask));
}

/* A picture that is NULL stands for the cover. */
static void paint(const struct scanstage_transition *transition, const struct scanstage_buffer *to,
                  const struct scanstage_buffer *old_picture,
                  const struct scanstage_buffer *new_picture)
{
	if (to->width == 0 || to->height == 0)
		return;
	struct blitter blitter;
	blitter_init(&blitter, transition, to, old_picture, new_picture);
	if (scanstage_transition_is_active(transition) || types[transition->type].fades)
		types[transition->type].paint(&blitter);
	else
		paint_layer(&blitter, LAYER_NEW);
}

bool scanstage_transition_write(const struct scanstage_transition *transition,
                                const struct scanstage_buffer *to,
                                const struct scanstage_buffer *from)
{
	if (!can_write(transition, to) || !is_source_for(to, from))
		return false;
	bool hides = transition->direction == SCANSTAGE_OUT;
	paint(transition, to, hides ? from : NULL, hides ? NULL : from);
	return true;
}

bool scanstage_transition_write_between(const struct scanstage_transition *transition,
                                        const struct scanstage_buffer *to,
                                        const struct scanstage_buffer *old_picture,
                                        const struct scanstage_buffer *new_picture)
{
	if (!can_write(transition, to) || !is_source_for(to, old_picture) ||
	    !is_source_for(to, new_picture) || old_picture->format != new_picture->format)
		return false;
	bool in_place = to->pixels == old_picture->pixels;
	if (to->pixels == new_picture->pixels ||
	    (in_place && types[transition->type].paint != paint_crossfade))
		return false;

	/* At the end the new picture shows alone, and so with its own palette. */
	unsigned position = transition_position(transition);
	if (position == TRANSITION_WHOLE)
		pixel_convert(to, new_picture);
	else if (position == 0 && !in_place)
		pixel_convert(to, old_picture);
	else
		paint(transition, to, old_picture, new_picture);
	return true;
}

void scanstage_transition_apply(const struct scanstage_transition *transition,
                                const struct scanstage_buffer *buffer)
{
	if (scanstage_transition_is_active(transition))
		scanstage_transition_write(transition, buffer, buffer);
}
