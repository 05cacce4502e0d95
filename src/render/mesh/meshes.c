#include "render/mesh/meshes.h"

#include <stdio.h>

#include "base/log.h"

#define MODEL_IDLE_FRAMES 600
#define DEPTH_IDLE_FRAMES 8
#define WRAPS (WRAP_MIRROR + 1)
/* Without perspective, the depths that the buffer tells apart reach at least this far. */
#define LEAST_FLAT_REACH 4096

/* One mesh, on its way to the target. */
struct job {
	struct meshes *meshes;
	const struct draw_mesh *mesh;
	const struct draw_quad *quad;
	struct mesh_skin skin;
	struct affine move; /* from the view's (X, Y, W) to the target's */
};

/* One time over some of its parts. */
struct sweep {
	bool takes_blending; /* parts, and not the others */
	enum blend blend;
	bool writes_depth;
	float skin_cutoff;
};

void meshes_init(struct meshes *meshes, const struct egl *egl, struct batch *batch)
{
	*meshes = (struct meshes){ .batch = batch };
	model_store_init(&meshes->store, egl, batch);
}

void meshes_finish(struct meshes *meshes)
{
	model_store_shed(&meshes->store, 0);
	depth_buffers_finish(&meshes->depth);
	for (int i = 0; i < 2 * MESH_FILLS; i++)
		program_finish(&meshes->programs[i / 2][i % 2]);
}

void meshes_begin_frame(struct meshes *meshes, const struct draw_list *list)
{
	meshes->store.frame++;
	model_store_shed(&meshes->store, MODEL_IDLE_FRAMES);
	depth_buffers_trim(&meshes->depth, list->meshes.count ? DEPTH_IDLE_FRAMES : 0);
	meshes->batch->stats.depth_bytes = depth_buffers_bytes(&meshes->depth);
}

static const struct program *program_for(struct meshes *meshes, enum mesh_fill fill, bool has_fog,
                                         struct error *error)
{
	struct program *program = &meshes->programs[fill][has_fog];
	if (program->id)
		return program;
	char defines[96];
	snprintf(defines, sizeof(defines),
	         "#define TEXTURE %d\n#define CUT %d\n#define SKIN %d\n#define FOG %d\n",
	         fill == MESH_TEXTURE, fill == MESH_CUT, fill == MESH_SKIN, has_fog);
	const char *parts[] = { defines, shader_file_text("mesh.frag"), NULL };
	if (program_init_from(program, "mesh.vert", parts, error))
		return program;
	error_add_context(error, "the driver refuses the shader of meshes");
	return NULL;
}

static enum mesh_fill fill_of(const struct model *model, const struct model_material *material)
{
	if (!material->texture)
		return MESH_PLAIN;
	return model->textures.items[material->texture - 1].has_alpha && !material->blends
	               ? MESH_CUT
	               : MESH_TEXTURE;
}

static uint64_t kind_bit(enum mesh_fill fill, enum model_wrap across, enum model_wrap down)
{
	return UINT64_C(1) << ((fill * WRAPS + across) * WRAPS + down);
}

uint64_t meshes_kinds_of(const struct model *model, bool with_skin)
{
	uint64_t kinds = with_skin ? kind_bit(MESH_SKIN, WRAP_CLAMP, WRAP_CLAMP) : 0;
	array_for_each(part, &model->parts)
		kinds |= kind_bit(fill_of(model, &part->material), part->material.wrap[0],
		                  part->material.wrap[1]);
	return kinds;
}

size_t meshes_begin_layer(struct meshes *meshes, const struct draw_list *list,
                          const struct draw_view *view, size_t first,
                          const struct clip_volume *volume)
{
	meshes_end_layer(meshes);
	meshes->is_early = false;
	if (list->meshes.count == 0)
		return view->count;

	/* It grows in large steps, so that a mesh that stands still keeps its depths. */
	double reach = LEAST_FLAT_REACH;
	const struct draw_key *keys = list->keys.items + view->first;
	size_t end = first;
	for (; end < view->count && keys[end].layer == keys[first].layer; end++) {
		const struct paint *paint = &draw_view_quad(list, view, end)->paint;
		if (paint->fill != FILL_MESH)
			continue;
		const struct draw_mesh *mesh = &list->meshes.items[paint->index];
		meshes->is_early = mesh->has_perspective;
		if (mesh->has_perspective)
			continue;
		struct mesh_outline outline = mesh_outline(mesh, volume);
		while (fabs(outline.middle) + outline.farthest - outline.middle >= reach)
			reach *= 16;
	}
	double near = volume->near, far = volume->far;
	meshes->volume = *volume;
	meshes->depth_ramp[0] = (float)(meshes->is_early ? (far + near) / (far - near) : 1 / reach);
	meshes->depth_ramp[1] = (float)(-2 * far * near / (far - near));
	return end;
}

