#include "render/drawer.h"

#include <stdio.h>

#include "base/clock.h"
#include "base/log.h"
#include "draw/sheet_parts.h"
#include "render/quad.h"

#define UPLOAD_TIME (8 * NS_PER_MS) /* in a frame of an animation */

static bool init_sprite_program(struct drawer *drawer, unsigned variant, struct error *error)
{
	char defines[192];
	snprintf(defines, sizeof(defines),
	         "#define REPEAT %u\n#define FOG %u\n#define ANTIALIAS %u\n#define PIECE %u\n"
	         "#define DITHER %u\n#define TOP_LEVELS %s\n",
	         variant & SPRITE_REPEAT, variant & SPRITE_FOG, variant & SPRITE_ANTIALIAS,
	         variant & SPRITE_PIECE, variant & SPRITE_DITHER,
	         drawer->format == SCANSTAGE_FORMAT_RGB332 ? "7, 7, 3" : "31, 63, 31");
	return program_init(&drawer->sprite_programs[variant], "sprite.frag", defines, error);
}

bool drawer_init(struct drawer *drawer, const struct egl *egl, struct batch *batch,
                 struct error *error)
{
	*drawer = (struct drawer){ .batch = batch, .format = SCANSTAGE_FORMAT_XRGB8888 };
	atlas_init(&drawer->atlas);
	frame_cache_init(&drawer->frames, egl, batch);
	effect_programs_init(&drawer->effects);
	plan_init(&drawer->plan);
	meshes_init(&drawer->meshes, egl, batch);
	return init_sprite_program(drawer, 0, error) &&
	       program_init(&drawer->light_program, "light.frag", "", error);
}

const struct program *drawer_sprite_program(struct drawer *drawer, unsigned variant)
{
	struct error error;
	if (drawer->sprite_programs[variant].id || init_sprite_program(drawer, variant, &error))
		return &drawer->sprite_programs[variant];
	log_bug("%s", error.message);
	return &drawer->sprite_programs[0];
}

void drawer_finish(struct drawer *drawer)
{
	for (size_t i = 0; i < SPRITE_VARIANTS; i++)
		program_finish(&drawer->sprite_programs[i]);
	program_finish(&drawer->light_program);
	plan_finish(&drawer->plan);
	meshes_finish(&drawer->meshes);
	effect_programs_finish(&drawer->effects);
	frame_cache_finish(&drawer->frames);
	atlas_finish(&drawer->atlas);
	array_finish(&drawer->shortfalls);
}

/* After `outcome` for the image itself, or for a part of it. */
static void fall_back(struct drawer *drawer, struct image *image, enum atlas_outcome outcome,
                      struct rect source, bool may_be_late)
{
	bool is_short = outcome == ATLAS_NO_MEMORY;
	drawer->is_behind |= outcome == ATLAS_LATE;
	/* One without a file may hold indices, which cannot be mixed. */
	for (struct image *copy = image;
	     outcome != ATLAS_LOADED && image->path && (copy = image_coarse(copy));)
		outcome = atlas_load(&drawer->atlas, copy, source, may_be_late);
	if (is_short || outcome != ATLAS_LOADED)
		shortfall_add(&drawer->shortfalls, image->path, outcome != ATLAS_LOADED);
}

static void upload(struct drawer *drawer, struct image *image, struct rect source, bool may_be_late)
{
	fall_back(drawer, image,
	          atlas_load(&drawer->atlas, image, source, may_be_late && image->path), source,
	          may_be_late);
}

static void upload_part(struct drawer *drawer, struct image *image, struct box part,
                        int64_t deadline)
{
	fall_back(drawer, image, atlas_load_part(&drawer->atlas, image, part, deadline),
	          rect_from_box(part), false);
}

static bool is_drawn_in_parts(const struct draw_quad *quad)
{
	return quad->paint.fill == FILL_IMAGE && image_is_large(quad->paint.image);
}

