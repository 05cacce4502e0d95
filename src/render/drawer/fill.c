/* Finds the program and the texels for each kind of paint. */
#include "render/drawer/fill.h"

#include "draw/image_parts.h"
#include "render/drawer/pass.h"
#include "render/quad.h"

static bool is_antialiased(const struct draw_quad *quad)
{
	return quad->antialias && quad->repeat &&
	       quad_has_perspective(&quad->placement, quad->shape);
}

static const struct program *sprite_program(struct drawer *drawer, const struct draw_quad *quad,
                                            bool is_piece)
{
	if (quad->dithers && drawer_dithers(drawer))
		return drawer_sprite_program(drawer, SPRITE_DITHER);
	return drawer_sprite_program(drawer, (quad->repeat ? SPRITE_REPEAT : 0) |
	                                             (quad->repeat && is_piece ? SPRITE_PIECE : 0) |
	                                             (is_antialiased(quad) ? SPRITE_ANTIALIAS : 0) |
	                                             (drawer->batch->fog.color.a ? SPRITE_FOG : 0));
}

static struct batch_state state_for(const struct draw_quad *quad)
{
	return (struct batch_state){ .smooth = quad->smooth,
		                     .blend = quad->blend == BLEND_ADD ? BLEND_NORMAL
		                                                       : quad->blend };
}

static void use(struct drawer *drawer, const struct draw_quad *quad, const struct program *program,
                struct texture *texture)
{
	struct batch_state state = state_for(quad);
	state.program = program;
	state.texture = texture;
	if (program == drawer->sprite_programs && state.blend == BLEND_NORMAL && !state.smooth &&
	    !drawer->meshes.tests_quads)
		state.untinted = &drawer->untinted_program;
	if (batch_set_state(drawer->batch, &state))
		meshes_set_up_quads(&drawer->meshes, program);
}

static struct textured_quad textured(const struct draw_quad *quad, struct rect shape,
                                     struct rect texels)
{
	struct textured_quad part = { .placement = &quad->placement,
		                      .shape = shape,
		                      .texels = texels,
		                      .padding = paint_padding(&quad->paint),
		                      .color = quad->paint.color,
		                      .intensity = quad->intensity,
		                      .fogless = quad->fogless,
		                      .is_triangle = quad->is_triangle };
	/* A premultiplied colour that covers nothing is added, in the same batch as the rest. */
	if (quad->blend == BLEND_ADD)
		part.color.a = 0;
	return part;
}

static inline void emit(struct drawer *drawer, const struct draw_quad *quad, struct rect shape,
                        struct rect texels)
{
	const struct batch_state *state = &drawer->batch->state;
	struct textured_quad part = textured(quad, shape, texels);
	/* A pass works its coordinates out for itself, from texels. */
	part.unit = state->second_texture ? (struct vec2){ 1, 1 }
	                                  : (struct vec2){ 1.0 / state->texture->width,
		                                           1.0 / state->texture->height };
	quad_emit(drawer->batch, &part, &drawer->volume);
}

/* Smoothing reaches half a texel out, which in a sheet of frames is the next frame. */
static struct rect keep_from_neighbours(struct rect source, double texel)
{
	return rect_grow(source, -MIN(0.5 * texel, 0.49 * MIN(source.width, source.height)));
}

static inline struct rect source_of(const struct draw_quad *quad)
{
	const struct image *image = quad->paint.image;
	struct rect source = quad->paint.source;
	if (!quad->smooth || quad->is_cropped ||
	    (source.width == image->width && source.height == image->height))
		return source;
	return keep_from_neighbours(source, (double)image->width / image->stored_width);
}

