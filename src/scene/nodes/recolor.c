#include "scene/nodes/recolor.h"

#include <string.h>

#include "base/clock.h"
#include "draw/palette_row.h"
#include "draw/picture.h"
#include "scene/nodes/sequence.h"
#include "scene/nodes/sprite_frame.h"

const struct property cycle_fields[] = {
	{ FIELD(struct cycle, from), INTEGER(0, MAX_PALETTE_COLORS - 1), .flags = PROPERTY_REQUIRED,
	  .help = "The first entry of the range" },
	{ FIELD(struct cycle, to), INTEGER(0, MAX_PALETTE_COLORS - 1), .flags = PROPERTY_REQUIRED,
	  .help = "Its last entry" },
	{ FIELD(struct cycle, ms), NUMBER(1, MAX_MS), .initial = { 100 },
	  .help = "The time from one step to the next" },
	{ FIELD(struct cycle, reverse), .type = PROPERTY_BOOLEAN,
	  .help = "Colours move to lower entries, and not to higher ones" },
	{ 0 },
};

static const struct cycle *cycle_at(const struct sprite *sprite, size_t index)
{
	return (const struct cycle *)sprite->cycle->items + index;
}

/* While a file is still loading, any entry may turn out to be there. */
static int count_entries(const struct sprite *sprite)
{
	const struct image *image = sprite_picture(sprite);
	const struct palette *swap = palette_from_resource(sprite->palette.content);
	if (!image || !image->palette || (sprite->palette.path && !swap))
		return MAX_PALETTE_COLORS;
	return MAX(image->palette->count, swap ? swap->count : 0);
}

static bool check_cycle(const struct sprite *sprite, size_t index, struct error *error)
{
	const struct cycle *cycle = cycle_at(sprite, index);
	if (cycle->from >= cycle->to)
		return error_set(error,
		                 "\"from\" must be below \"to\"; \"reverse\" turns it round");
	if (cycle->to >= count_entries(sprite))
		return error_set(error, "\"to\" is %d, but the palette's last entry is %d",
		                 cycle->to, count_entries(sprite) - 1);
	for (size_t i = 0; i < index; i++)
		if (cycle->from <= cycle_at(sprite, i)->to &&
		    cycle_at(sprite, i)->from <= cycle->to)
			return error_set(error, "the range overlaps cycle[%zu]", i);
	return true;
}

static bool check_frame_size(const struct sprite *sprite, const struct numbers_or_name *frame,
                             const char *property, struct error *error)
{
	struct rect source = sprite_get_frame(sprite, frame).source;
	return (source.width <= MAX_INDEXED_WIDTH && source.height <= MAX_INDEXED_HEIGHT) ||
	       error_set(error, "\"%s\" needs a frame of at most %dx%d, and the one in %s is %gx%g",
	                 property, MAX_INDEXED_WIDTH, MAX_INDEXED_HEIGHT, sprite_path(sprite),
	                 source.width, source.height);
}

static bool check_frame_sizes(const struct sprite *sprite, const char *property,
                              struct error *error)
{
	struct sequence sequence;
	if (!sequence_init(&sequence, sprite))
		return check_frame_size(sprite, &sprite->frame, property, error);
	for (int i = 0; i < sequence.count; i++) {
		struct numbers_or_name frame = sequence_frame(&sequence, i);
		if (!check_frame_size(sprite, &frame, property, error))
			return false;
	}
	return true;
}

bool recolor_check_picture(const struct sprite *sprite, struct error *error)
{
	const struct image *image = sprite_picture(sprite);
	const char *property = records_count(sprite->cycle) ? "cycle" : "palette";
	if (image && !image->palette)
		return error_set(error,
		                 "\"%s\" needs an indexed picture, and %s is not one; save it as a "
		                 "PNG in indexed colour mode",
		                 property, sprite_path(sprite));
	if (image && !image->indices)
		return error_set(error,
		                 "\"%s\" needs every pixel of %s, which was shrunk; set \"image\" "
		                 "again with it",
		                 property, sprite_path(sprite));
	return !image ||
	       (image->width <= MAX_INDEXED_WIDTH && image->height <= MAX_INDEXED_HEIGHT) ||
	       check_frame_sizes(sprite, property, error);
}

