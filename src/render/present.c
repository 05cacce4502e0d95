#include "render/present.h"

#include <stdio.h>

#include "base/log.h"
#include "draw/hash.h"
#include "draw/picture.h"
#include "pixel/format.h"
#include "render/dither.h"

#define HALO_REACH 3 /* in pixels of the canvas */

/* The batch has the first two, but needs the second only for effects, which have the third. */
enum {
	HALO_UNIT = 1,
	TABLE_UNIT = 3,
	THRESHOLDS_UNIT,
	LAMP_UNIT,
};

/* One run of present.frag. */
struct present_pass {
	unsigned variant;
	struct texture *from;
	struct affine placement;
	GLuint framebuffer;
	int width, height; /* of the target, in pixels */
	struct region region;
};

static const struct program *get_program(struct presenter *presenter, unsigned variant,
                                         struct error *error)
{
	static const char *const formats[] = {
		[SCANSTAGE_FORMAT_RGB565] = "RGB565",
		[SCANSTAGE_FORMAT_RGB332] = "RGB332",
		[SCANSTAGE_FORMAT_XRGB8888] = "XRGB8888",
		[SCANSTAGE_FORMAT_INDEXED8] = "INDEXED8",
	};
	struct program *program = &presenter->programs[variant];
	if (program->id)
		return program;

	char defines[256];
	snprintf(
		defines, sizeof(defines),
		"#define FORMAT_%s\n#define SCANOUT_BITS %zu\n#define ROUND %u\n#define DITHER %u\n"
		"#define PACKED %u\n#define BLEND %u\n#define LOOK %u\n#define CURVED %u\n"
		"#define DOTS %u\n#define PLASMA %u\n#define HALO %u\n",
		formats[presenter->format], 8 * pixel_size(presenter->scanout_format),
		variant & PRESENT_ROUND, variant & PRESENT_DITHER, variant & PRESENT_PACKED,
		variant & PRESENT_BLEND, variant & PRESENT_LOOKS, variant & PRESENT_CURVED,
		variant & PRESENT_DOTS, variant & PRESENT_PLASMA, variant & PRESENT_HALO);
	const char *parts[] = { defines, shader_file_text("present.frag"), last_pass_code(variant),
		                NULL };
	if (!program_init_from(program, "quad.vert", parts, error)) {
		error_add_context(error, "the driver refuses the shader present.frag");
		return NULL;
	}
	glUseProgram(program->id);
	glUniform1i(program_uniform(program, "halo"), HALO_UNIT);
	glUniform1i(program_uniform(program, "lamp"), LAMP_UNIT);
	glUniform1i(program_uniform(program, "table"), TABLE_UNIT);
	glUniform1i(program_uniform(program, "thresholds"), THRESHOLDS_UNIT);
	return program;
}

static unsigned copy_variant(const struct presenter *presenter)
{
	return format_is_packed(presenter->scanout_format) ? PRESENT_PACKED : 0;
}

static unsigned rounding_variant(const struct presenter *presenter)
{
	if (presenter->format == SCANSTAGE_FORMAT_XRGB8888)
		return 0;
	return PRESENT_ROUND | (presenter->dithers ? PRESENT_DITHER : 0);
}

bool presenter_init(struct presenter *presenter, struct filter *filter,
                    enum scanstage_format format, enum scanstage_format scanout_format,
                    struct error *error)
{
	*presenter = (struct presenter){ .batch = filter->precompiler->batch,
		                         .filter = filter,
		                         .format = format,
		                         .scanout_format = scanout_format };
	dither_init_thresholds(&presenter->thresholds);
	texture_upload(&presenter->lamp.texture, (struct texels){ GL_ALPHA, 1, 1, "\xff" });
	if (format == SCANSTAGE_FORMAT_INDEXED8) {
		presenter->tables = table_cache_create();
		presenter->table = table_cache_get(presenter->tables, NULL);
	} else if (format != SCANSTAGE_FORMAT_XRGB8888) {
		dither_init_levels(&presenter->levels, format, format_is_packed(scanout_format));
	}
	return get_program(presenter, rounding_variant(presenter) | copy_variant(presenter), error);
}