/* GLES 2.0 cannot repeat part of a texture, so the shader does. `tile` and `part` are in texels. */
static void emit_repeated(struct drawer *drawer, const struct draw_quad *quad, struct rect tile,
                          struct rect part)
{
	const struct program *program = drawer->batch->state.program;
	const struct texture *texture = drawer->batch->state.texture;
	/* Just under its size, so that rounding cannot reach the next texel. */
	double x = 1.0 / texture->width, y = 1.0 / texture->height, most = 0.999999;
	struct rect piece = rect_map(part, tile, (struct rect){ 0, 0, 1, 1 });
	batch_flush(drawer->batch);
	glUniform4f(program_uniform(program, "tile"), (float)(tile.x * x), (float)(tile.y * y),
	            (float)(tile.width * x * most), (float)(tile.height * y * most));
	glUniform4f(program_uniform(program, "piece"), (float)piece.x, (float)piece.y,
	            (float)(piece.x + piece.width), (float)(piece.y + piece.height));
	if (is_antialiased(quad)) {
		struct vec3 stride = quad_stride(&quad->placement, quad->shape);
		glUniform3f(program_uniform(program, "stride"), (float)(stride.x * quad->tiles.x),
		            (float)(stride.y * quad->tiles.y), (float)stride.z);
	}
	struct rect texels = { 0, 0, tile.width * quad->tiles.x, tile.height * quad->tiles.y };
	struct textured_quad repeated = textured(quad, quad->shape, texels);
	repeated.unit = (struct vec2){ 1 / tile.width, 1 / tile.height };
	quad_emit(drawer->batch, &repeated, &drawer->volume);
}

/* Draws what `entry`, which may be NULL, has of the image's part `within`. */
static void draw_entry(struct drawer *drawer, const struct draw_quad *quad,
                       const struct atlas_entry *entry, const struct rect *within)
{
	if (!entry)
		return;
	struct rect source = source_of(quad);
	for (const struct atlas_piece *piece = entry->pieces; piece < entry->pieces + entry->count;
	     piece++) {
		struct rect part = rect_intersect(source, piece->part);
		if (within)
			part = rect_intersect(part, *within);
		if (rect_is_empty(part))
			continue;
		bool is_piece = part.width < source.width || part.height < source.height;
		if (piece->page->shared)
			drawer->shared_page = &piece->page->texture;
		use(drawer, quad, sprite_program(drawer, quad, is_piece), &piece->page->texture);
		struct rect texels = rect_map(part, piece->part, piece->texels);
		if (quad->repeat)
			emit_repeated(drawer, quad, rect_map(source, piece->part, piece->texels),
			              texels);
		else
			emit(drawer, quad,
			     is_piece ? rect_map(part, source, quad->shape) : quad->shape, texels);
	}
}

static void draw_image(struct drawer *drawer, const struct draw_quad *quad)
{
	const struct atlas *atlas = &drawer->atlas;
	const struct image *image = quad->paint.image;
	if (!quad_is_drawn_in_parts(quad)) {
		draw_entry(drawer, quad, atlas_find(atlas, image), NULL);
		return;
	}
	struct image_parts parts = image_parts_of(quad, &drawer->volume);
	for (int i = 0; i < parts.count; i++) {
		struct box part = image_parts_at(&parts, i);
		struct rect within = rect_from_box(part);
		const struct atlas_entry *entry = atlas_find_part(atlas, image, part);
		draw_entry(drawer, quad, entry ? entry : atlas_find(atlas, image->coarse), &within);
	}
}

static void draw_planes(struct drawer *drawer, const struct draw_quad *quad, struct planes *planes,
                        struct textured_quad *part)
{
	const struct image *image = quad->paint.image;
	part->unit = (struct vec2){ 1.0 / image->stored_width, 1.0 / image->stored_height };
	/* With nothing to smooth, it has the very colours that a pass would give it. */
	bool smooth = quad->smooth && !quad_is_one_to_one(part);
	bool dithers = quad->dithers && drawer_dithers(drawer);
	drawer->frames.converter.dithers = dithers || drawer->list->dither;
	if (converter_use(&drawer->frames.converter,
	                  drawer->rounds || dithers ? CONVERT_YUV_ROUNDED : CONVERT_YUV,
	                  image->buffer, planes, smooth))
		quad_emit(drawer->batch, part, &drawer->volume);
	batch_flush(drawer->batch);
}