bool recolor_check_cycles(const struct sprite *sprite, struct error *error)
{
	for (size_t i = 0; i < records_count(sprite->cycle); i++)
		if (!check_cycle(sprite, i, error))
			return error_prefix(error, "cycle[%zu]", i);
	return true;
}

struct shader *recolor_shader(enum recolor_step step)
{
	static struct shader shaders[RECOLOR_STEPS] = {
		[RECOLOR_PALETTE] = { .file = "cycle.glsl", .passes = 1 },
		[RECOLOR_PICTURE] = { .file = "recolor.glsl", .passes = 1 },
	};
	if (!shaders[step].serial)
		shader_init(&shaders[step]);
	return &shaders[step];
}

/* Each entry shows the one this much further round. */
static int shift_at(const struct cycle *cycle, int64_t time, int64_t *next_step)
{
	int64_t period = llround(cycle->ms * NS_PER_MS), steps = time / period;
	int length = cycle->to - cycle->from + 1, turned = (int)(steps % length);
	note_step(next_step, (steps + 1) * period);
	return cycle->reverse ? turned : (length - turned) % length;
}

void recolor_cycle(const struct sprite *sprite, struct color colors[MAX_PALETTE_COLORS],
                   struct moment *moment)
{
	struct color before[MAX_PALETTE_COLORS];
	memcpy(before, colors, sizeof(before));
	for (size_t i = 0; i < records_count(sprite->cycle); i++) {
		const struct cycle *cycle = cycle_at(sprite, i);
		int length = cycle->to - cycle->from + 1;
		int shift = shift_at(cycle, moment->time, &moment->next_step);
		for (int at = cycle->from; at <= cycle->to; at++) {
			colors[at] = before[cycle->from + (at - cycle->from + shift) % length];
			colors[at].a = before[at].a;
		}
	}
}

static void add_cycles(struct draw_list *list, const struct sprite *sprite, int64_t time)
{
	struct draw_uniform firsts = { .name = "firsts", .count = MAX_CYCLES },
			    ends = { .name = "ends", .count = MAX_CYCLES },
			    shifts = { .name = "shifts", .count = MAX_CYCLES };
	for (size_t i = 0; i < records_count(sprite->cycle); i++) {
		const struct cycle *cycle = cycle_at(sprite, i);
		firsts.numbers[i] = (float)cycle->from;
		ends.numbers[i] = (float)(cycle->to + 1);
		shifts.numbers[i] = (float)shift_at(cycle, time, &list->next_step);
	}
	*array_push(&list->uniforms) = firsts;
	*array_push(&list->uniforms) = ends;
	*array_push(&list->uniforms) = shifts;
}

/* Cycling is worked out once for each entry, and not for each pixel. */
static struct paint add_palette(struct draw_list *list, const struct sprite *sprite,
                                const struct image *image, int64_t time)
{
	struct paint row = {
		.fill = FILL_IMAGE,
		.color = COLOR_WHITE,
		.image = palette_row_get(image->palette,
		                         palette_from_resource(sprite->palette.content)),
		.source = { 0, 0, MAX_PALETTE_COLORS, 1 },
	};
	if (!records_count(sprite->cycle))
		return row;
	struct draw_pass pass = {
		.shader = recolor_shader(RECOLOR_PALETTE),
		.source = row,
		.input = row,
		.width = MAX_PALETTE_COLORS,
		.height = 1,
		.resolution = 1,
		.first_uniform = list->uniforms.count,
	};
	add_cycles(list, sprite, time);
	pass.uniform_count = list->uniforms.count - pass.first_uniform;
	row.fill = FILL_PICTURE;
	row.index = draw_list_add_result(list, draw_list_add_pass(list, &pass));
	return row;
}

struct draw_pass recolor_set_up(struct draw_list *list, const struct sprite *sprite, int64_t time,
                                struct paint *picture)
{
	const struct image *image = picture->image;
	struct rect source = picture->source;
	picture->image = image->indices;
	picture->source = (struct rect){ round(source.x) / INDICES_PER_PIXEL, round(source.y),
		                         fmax(round(source.width), 1) / INDICES_PER_PIXEL,
		                         fmax(round(source.height), 1) };
	return (struct draw_pass){ .shader = recolor_shader(RECOLOR_PICTURE),
		                   .input = add_palette(list, sprite, image, time) };
}