void meshes_end_layer(struct meshes *meshes)
{
	if (!meshes->depth.is_attached)
		return;
	batch_flush(meshes->batch);
	depth_detach(&meshes->depth);
	meshes->tests_quads = false;
}

void meshes_set_up_quads(const struct meshes *meshes, const struct program *program)
{
	if (meshes->tests_quads)
		program_set(program, "ss_depth_ramp", meshes->depth_ramp, 2);
}

#define SET(program, name, numbers) \
	program_set(program, name, (const float *)(numbers), sizeof(numbers) / (sizeof(float)))

/* In doubles, so that the GPU is given only what is near the view. */
static void set_placement(const struct job *job, const struct program *program)
{
	const struct affine *placement = &job->mesh->placement;
	const struct batch *batch = job->meshes->batch;
	const float *ramp = job->meshes->depth_ramp;
	struct vec3 columns[] = { placement->x, placement->y, placement->z, placement->origin };
	bool has_perspective = job->mesh->has_perspective;
	float matrix[4][4];
	for (int i = 0; i < 4; i++) {
		double depth = columns[i].z, w = has_perspective ? depth : i == 3;
		struct vec3 at = affine_direction(&job->move,
		                                  (struct vec3){ columns[i].x, columns[i].y, w });
		matrix[i][0] = (float)(2 * at.x / batch->target_width - w);
		matrix[i][1] = (float)(2 * at.y / batch->target_height - w);
		matrix[i][2] = (float)(ramp[0] * depth + (has_perspective && i == 3 ? ramp[1] : 0));
		matrix[i][3] = (float)w;
	}
	SET(program, "placement", matrix);
}

static void set_skin(const struct job *job, const struct program *program)
{
	const struct texture *texture = job->skin.texture;
	struct rect unit =
		rect_map((struct rect){ 0, 0, 1, 1 }, job->mesh->skin_area, job->skin.texels);
	/* The rows of the inverse of the move. */
	const struct affine *move = &job->move;
	double divisor = affine_determinant(move);
	struct vec3 u = vec3_scale(vec3_cross(move->y, move->z), unit.width / divisor);
	struct vec3 v = vec3_scale(vec3_cross(move->z, move->x), unit.height / divisor);
	double width = texture->width, height = texture->height;
	float matrix[3][3] = {
		{ (float)(u.x / width), (float)(v.x / height) },
		{ (float)(u.y / width), (float)(v.y / height) },
		{ (float)((u.z + unit.x) / width), (float)((v.z + unit.y) / height) },
	};
	SET(program, "skin", matrix);
	texture_bind(job->skin.texture, false);
}

static void set_up(const struct job *job, const struct program *program)
{
	const struct mesh_lighting *lighting = &job->mesh->lighting;
	struct color color = job->quad->paint.color;
	/* A premultiplied colour that covers nothing is added. */
	float tint[] = { (float)color.r / 255, (float)color.g / 255, (float)color.b / 255,
		         job->quad->blend == BLEND_ADD ? 0 : (float)color.a / 255 };
	glUseProgram(program->id);
	set_placement(job, program);
	SET(program, "tint", tint);
	SET(program, "axes", lighting->axes);
	SET(program, "normal_axes", lighting->normal_axes);
	SET(program, "light_places", lighting->places);
	SET(program, "light_colors", lighting->colors);
	SET(program, "ambient", lighting->ambient);
	batch_apply_fog(program, &job->meshes->batch->fog);
	if (job->skin.texture)
		set_skin(job, program);
}

static void bind_texture(GLuint texture, const struct model_material *material, bool smooth)
{
	static const GLint wraps[] = { [WRAP_REPEAT] = GL_REPEAT,
		                       [WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
		                       [WRAP_MIRROR] = GL_MIRRORED_REPEAT };
	glBindTexture(GL_TEXTURE_2D, texture);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[material->wrap[0]]);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[material->wrap[1]]);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, smooth ? GL_LINEAR : GL_NEAREST);
	glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
	                smooth ? GL_LINEAR_MIPMAP_NEAREST : GL_NEAREST_MIPMAP_NEAREST);
}