static void draw_frame(struct drawer *drawer, const struct draw_quad *quad)
{
	const struct image *image = quad->paint.image;
	struct cached_frame *frame = frame_cache_find(&drawer->frames, image);
	struct rect source = source_of(quad);
	struct rect part =
		rect_intersect(source, (struct rect){ 0, 0, image->width, image->height });
	if (!frame || rect_is_empty(part))
		return;
	struct rect shape = rect_map(part, source, quad->shape), texels = frame_texels(image, part);
	/* It hides what is under it, and blending would cost software a good part more. */
	struct draw_quad opaque = *quad;
	opaque.blend = BLEND_REPLACE;
	if (frame->has_planes && drawer_takes_planes(drawer, quad)) {
		struct textured_quad whole = textured(quad, shape, texels);
		draw_planes(drawer, quad, &frame->planes, &whole);
	} else if (frame->has_colors) {
		bool is_piece = part.width < source.width || part.height < source.height;
		use(drawer, drawer_takes_planes(drawer, quad) ? &opaque : quad,
		    sprite_program(drawer, quad, is_piece), &frame->colors);
		if (quad->repeat)
			emit_repeated(drawer, quad, frame_texels(image, source), texels);
		else
			emit(drawer, quad, shape, texels);
	}
}

static void draw_light(struct drawer *drawer, const struct draw_quad *quad)
{
	struct draw_quad unsnapped = *quad;
	unsnapped.smooth = true;
	double width = drawer->shared_page->width, height = drawer->shared_page->height;
	use(drawer, &unsnapped, &drawer->light_program, drawer->shared_page);
	emit(drawer, quad, quad->shape, (struct rect){ -width, -height, 2 * width, 2 * height });
}

static void draw_from_page(struct drawer *drawer, const struct draw_quad *quad)
{
	const struct plan_slot *slot = plan_slot(&drawer->plan, quad->paint.index);
	if (!slot->page)
		return;
	int padding = drawer->list->pictures.items[quad->paint.index].padding;
	struct rect texels = keep_from_neighbours(quad->paint.source, quad->smooth);
	texels.x += slot->box.x + padding;
	texels.y += slot->box.y + padding;
	use(drawer, quad, sprite_program(drawer, quad, false), &slot->page->texture);
	if (quad->repeat)
		emit_repeated(drawer, quad, texels, texels);
	else
		emit(drawer, quad, quad->shape, texels);
}

static void draw_mesh(struct drawer *drawer, const struct draw_quad *quad)
{
	const struct draw_mesh *mesh = &drawer->list->meshes.items[quad->paint.index];
	bool has_skin = !rect_is_empty(mesh->skin_area);
	struct sampled skin = { 0 };
	if (has_skin)
		skin = drawer_locate(drawer, &(struct paint){ FILL_PICTURE, .index = mesh->skin });
	if (!has_skin || skin.texture)
		meshes_draw(&drawer->meshes, mesh, quad, drawer->volume.area,
		            (struct mesh_skin){ skin.texture, skin.texels });
}

void drawer_fill_quad(struct drawer *drawer, const struct draw_quad *quad)
{
	switch (quad->paint.fill) {
	case FILL_COLOR:
		use(drawer, quad, sprite_program(drawer, quad, false), drawer->shared_page);
		emit(drawer, quad, quad->shape, ATLAS_WHITE);
		break;
	case FILL_IMAGE:
		(quad->paint.image->buffer ? draw_frame : draw_image)(drawer, quad);
		break;
	case FILL_PICTURE:
		draw_from_page(drawer, quad);
		break;
	case FILL_PASS:
		if (drawer_use_pass(drawer, &drawer->list->passes.items[quad->paint.index],
		                    state_for(quad)))
			emit(drawer, quad, quad->shape, quad->paint.source);
		break;
	case FILL_LIGHT:
		draw_light(drawer, quad);
		break;
	case FILL_MESH:
		draw_mesh(drawer, quad);
		break;
	}
}

void drawer_fill(struct drawer *drawer, struct rect area, struct paint paint)
{
	drawer->volume = FLAT_VOLUME(area);
	batch_set_fog(drawer->batch, &(struct draw_fog){ 0 });
	drawer_fill_quad(drawer, &(struct draw_quad){ .placement = FLAT_PLACEMENT,
	                                              .shape = area,
	                                              .paint = paint,
	                                              .blend = BLEND_REPLACE });
}