void presenter_finish(struct presenter *presenter)
{
	for (size_t i = 0; i < LENGTH(presenter->programs); i++)
		program_finish(&presenter->programs[i]);
	texture_finish(&presenter->thresholds);
	texture_finish(&presenter->levels);
	texture_finish(&presenter->rounded);
	texture_finish(&presenter->lamp.texture);
	table_cache_destroy(presenter->tables);
}

static uint64_t hash_effect(const struct draw_list *list)
{
	const struct draw_pass *pass = &list->output_effect;
	return draw_pass_hash_uniforms(HASH(pass->shader->serial, pass->time), list, pass);
}

void presenter_choose(struct presenter *presenter, const struct draw_list *list)
{
	presenter->list = list->output_effect.shader ? list : NULL;
	presenter->effect = presenter->list ? hash_effect(list) : 0;
	presenter->dithers = list->dither && presenter->format != SCANSTAGE_FORMAT_XRGB8888;
	presenter->colors = presenter->dithers;
	if (presenter->tables) {
		presenter->table = table_cache_get(presenter->tables, list->palette);
		presenter->colors = HASH(presenter->colors, presenter->table->palette);
	}
}

uint64_t presenter_look(const struct presenter *presenter, const struct affine *placement)
{
	return HASH(HASH(presenter->colors, presenter->effect), *placement);
}

static struct vec2 scale_of(const struct affine *placement)
{
	return (struct vec2){ vec3_length(placement->x), vec3_length(placement->y) };
}

/* The variant that does it all in one pass. */
static unsigned choose_variant(const struct presenter *presenter, const struct affine *placement)
{
	struct vec2 scale = scale_of(placement);
	unsigned variant = rounding_variant(presenter) | copy_variant(presenter);
	if (scale.x != floor(scale.x) || scale.y != floor(scale.y))
		variant |= PRESENT_BLEND;
	return presenter->list ? last_pass_variant(presenter->list, variant) : variant;
}

static bool has_filter(const struct presenter *presenter)
{
	return presenter->list && filter_takes(presenter->list->output_effect.shader);
}

/* At a whole scale, colours are rounded once for each pixel of the canvas, and then copied. */
static bool rounds_first(const struct presenter *presenter, const struct affine *placement)
{
	struct vec2 scale = scale_of(placement);
	unsigned variant = choose_variant(presenter, placement);
	return !presenter->list && (variant & (PRESENT_ROUND | PRESENT_BLEND)) == PRESENT_ROUND &&
	       scale.x * scale.y > 1;
}

int presenter_count_passes(const struct presenter *presenter, const struct draw_list *list,
                           const struct affine *placement, const struct output_buffer *buffer)
{
	if (!presenter->list && choose_variant(presenter, placement) == 0 &&
	    buffer->format == presenter->format && buffer->width == list->width &&
	    buffer->height == list->height && placement->x.x == 1 && placement->y.y == 1 &&
	    placement->origin.x == 0 && placement->origin.y == 0)
		return 0;
	return rounds_first(presenter, placement) ? 2 : 1;
}

bool presenter_takes_frame(const struct presenter *presenter, const struct draw_list *list,
                           const struct affine *placement)
{
	struct vec2 scale = scale_of(placement);
	bool can_round = presenter->format == SCANSTAGE_FORMAT_RGB565 ||
	                 (presenter->format == SCANSTAGE_FORMAT_XRGB8888 &&
	                  presenter->scanout_format == presenter->format);
	const struct draw_view *view = draw_list_lone_frame(list);
	return can_round && scale.x == 1 && scale.y == 1 && view &&
	       pixel_buffer_is_yuv(draw_view_quad(list, view, 0)->paint.image->buffer);
}