static void upload_parts(struct drawer *drawer, const struct draw_list *list,
                         const struct draw_view *view, int64_t deadline)
{
	for (size_t i = 0; i < view->count; i++) {
		const struct draw_quad *quad = draw_view_quad(list, view, i);
		if (!is_drawn_in_parts(quad))
			continue;
		struct image *image = quad->paint.image;
		struct sheet_parts parts = sheet_parts_of(quad, &view->volume);
		/* With more pixels in view than any canvas has, not all of them show. */
		bool may_be_late = box_area(parts.needed) > MAX_STORED_PIXELS && image->path;
		for (int j = 0; j < parts.count; j++)
			upload_part(drawer, image, sheet_parts_at(&parts, j),
			            may_be_late ? deadline : INT64_MAX);
	}
}

/* A pass reads one texture. */
static bool is_read_in_part(const struct paint *paint)
{
	return paint->fill == FILL_IMAGE &&
	       MAX(paint->image->stored_width, paint->image->stored_height) > MAX_PIECE_SIZE;
}

static void upload_frame(struct drawer *drawer, struct image *image, bool takes_planes)
{
	if (!frame_cache_load(&drawer->frames, image, takes_planes))
		shortfall_add(&drawer->shortfalls, image->path, true);
}

/* Such a quad converts YUV as it is drawn, which spares a pass. It has no depth. */
static bool takes_planes(const struct drawer *drawer, const struct draw_quad *quad)
{
	return !drawer->needs_depth && draw_quad_is_plain_frame(quad) &&
	       !(quad->dithers && drawer->format == SCANSTAGE_FORMAT_RGB332);
}

static bool has_fog(const struct draw_list *list)
{
	bool found = false;
	array_for_each(view, &list->views)
		found |= view->fog.color.a > 0;
	array_for_each(view, &list->picture_views)
		found |= view->fog.color.a > 0;
	array_for_each(view, &list->screen_views)
		found |= view->fog.color.a > 0;
	return found;
}

/* Any other may be pixel art or a sheet, which only want of memory makes coarse. */
static bool is_photograph(const struct draw_quad *quad)
{
	const struct image *image = quad->paint.image;
	struct rect source = quad->paint.source;
	if (image->is_fleeting)
		return false; /* it would be gone before it was sharp */
	return quad->smooth ||
	       (image->is_lossy && source.width == image->width && source.height == image->height);
}

static void upload_whole(struct drawer *drawer, const struct paint *paint)
{
	if (paint->fill == FILL_IMAGE && paint->image->buffer)
		upload_frame(drawer, paint->image, false);
	else if (is_read_in_part(paint))
		upload_part(drawer, paint->image, sheet_part_for_pass(paint), INT64_MAX);
	else if (paint->fill == FILL_IMAGE)
		upload(drawer, paint->image,
		       (struct rect){ 0, 0, paint->image->width, paint->image->height }, false);
}

static void upload_models(struct drawer *drawer, const struct draw_list *list)
{
	array_for_each(mesh, &list->meshes) {
		enum store_outcome outcome = model_store_load(
			&drawer->meshes.store, mesh->model, mesh->is_flat, drawer->atlas.deadline);
		drawer->is_behind |= outcome == STORE_LATE;
		if (outcome == STORE_NO_MEMORY)
			shortfall_add(&drawer->shortfalls, NULL, true);
	}
}

void drawer_upload(struct drawer *drawer, const struct draw_list *list)
{
	drawer->needs_depth = has_fog(list) || list->meshes.count;
	upload_models(drawer, list);
	array_for_each(pass, &list->passes) {
		upload_whole(drawer, &pass->source);
		upload_whole(drawer, &pass->input);
	}
	bool has_parts = false;
	array_for_each(quad, &list->quads)
		if (is_drawn_in_parts(quad))
			has_parts = true;
		else if (quad->paint.fill == FILL_IMAGE && quad->paint.image->buffer)
			upload_frame(drawer, quad->paint.image, takes_planes(drawer, quad));
		else if (quad->paint.fill == FILL_IMAGE)
			upload(drawer, quad->paint.image, quad->paint.source, is_photograph(quad));
	if (!has_parts)
		return;
	int64_t deadline = list->may_put_off ? monotonic_now() + UPLOAD_TIME : INT64_MAX;
	array_for_each(view, &list->views)
		upload_parts(drawer, list, view, deadline);
	array_for_each(view, &list->screen_views)
		upload_parts(drawer, list, view, deadline);
	array_for_each(view, &list->picture_views)
		upload_parts(drawer, list, view, deadline);
}