/* Backs come first, as glass needs, and are lit by the opposite normal. */
static void draw_sides(const struct job *job, const struct program *program,
                       const struct model_material *material, const struct stored_part *part)
{
	struct meshes *meshes = job->meshes;
	meshes->store.bind_array(part->array);
	for (int is_back = material->double_sided || job->mesh->is_double_sided; is_back >= 0;
	     is_back--) {
		float lit[] = { material->unlit ? 0.F : is_back ? -1.F : 1.F, material->unlit };
		SET(program, "lit", lit);
		glCullFace(is_back ? GL_FRONT : GL_BACK);
		glDrawElements(GL_TRIANGLES, part->count, GL_UNSIGNED_SHORT, NULL);
		meshes->batch->stats.draw_calls++;
		meshes->batch->stats.vertices += (unsigned)part->count;
	}
}

static void draw_parts(const struct job *job, struct sweep sweep)
{
	const struct draw_mesh *mesh = job->mesh;
	const struct stored_model *stored = model_store_find(&job->meshes->store, mesh->model);
	bool has_fog = job->meshes->batch->fog.color.a && !job->quad->fogless;
	const struct program *last = NULL;
	batch_apply_blend(sweep.blend);
	glDepthMask(sweep.writes_depth);
	for (size_t i = 0; stored && i < stored->part_count; i++) {
		const struct model_material *material = &mesh->model->parts.items[i].material;
		const struct stored_part *part = &stored->parts[i][mesh->is_flat];
		bool has_skin = job->skin.texture;
		if (!part->count || (material->blends && !has_skin) != sweep.takes_blending)
			continue;
		struct error error;
		const struct program *program = program_for(
			job->meshes, has_skin ? MESH_SKIN : fill_of(mesh->model, material), has_fog,
			&error);
		if (!program) {
			log_bug("%s", error.message);
			return;
		}
		if (program != last)
			set_up(job, last = program);
		if (material->texture && !has_skin)
			bind_texture(stored->textures[material->texture - 1], material,
			             material->smooth || mesh->is_smooth);
		program_set(program, "cutoff", has_skin ? &sweep.skin_cutoff : &material->cutoff,
		            1);
		draw_sides(job, program, material, part);
	}
}

static void draw_sweeps(const struct job *job)
{
	enum blend blend = job->quad->blend == BLEND_REPLACE ? BLEND_NORMAL : job->quad->blend;
	bool is_solid = blend == BLEND_NORMAL && job->quad->paint.color.a == 255;
	bool is_early = job->meshes->is_early;
	if (is_solid && (is_early || !job->mesh->has_perspective))
		draw_parts(job, (struct sweep){ false, BLEND_REPLACE, true, 254.5F / 255 });
	if (is_early)
		return;
	if (!is_solid || job->skin.texture) {
		/* Its depth goes first, so that it fades as one thing and shows no insides. */
		struct sweep sweep = { false, blend, true, 0.5F / 255 };
		glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
		if (blend == BLEND_NORMAL)
			draw_parts(job, sweep);
		glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
		sweep.writes_depth = false;
		draw_parts(job, sweep);
	}
	draw_parts(job, (struct sweep){ .takes_blending = true, .blend = blend });
}

/* The pixels whose centres it has, of those that the batch may draw on. */
static struct box pixels_in(const struct batch *batch, struct rect area)
{
	area = rect_intersect(area, rect_from_box(batch->clip));
	return rect_is_empty(area) ? (struct box){ 0 }
	                           : box_from_rect(rect_round_out(rect_grow(area, -0.499)));
}

static void scissor(const struct batch *batch, struct box box)
{
	bool is_all = box_area(box) == batch->target_width * batch->target_height;
	glScissor(box.x, box.y, box.width, box.height);
	(is_all ? glDisable : glEnable)(GL_SCISSOR_TEST);
}

static void return_to_quads(struct meshes *meshes)
{
	struct batch *batch = meshes->batch;
	meshes->store.bind_array(0);
	glDisable(GL_CULL_FACE);
	glDepthMask(GL_FALSE);
	if (!meshes->tests_quads)
		glDisable(GL_DEPTH_TEST);
	batch->state = (struct batch_state){ 0 };
	scissor(batch, batch->clip);
}