struct region presenter_damage(const struct presenter *presenter, const struct damage *damage,
                               uint64_t version, const struct affine *placement,
                               const struct output_buffer *buffer)
{
	unsigned variant = choose_variant(presenter, placement);
	struct box all = { 0, 0, buffer->width, buffer->height };
	struct region changed = damage_since(damage, version), shown = { 0 };
	int margin = variant & PRESENT_DOTS ? HALO_REACH : variant & PRESENT_BLEND ? 1 : 0;
	if (variant & PRESENT_CURVED || (has_filter(presenter) && changed.count) ||
	    region_area(&changed) == damage->width * damage->height)
		return REGION_OF(all);
	for (int i = 0; i < changed.count; i++) {
		struct rect reach = rect_grow(rect_from_box(changed.boxes[i]), margin);
		struct box box = box_from_rect(rect_round_out(affine_bounds(placement, reach)));
		region_add(&shown, box_intersect(box, all));
	}
	return shown;
}

/* How many of `axis` it takes to reach `offset`. The canvas's axes are at right angles. */
static double along(struct vec3 axis, struct vec2 offset)
{
	return (axis.x * offset.x + axis.y * offset.y) / (axis.x * axis.x + axis.y * axis.y);
}

static struct vec2 unplace(const struct affine *placement, struct vec2 offset)
{
	return (struct vec2){ along(placement->x, offset), along(placement->y, offset) };
}

static void set_uniforms(const struct presenter *presenter, const struct present_pass *pass,
                         const struct program *program)
{
	const struct affine *placement = &pass->placement;
	struct vec2 scale = scale_of(placement), size = { pass->from->width, pass->from->height };
	struct vec2 across = unplace(placement, (struct vec2){ 1, 0 });
	struct vec2 down = unplace(placement, (struct vec2){ 0, 1 });
	program_set_pair(program, "origin", placement->origin.x - 0.5, placement->origin.y - 0.5);
	program_set_pair(program, "across", across.x, across.y);
	program_set_pair(program, "down", down.x, down.y);
	program_set_pair(program, "size", size.x, size.y);
	program_set_pair(program, "texel", 1 / size.x, 1 / size.y);
	program_set_pair(program, "scale", scale.x, scale.y);
	program_set_pair(program, "sharpness", MAX(scale.x, 1), MAX(scale.y, 1));
	/* A dither's cells are the canvas's pixels, unless those are smaller than the target's. */
	program_set_pair(program, "patterns", size.x * MIN(scale.x, 1) / 4,
	                 size.y * MIN(scale.y, 1) / 4);
	if (presenter->list && pass->variant & PRESENT_LOOKS)
		last_pass_set_up(program, presenter->list, scale);
}

struct color presenter_border(const struct presenter *presenter)
{
	const struct table_texture *table = presenter->table;
	enum scanstage_format target = presenter->scanout_format;
	if (format_is_packed(target)) {
		uint8_t pixel = table ? table->darkest : 0;
		return (struct color){ pixel, pixel, pixel, pixel };
	}
	uint32_t color = table ? table->palette.colors[table->darkest] : 0;
	color = pixel_to_color(pixel_from_color(color, target), target);
	return (struct color){ (uint8_t)(color >> 16), (uint8_t)(color >> 8), (uint8_t)color, 255 };
}

/* Whether its varying is the place on the canvas, which saves the shader working that out. */
static bool interpolates_place(const struct present_pass *pass)
{
	return (pass->variant & (PRESENT_DOTS | PRESENT_PACKED)) == PRESENT_DOTS;
}