bool drawer_begin_frame(struct drawer *drawer, const struct draw_list *list)
{
	atlas_begin_frame(&drawer->atlas);
	drawer->frames.turn++;
	meshes_begin_frame(&drawer->meshes, list);
	effect_programs_collect(&drawer->effects);
	drawer->shortfalls.count = 0;
	drawer->is_behind = false;
	drawer->atlas.deadline = list->is_in_motion ? monotonic_now() + UPLOAD_TIME : INT64_MAX;
	drawer_upload(drawer, list);
	drawer->atlas.deadline = INT64_MAX;
	drawer->list = list;
	drawer->shared_page = atlas_white(&drawer->atlas);
	atlas_trim(&drawer->atlas);
	frame_cache_trim(&drawer->frames);
	plan_make(&drawer->plan, list);
	return drawer->shortfalls.count == 0;
}

bool drawer_shed(struct drawer *drawer, uint64_t age)
{
	bool had_frames = frame_cache_shed(&drawer->frames, age);
	bool had_models = model_store_shed(&drawer->meshes.store, age);
	return atlas_shed(&drawer->atlas, age) || had_frames || had_models;
}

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

static void emit(struct drawer *drawer, const struct draw_quad *quad, struct rect shape,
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

static struct rect source_of(const struct draw_quad *quad)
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
			emit(drawer, quad, rect_map(part, source, quad->shape), texels);
	}
}

static void draw_image(struct drawer *drawer, const struct draw_quad *quad)
{
	const struct atlas *atlas = &drawer->atlas;
	const struct image *image = quad->paint.image;
	if (!is_drawn_in_parts(quad)) {
		draw_entry(drawer, quad, atlas_find(atlas, image), NULL);
		return;
	}
	struct sheet_parts parts = sheet_parts_of(quad, &drawer->volume);
	for (int i = 0; i < parts.count; i++) {
		struct box part = sheet_parts_at(&parts, i);
		struct rect within = rect_from_box(part);
		const struct atlas_entry *entry = atlas_find_part(atlas, image, part);
		draw_entry(drawer, quad, entry ? entry : atlas_find(atlas, image->coarse), &within);
	}
}