void meshes_draw(struct meshes *meshes, const struct draw_mesh *mesh, const struct draw_quad *quad,
                 struct rect area, struct mesh_skin skin)
{
	struct batch *batch = meshes->batch;
	const struct affine *at = &quad->placement;
	double scale = 1 / at->origin.z;
	struct affine flat = { vec3_scale(at->x, scale), vec3_scale(at->y, scale),
		               .origin = vec3_scale(at->origin, scale) };
	struct job job = { meshes, mesh, quad, skin, { flat.x, flat.y, .z = flat.origin } };
	struct box box = pixels_in(batch, rect_intersect(affine_bounds(&flat, quad->shape), area));
	if (box.width <= 0 || box.height <= 0)
		return;

	batch_flush(batch);
	/* Quads may reach a little past the volume's pixels. */
	if (meshes->depth.is_attached ||
	    depth_attach(&meshes->depth, batch,
	                 pixels_in(batch, rect_grow(meshes->volume.area, 1)))) {
		meshes->tests_quads = mesh->has_perspective;
		/* Its own box spares a GPU tiles, but software pays for each change. */
		scissor(batch, meshes->store.egl->is_software ? pixels_in(batch, area) : box);
		glEnable(GL_DEPTH_TEST);
		glEnable(GL_CULL_FACE);
		/* A target's first row is its top, so GL sees everything mirrored. */
		bool is_mirrored =
			affine_determinant(&mesh->placement) * affine_determinant(&job.move) < 0;
		glFrontFace(is_mirrored ? GL_CCW : GL_CW);
		draw_sweeps(&job);
		batch->stats.shaded += meshes->is_early ? 0 : box_area(box);
		batch->stats.depth_bytes = depth_buffers_bytes(&meshes->depth);
	} else {
		batch->has_left_out = true;
	}
	return_to_quads(meshes);
}

static bool draw_nothing(struct meshes *meshes, enum mesh_fill fill, bool with_blending,
                         struct error *error)
{
	for (int has_fog = 0; has_fog < 2; has_fog++) {
		const struct program *program = program_for(meshes, fill, has_fog, error);
		if (!program)
			return false;
		glUseProgram(program->id);
		/* As draw_sweeps: solid, then depth alone, then blended. */
		for (int sweep = 0; sweep < (with_blending ? 3 : 1); sweep++) {
			GLboolean has_color = sweep != 1;
			batch_apply_blend(sweep ? BLEND_NORMAL : BLEND_REPLACE);
			glColorMask(has_color, has_color, has_color, has_color);
			glDepthMask(sweep < 2);
			glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, NULL);
		}
	}
	return true;
}

bool meshes_warm_up(struct meshes *meshes, uint64_t kinds, bool with_blending, struct error *error)
{
	static const uint8_t texels[4 * (4 + 1)];
	static struct model_vertex vertex;
	static uint16_t indices[3];
	struct model_part part = { .vertices = { &vertex, 1, 1 }, .indices = { indices, 3, 3 } };
	struct stored_part stored = { 0 };
	struct depth_buffers depth = { 0 };
	GLuint texture = 0;
	bool ok = true; /* without the memory, frames will compile them */
	if (stored_part_init(&stored, &meshes->store, &part) &&
	    stored_texture_init(&texture,
	                        &(struct model_texture){ 2, 2, (uint8_t *)texels, false }) &&
	    depth_attach(&depth, meshes->batch, meshes->batch->clip)) {
		/* Mesa has a program of its own for clearing a part. */
		scissor(meshes->batch, (struct box){ 0, 0, 1, 1 });
		glClear(GL_DEPTH_BUFFER_BIT);
		meshes->store.bind_array(stored.array);
		glEnable(GL_DEPTH_TEST);
		for (int kind = 0; ok && kind < MESH_FILLS * WRAPS * WRAPS; kind++) {
			if (!(kinds >> kind & 1))
				continue;
			struct model_material material = { .wrap = { kind / WRAPS % WRAPS,
				                                     kind % WRAPS } };
			bind_texture(texture, &material, false);
			ok = draw_nothing(meshes, kind / WRAPS / WRAPS, with_blending, error);
		}
		depth_detach(&depth);
	}
	return_to_quads(meshes);
	glDeleteTextures(1, &texture);
	stored_part_finish(&stored, &meshes->store);
	depth_buffers_finish(&depth);
	glFlush();
	return ok;
}