/* Covers the texels that hold the pixels of `box`. */
static void emit_box(struct batch *batch, const struct present_pass *pass, struct box box)
{
	int span = pass->variant & PRESENT_PACKED ? 4 : 1;
	int x[] = { box.x / span, howmany(box.x + box.width, span) };
	int y[] = { box.y, box.y + box.height };
	struct vertex corners[4];
	for (int i = 0; i < 4; i++) {
		int across = x[i == 1 || i == 2], down = y[i >= 2];
		struct vec2 at = { across, down };
		struct vec3 origin = pass->placement.origin;
		struct vec2 place = unplace(&pass->placement,
		                            (struct vec2){ at.x - origin.x, at.y - origin.y });
		if (interpolates_place(pass))
			at = place;
		else if (!(pass->variant & (PRESENT_PACKED | PRESENT_BLEND | PRESENT_LOOKS)))
			at = (struct vec2){ place.x / pass->from->width,
				            place.y / pass->from->height };
		corners[i] = (struct vertex){ .x = (float)across,
			                      .y = (float)down,
			                      .w = 1,
			                      .u = (float)at.x,
			                      .v = (float)at.y };
	}
	batch_add_quad(batch, corners);
}

static struct box region_bounds(const struct region *region, int span)
{
	struct rect bounds = rect_from_box(region->boxes[0]);
	for (int i = 1; i < region->count; i++)
		bounds = rect_union(bounds, rect_from_box(region->boxes[i]));
	bounds.x /= span;
	bounds.width /= span;
	return box_from_rect(rect_round_out(bounds));
}

static void run(struct presenter *presenter, const struct present_pass *pass)
{
	if (!pass->region.count)
		return;
	struct batch *batch = presenter->batch;
	int span = pass->variant & PRESENT_PACKED ? 4 : 1;
	struct box all = { 0, 0, pass->width, pass->height };
	bool is_all = box_equal(pass->region.boxes[0], all);
	struct color border = presenter_border(presenter);
	batch_begin_target(batch, pass->framebuffer, howmany(pass->width, span), pass->height,
	                   is_all ? &border : NULL);
	/* A tiling GPU loads and stores only the tiles within the scissor. */
	if (!is_all)
		batch_clip(batch, region_bounds(&pass->region, span));

	struct error error;
	const struct program *program = get_program(presenter, pass->variant, &error);
	if (!program)
		log_bug("%s", error.message);
	if (!program || !pass->from->id)
		return;
	batch_set_state(batch, &(struct batch_state){ .program = program,
	                                              .texture = pass->from,
	                                              .smooth = pass->variant &
	                                                        (PRESENT_BLEND | PRESENT_HALO),
	                                              .blend = BLEND_REPLACE });
	texture_bind_to(presenter->table ? &presenter->table->texture : &presenter->levels,
	                TABLE_UNIT);
	texture_bind_to(&presenter->thresholds, THRESHOLDS_UNIT);
	if (pass->variant & PRESENT_DOTS) {
		/* With no list it precompiles, for which a texture must have the right format. */
		struct texture *halo = presenter->list ? &presenter->rounded : pass->from;
		if (halo->id)
			texture_bind(halo, true);
		texture_bind_to(halo, HALO_UNIT);
		texture_bind_to(&presenter->lamp.texture, LAMP_UNIT);
	}
	set_uniforms(presenter, pass, program);
	struct box covered =
		placement_cover(&pass->placement, pass->from->width, pass->from->height, all);
	program_set_pair(program, "columns", covered.x, covered.x + covered.width - 1);
	glUniform1f(program_uniform(program, "border"), (float)border.r / 255);
	for (int i = 0; i < pass->region.count; i++) {
		struct box box = box_intersect(pass->region.boxes[i], covered);
		if (box_area(box) <= 0)
			continue;
		/* The same quad each time, so that each pixel gets the same place. */
		if (interpolates_place(pass))
			batch_clip(batch, box);
		emit_box(batch, pass, interpolates_place(pass) ? covered : box);
	}
	batch_flush(batch);
}