/* A changing picture's textures have no border, and hold nothing else. */
static struct rect frame_texels(const struct image *image, struct rect part)
{
	return rect_map(part, (struct rect){ 0, 0, image->width, image->height },
	                (struct rect){ 0, 0, image->stored_width, image->stored_height });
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
	if (frame->has_planes && takes_planes(drawer, quad)) {
		struct textured_quad whole = textured(quad, shape, texels);
		draw_planes(drawer, quad, &frame->planes, &whole);
	} else if (frame->has_colors) {
		bool is_piece = part.width < source.width || part.height < source.height;
		use(drawer, takes_planes(drawer, quad) ? &opaque : quad,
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

/* Where a pass finds one of its two pictures. */
struct sampled {
	struct texture *texture; /* NULL if there was no memory for it */
	struct rect texels;      /* without the padding */
	int padding;
};

static struct sampled locate(struct drawer *drawer, const struct paint *paint)
{
	if (paint->fill == FILL_COLOR)
		return (struct sampled){ drawer->shared_page, { 1, 1, 1, 1 }, 0 };
	if (paint->fill == FILL_IMAGE && paint->image->buffer) {
		struct cached_frame *frame = frame_cache_find(&drawer->frames, paint->image);
		return (struct sampled){ frame && frame->has_colors ? &frame->colors : NULL,
			                 frame_texels(paint->image, paint->source), 0 };
	}
	if (paint->fill == FILL_IMAGE) {
		const struct atlas_entry *entry =
			is_read_in_part(paint) ? atlas_find_part(&drawer->atlas, paint->image,
		                                                 sheet_part_for_pass(paint))
					       : atlas_find(&drawer->atlas, paint->image);
		if (!entry)
			return (struct sampled){ 0 };
		const struct atlas_piece *piece = entry->pieces;
		return (struct sampled){ &piece->page->texture,
			                 rect_map(paint->source, piece->part, piece->texels), 0 };
	}
	const struct plan_slot *slot = plan_slot(&drawer->plan, paint->index);
	if (!slot->page)
		return (struct sampled){ 0 };
	int padding = drawer->list->pictures.items[paint->index].padding;
	return (struct sampled){ &slot->page->texture,
		                 rect_grow(rect_from_box(slot->box), -padding), padding };
}

static void to_floats(float *numbers, struct rect rect)
{
	numbers[0] = (float)rect.x;
	numbers[1] = (float)rect.y;
	numbers[2] = (float)rect.width;
	numbers[3] = (float)rect.height;
}

bool pass_use(struct drawer *drawer, const struct draw_pass *pass, struct batch_state state)
{
	struct error error;
	const struct program *programs =
		effect_programs_get(&drawer->effects, pass->shader, &error);
	if (!programs) {
		log_bug("a shader was drawn that does not compile: %s", error.message);
		return false;
	}

	struct sampled source = locate(drawer, &pass->source), input = locate(drawer, &pass->input);
	if (!source.texture || !input.texture)
		return false;
	state.program = &programs[state.blend == BLEND_REPLACE ? pass->step : pass->shader->passes];
	state.texture = source.texture;
	state.second_texture = input.texture;
	state.setup_hash = pass->setup_hash;
	if (batch_set_state(drawer->batch, &state)) {
		float sizes[] = { 1 / (float)source.texture->width,
			          1 / (float)source.texture->height,
			          1 / (float)input.texture->width,
			          1 / (float)input.texture->height };
		program_set(state.program, "ss_texel_sizes", sizes, LENGTH(sizes));
		effect_program_set_up(&drawer->effects, state.program, drawer->list, pass);
		meshes_set_up_quads(&drawer->meshes, state.program);
	}

	struct pass_vertex *shared = &drawer->batch->pass_vertex;
	to_floats(shared->source, source.texels);
	to_floats(shared->input, input.texels);
	to_floats(shared->frame,
	          (struct rect){ pass->width, pass->height, source.padding, input.padding });
	shared->fill = pass->input.color;
	return true;
}

static void draw_mesh(struct drawer *drawer, const struct draw_quad *quad)
{
	const struct draw_mesh *mesh = &drawer->list->meshes.items[quad->paint.index];
	bool has_skin = !rect_is_empty(mesh->skin_area);
	struct sampled skin = { 0 };
	if (has_skin)
		skin = locate(drawer, &(struct paint){ FILL_PICTURE, .index = mesh->skin });
	if (!has_skin || skin.texture)
		meshes_draw(&drawer->meshes, mesh, quad, drawer->volume.area,
		            (struct mesh_skin){ skin.texture, skin.texels });
}

static void draw_fill(struct drawer *drawer, const struct draw_quad *quad)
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
		if (pass_use(drawer, &drawer->list->passes.items[quad->paint.index],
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

/* `move`, which may be NULL, has been applied to the quad but not to its clip. */
static void draw_quad(struct drawer *drawer, const struct draw_quad *quad,
                      const struct affine *move)
{
	if (!quad->clip) {
		draw_fill(drawer, quad);
		return;
	}
	struct clip_volume whole = drawer->volume;
	struct draw_clip clip = *draw_quad_clip(drawer->list, quad);
	if (move)
		draw_clip_move(&clip, move);
	drawer->volume = draw_clip_volume(&clip, whole);
	draw_fill(drawer, quad);
	drawer->volume = whole;
}

static void draw_moved(struct drawer *drawer, struct draw_quad quad, const struct affine *move)
{
	quad.placement = affine_compose(move, &quad.placement);
	draw_quad(drawer, &quad, move);
}

/* Draws what is solid of the layer's meshes, if that comes first. Returns where the layer ends. */
static size_t begin_layer(struct drawer *drawer, const struct draw_view *view, size_t first,
                          const struct affine *move)
{
	struct meshes *meshes = &drawer->meshes;
	size_t end = meshes_begin_layer(meshes, drawer->list, view, first, &drawer->volume);
	/* Nearest first, so that what they hide is not shaded. */
	for (size_t i = end; meshes->is_early && i-- > first;) {
		const struct draw_quad *quad = draw_view_quad(drawer->list, view, i);
		if (quad->paint.fill == FILL_MESH)
			draw_moved(drawer, *quad, move ? move : &AFFINE_IDENTITY);
	}
	meshes->is_early = false;
	return end;
}

void drawer_draw_view(struct drawer *drawer, const struct draw_view *view,
                      const struct affine *move)
{
	drawer->volume = view->volume;
	if (move) {
		struct affine flat = affine_compose(move, &FLAT_PLACEMENT);
		drawer->volume.area = affine_bounds(&flat, view->volume.area);
	}
	batch_set_fog(drawer->batch, &view->fog);
	for (size_t i = 0, layer_end = 0; i < view->count; i++) {
		if (i == layer_end)
			layer_end = begin_layer(drawer, view, i, move);
		const struct draw_quad *quad = draw_view_quad(drawer->list, view, i);
		if (move)
			draw_moved(drawer, *quad, move);
		else
			draw_quad(drawer, quad, NULL);
	}
	meshes_end_layer(&drawer->meshes);
}

void drawer_draw_view_in(struct drawer *drawer, const struct draw_view *view,
                         const struct box *bounds, struct box clip)
{
	drawer->volume = view->volume;
	batch_set_fog(drawer->batch, &view->fog);
	for (size_t i = 0, layer_end = 0; i < view->count; i++) {
		if (i == layer_end)
			layer_end = begin_layer(drawer, view, i, NULL);
		if (box_area(box_intersect(bounds[view->first + i], clip)) > 0)
			draw_quad(drawer, draw_view_quad(drawer->list, view, i), NULL);
	}
	meshes_end_layer(&drawer->meshes);
}

void drawer_fill(struct drawer *drawer, struct rect area, struct paint paint)
{
	drawer->volume = FLAT_VOLUME(area);
	batch_set_fog(drawer->batch, &(struct draw_fog){ 0 });
	draw_fill(drawer, &(struct draw_quad){ .placement = FLAT_PLACEMENT,
	                                       .shape = area,
	                                       .paint = paint,
	                                       .blend = BLEND_REPLACE });
}

void drawer_draw_picture(struct drawer *drawer, size_t index)
{
	const struct draw_picture *picture = &drawer->list->pictures.items[index];
	struct rect box = rect_from_box(plan_slot(&drawer->plan, index)->box);
	if (picture->is_result) {
		struct rect texels = { 0, 0, picture->width, picture->height };
		drawer_fill(drawer, box,
		            (struct paint){ .fill = FILL_PASS,
		                            .color = COLOR_WHITE,
		                            .index = picture->pass,
		                            .source = rect_grow(texels, picture->padding) });
		return;
	}

	/* A page is cleared before its first picture, and no box is handed out twice. */
	if (picture->background.a > 0)
		drawer_fill(drawer, box, (struct paint){ .color = picture->background });
	struct rect unit = rect_map((struct rect){ 0, 0, 1, 1 }, picture->area, box);
	struct affine move = { .x.x = unit.width, .y.y = unit.height, .z = { unit.x, unit.y, 1 } };
	for (size_t i = 0; i < picture->view_count; i++)
		drawer_draw_view(
			drawer, &drawer->list->picture_views.items[picture->first_view + i], &move);
}
