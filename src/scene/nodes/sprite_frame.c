#include "scene/nodes/sprite_frame.h"

#include <string.h>

#include "base/suggest.h"

static bool has_grid(const struct sprite *sprite)
{
	return !isnan(sprite->grid[0]);
}

static int count_cells(const struct sprite *sprite, int axis)
{
	const struct image *image = sprite_picture(sprite);
	int room = (axis ? image->height : image->width) - sprite->margin + sprite->spacing;
	return MAX(0, (int)(room / (sprite->grid[axis] + sprite->spacing)));
}

int sprite_count_frames(const struct sprite *sprite)
{
	if (sprite_sheet(sprite))
		return sprite_sheet(sprite)->frame_count;
	if (has_grid(sprite))
		return (int)fmin((double)count_cells(sprite, 0) * count_cells(sprite, 1),
		                 MAX_COORDINATE);
	return MAX(1, (int)sprite_picture(sprite)->frames.count);
}

/* A shell has only texts, so digits that name no frame are an index. Returns -1 for none. */
static int index_of(const struct sprite *sprite, const struct numbers_or_name *frame)
{
	const char *name = frame->name;
	if (!name)
		return frame_is_area(frame)    ? -1
		       : frame_is_unset(frame) ? 0
		                               : (int)frame->numbers[0];
	int index = sprite_sheet(sprite) ? sheet_find_frame(sprite_sheet(sprite), name) : -1;
	size_t digits = strspn(name, "0123456789");
	if (index < 0 && digits > 0 && digits < 10 && !name[digits])
		return (int)strtol(name, NULL, 10);
	return index;
}

static bool refuse_name(const struct sprite *sprite, const char *name, struct error *error)
{
	const struct sheet *sheet = sprite_sheet(sprite);
	if (!sheet)
		return error_set(error, "no frame \"%s\": only an \"atlas\" gives frames names",
		                 name);
	struct suggestion suggestion = { .typed = name };
	size_t length = strlen(name);
	for (int i = 0; i < sheet->frame_count + sheet->slice_count; i++) {
		const char *known = sheet->frames[i].name;
		if (strncmp(known, name, length) == 0 && known[length] == '.') {
			suggestion.best = known; /* its extension was left out */
			break;
		}
		suggestion_offer(&suggestion, known);
	}
	error_format(error, "no frame \"%s\" in %s", name, sprite_path(sprite));
	suggestion_append(&suggestion, error);
	return false;
}

bool sprite_check_frame(const struct sprite *sprite, const struct numbers_or_name *frame,
                        struct error *error)
{
	const struct image *image = sprite_picture(sprite);
	if (frame_is_area(frame)) {
		struct rect area = rect_from_numbers(frame->numbers);
		return (area.x + area.width <= image->width &&
		        area.y + area.height <= image->height) ||
		       error_set(error,
		                 "\"frame\" [%g,%g,%g,%g] reaches outside %s, which is %dx%d",
		                 area.x, area.y, area.width, area.height, sprite_path(sprite),
		                 image->width, image->height);
	}
	int index = index_of(sprite, frame), count = sprite_count_frames(sprite);
	if (index < 0)
		return refuse_name(sprite, frame->name, error);
	if (frame->name && sprite_sheet(sprite) &&
	    sheet_find_frame(sprite_sheet(sprite), frame->name) >= 0)
		return true; /* which may be a slice, beyond the count */
	if (count == 0)
		return error_set(error, "no cell of the \"grid\" fits in %s, which is %dx%d",
		                 sprite_path(sprite), image->width, image->height);
	return index < count ||
	       error_set(error, "no frame %d in %s, which has 0 to %d%s", index,
	                 sprite_path(sprite), count - 1,
	                 count == 1 && !has_grid(sprite) ? "; give a \"grid\"" : "");
}

static struct rect cell_at(const struct sprite *sprite, int index)
{
	div_t place = div(index, count_cells(sprite, 0));
	return (struct rect){ sprite->margin + place.rem * (sprite->grid[0] + sprite->spacing),
		              sprite->margin + place.quot * (sprite->grid[1] + sprite->spacing),
		              sprite->grid[0], sprite->grid[1] };
}

struct sprite_frame sprite_get_frame(const struct sprite *sprite,
                                     const struct numbers_or_name *frame)
{
	struct image *image = sprite_picture(sprite);
	struct sprite_frame shown = { image,
		                      { 0, 0, image->width, image->height },
		                      index_of(sprite, frame) };
	if (shown.index < 0)
		shown.source = rect_from_numbers(frame->numbers);
	else if (sprite->atlas.content)
		shown.image = sheet_art_frame((struct sheet_art *)sprite->atlas.content,
		                              shown.index, &shown.source);
	else if (has_grid(sprite))
		shown.source = cell_at(sprite, shown.index);
	else if (image_is_animated(image))
		shown.image = image->frames.items[shown.index].image;
	return shown;
}

int sprite_picture_frame(const struct sprite *sprite, const struct numbers_or_name *frame)
{
	return sprite_sheet(sprite) || has_grid(sprite) ? 0 : MAX(index_of(sprite, frame), 0);
}

int64_t sprite_frame_duration(const struct sprite *sprite, const struct numbers_or_name *frame)
{
	const struct image *image = sprite_picture(sprite);
	int index = index_of(sprite, frame);
	if (index >= 0 && sprite_sheet(sprite))
		return sprite_sheet(sprite)->frames[index].duration;
	if (index < 0 || has_grid(sprite) || !image_is_animated(image))
		return 0;
	return image->frames.items[index].end - (index ? image->frames.items[index - 1].end : 0);
}