/* Makes it what `variant` makes of the canvas. Returns false if there is no memory for it. */
static bool update_rounded(struct presenter *presenter, struct canvas *canvas, unsigned variant)
{
	uint64_t look = HASH(hash_word(presenter->colors, variant), presenter->effect);
	struct texture *from = &canvas->texture, *to = &presenter->rounded;
	struct buffer_content *content = &presenter->rounded_content;
	if (to->width != from->width || to->height != from->height || content->look != look ||
	    (variant & PRESENT_HALO && content->version != canvas->damage.version))
		content->version = 0;
	if (!from->id || !texture_resize_bgra(to, from->width, from->height) ||
	    !texture_make_target(to))
		return false;
	run(presenter, &(struct present_pass){
			       .variant = variant,
			       .from = from,
			       .placement = FLAT_PLACEMENT,
			       .framebuffer = texture_framebuffer(to),
			       .width = to->width,
			       .height = to->height,
			       .region = damage_since(&canvas->damage, content->version),
		       });
	*content = (struct buffer_content){ canvas->damage.version, look };
	return true;
}

void presenter_draw(struct presenter *presenter, struct canvas *canvas,
                    const struct affine *placement, const struct output_buffer *buffer,
                    GLuint framebuffer, const struct region *region)
{
	struct present_pass pass = {
		.variant = choose_variant(presenter, placement),
		.from = &canvas->texture,
		.placement = *placement,
		.framebuffer = framebuffer,
		.width = buffer->width,
		.height = buffer->height,
		.region = *region,
	};
	if (has_filter(presenter) && region->count) {
		struct buffer_content content = { canvas->damage.version,
			                          presenter_look(presenter, placement) };
		struct texture *result = filter_run(presenter->filter, canvas, presenter->list,
		                                    content, &pass.placement);
		pass.from = result ? result : pass.from;
		pass.variant = choose_variant(presenter, &pass.placement);
	} else if (pass.variant & PRESENT_DOTS) {
		last_pass_update_lamp(&presenter->lamp, presenter->list, scale_of(placement));
		if (last_pass_shows_dots(scale_of(placement)))
			update_rounded(presenter, canvas,
			               PRESENT_HALO | (pass.variant & PRESENT_PLASMA));
		else
			texture_finish(&presenter->rounded);
	} else if (rounds_first(presenter, placement) &&
	           update_rounded(presenter, canvas, rounding_variant(presenter))) {
		pass.variant = copy_variant(presenter);
		pass.from = &presenter->rounded;
	}
	run(presenter, &pass);
}

void presenter_copy(struct presenter *presenter, struct texture *screen, GLuint framebuffer,
                    const struct region *region)
{
	run(presenter, &(struct present_pass){
			       .variant = choose_variant(presenter, &FLAT_PLACEMENT),
			       .from = screen,
			       .placement = FLAT_PLACEMENT,
			       .framebuffer = framebuffer,
			       .width = screen->width,
			       .height = screen->height,
			       .region = *region,
		       });
}

bool presenter_precompile(struct presenter *presenter, struct precompiler *precompiler,
                          unsigned variant, struct error *error)
{
	unsigned colors = variant & (PRESENT_ROUND | PRESENT_DITHER);
	bool is_rounded =
		presenter->format == SCANSTAGE_FORMAT_XRGB8888 ? !colors : colors & PRESENT_ROUND;
	bool is_possible = last_pass_is_possible(variant), is_halo = variant & PRESENT_HALO;
	bool on_buffer = variant == copy_variant(presenter) ||
	                 (is_rounded && is_possible && !is_halo &&
	                  (variant & PRESENT_PACKED) == copy_variant(presenter));
	bool on_texture = (is_halo && is_possible) || (is_rounded && colors && variant == colors);
	if (!on_buffer && !on_texture)
		return true;
	if (!get_program(presenter, variant, error))
		return false;

	const struct draw_list *list = presenter->list;
	presenter->list = NULL;
	struct present_pass pass = { .variant = variant,
		                     .from = &precompiler->canvas,
		                     .placement = FLAT_PLACEMENT,
		                     .framebuffer = precompiler->buffer,
		                     .width = 1,
		                     .height = 1,
		                     .region = REGION_OF({ 0, 0, 1, 1 }) };
	if (on_buffer)
		run(presenter, &pass);
	pass.framebuffer = texture_framebuffer(&precompiler->rounded);
	if (on_texture)
		run(presenter, &pass);
	glFlush();
	presenter->list = list;
	return true;
}
