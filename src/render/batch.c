#include "render/batch.h"

#include <string.h>

#include "render/gl.h"

#define MAX_VERTICES 65536 /* what 16-bit indices reach */
#define MAX_INDICES ((size_t)MAX_VERTICES / 4 * 6)
/*
 * llvmpipe fills two triangles as one rectangle, which is faster, but cuts a longer run of
 * indices than this in the middle of a quad, and then finds no rectangles in it.
 */
#define RUN_INDICES 1020

static bool fill_index_buffer(void)
{
	static const uint16_t corners[] = { 0, 1, 2, 0, 2, 3 };
	size_t count = MAX_INDICES;
	uint16_t *indices = xcalloc(count, sizeof(*indices));
	for (size_t i = 0; i < count; i++)
		indices[i] = (uint16_t)(i / LENGTH(corners) * 4 + corners[i % LENGTH(corners)]);
	bool filled = gl_fill_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, count * sizeof(*indices),
	                             GL_STATIC_DRAW);
	free(indices);
	return filled;
}

#define POINT(attribute, size, type, owner, member) \
	gl_point_attribute(attribute, size, type, sizeof(owner), offsetof(owner, member))

void batch_init(struct batch *batch)
{
	*batch = (struct batch){ 0 };
	if (strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
		batch->draw_runs = PROC(PFNGLMULTIDRAWELEMENTSEXTPROC, glMultiDrawElementsEXT);
	glGenBuffers(1, &batch->index_buffer);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->index_buffer);

	glGenBuffers(1, &batch->pass_buffer);
	glBindBuffer(GL_ARRAY_BUFFER, batch->pass_buffer);
	POINT(ATTRIBUTE_SOURCE, 4, GL_FLOAT, struct pass_vertex, source);
	POINT(ATTRIBUTE_INPUT, 4, GL_FLOAT, struct pass_vertex, input);
	POINT(ATTRIBUTE_FRAME, 4, GL_FLOAT, struct pass_vertex, frame);
	POINT(ATTRIBUTE_FILL, 4, GL_UNSIGNED_BYTE, struct pass_vertex, fill);

	glGenBuffers(1, &batch->vertex_buffer);
	glBindBuffer(GL_ARRAY_BUFFER, batch->vertex_buffer);
	POINT(ATTRIBUTE_POSITION, 3, GL_FLOAT, struct vertex, x);
	POINT(ATTRIBUTE_TEXCOORD, 2, GL_FLOAT, struct vertex, u);
	POINT(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, struct vertex, color);
	POINT(ATTRIBUTE_EXTRA, 1, GL_FLOAT, struct vertex, extra);
	for (GLuint i = 0; i < ATTRIBUTE_SOURCE; i++)
		glEnableVertexAttribArray(i);
	/* On by default, and it would speckle RGB565 targets. */
	glDisable(GL_DITHER);
}

void batch_finish(struct batch *batch)
{
	glDeleteBuffers(1, &batch->vertex_buffer);
	glDeleteBuffers(1, &batch->index_buffer);
	glDeleteBuffers(1, &batch->pass_buffer);
	array_finish(&batch->pass_vertices);
	array_finish(&batch->vertices);
}

void batch_begin_target(struct batch *batch, GLuint framebuffer, int width, int height,
                        const struct color *background)
{
	batch_flush(batch);
	batch->state = (struct batch_state){ 0 };
	batch->target_width = width;
	batch->target_height = height;
	batch->stats.target_switches++;
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glViewport(0, 0, width, height);
	batch->clip = (struct box){ 0, 0, width, height };
	glDisable(GL_SCISSOR_TEST);
	if (!background)
		return;
	glClearColor((float)background->r / 255, (float)background->g / 255,
	             (float)background->b / 255, (float)background->a / 255);
	glClear(GL_COLOR_BUFFER_BIT);
}

void batch_clip(struct batch *batch, struct box box)
{
	batch_flush(batch);
	batch->clip = box;
	glScissor(box.x, box.y, box.width, box.height);
	glEnable(GL_SCISSOR_TEST);
}

static void use_program(const struct batch *batch, const struct program *program)
{
	glUseProgram(program->id);
	glUniform2f(program->pixel_size, 2 / (float)batch->target_width,
	            2 / (float)batch->target_height);
}

bool batch_set_state(struct batch *batch, const struct batch_state *state)
{
	const struct batch_state *old = &batch->state;
	if (old->program == state->program && old->untinted == state->untinted &&
	    old->texture == state->texture && old->smooth == state->smooth &&
	    old->blend == state->blend && old->second_texture == state->second_texture &&
	    old->setup_hash == state->setup_hash)
		return false;
	batch_flush(batch);
	batch->state = *state;
	use_program(batch, state->program);
	return true;
}

void batch_set_fog(struct batch *batch, const struct draw_fog *fog)
{
	if (batch->fog.color.a || fog->color.a)
		batch_flush(batch);
	batch->fog = *fog;
}

static struct vertex *add_vertices(struct batch *batch)
{
	if (batch->vertices.count == MAX_VERTICES)
		batch_flush(batch);
	for (int i = 0; batch->state.second_texture && i < 4; i++)
		*array_push(&batch->pass_vertices) = batch->pass_vertex;
	array_reserve(&batch->vertices, batch->vertices.count + 4);
	batch->vertices.count += 4;
	return batch->vertices.items + batch->vertices.count - 4;
}

static float area_within(struct box clip, float left, float top, float right, float bottom)
{
	float across = MIN(right, (float)(clip.x + clip.width)) - MAX(left, (float)clip.x);
	float down = MIN(bottom, (float)(clip.y + clip.height)) - MAX(top, (float)clip.y);
	return across > 0 && down > 0 ? across * down : 0;
}

/* One that is clipped counts by the share of its bounds that is left. */
static float quad_area(const struct vertex *corners, struct box clip)
{
	float x[4], y[4];
	for (int i = 0; i < 4; i++) {
		x[i] = corners[i].x / corners[i].w;
		y[i] = corners[i].y / corners[i].w;
	}
	float area = fabsf((x[2] - x[0]) * (y[3] - y[1]) - (x[3] - x[1]) * (y[2] - y[0])) / 2;
	float left = MIN(MIN(x[0], x[1]), MIN(x[2], x[3]));
	float right = MAX(MAX(x[0], x[1]), MAX(x[2], x[3]));
	float top = MIN(MIN(y[0], y[1]), MIN(y[2], y[3]));
	float bottom = MAX(MAX(y[0], y[1]), MAX(y[2], y[3]));
	float inside = area_within(clip, left, top, right, bottom);
	return inside > 0 ? area * (inside / ((right - left) * (bottom - top))) : 0;
}

void batch_add_quad(struct batch *batch, const struct vertex corners[static 4])
{
	memcpy(add_vertices(batch), corners, 4 * sizeof(*corners));
	batch->needs_tint = true;
	batch->stats.shaded += quad_area(corners, batch->clip);
}

static inline struct vertex corner_of(const struct upright_quad *quad, int column, int row)
{
	return (struct vertex){ .x = quad->x[column],
		                .y = quad->y[row],
		                .w = 1,
		                .u = quad->is_sideways ? quad->down[row] : quad->across[column],
		                .v = quad->is_sideways ? quad->across[column] : quad->down[row],
		                .color = quad->color,
		                .extra = quad->extra };
}

void batch_add_upright(struct batch *batch, const struct upright_quad *restrict quad)
{
	struct vertex *corners = add_vertices(batch);
	corners[0] = corner_of(quad, 0, 0);
	corners[1] = corner_of(quad, 1, 0);
	corners[2] = corner_of(quad, 1, 1);
	corners[3] = corner_of(quad, 0, 1);
	struct color color = quad->color;
	batch->needs_tint |= !quad->is_one_to_one || (color.r & color.g & color.b & color.a) != 255;
	batch->stats.shaded +=
		area_within(batch->clip, quad->x[0], quad->y[0], quad->x[1], quad->y[1]);
}

void batch_apply_blend(enum blend blend)
{
	if (blend == BLEND_REPLACE) {
		glDisable(GL_BLEND);
		return;
	}
	glEnable(GL_BLEND);
	switch (blend) {
	default: /* to add, vertices have no alpha */
		glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
		break;
	case BLEND_MULTIPLY:
		glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
		break;
	case BLEND_MASK:
		glBlendFunc(GL_ZERO, GL_SRC_ALPHA);
		break;
	case BLEND_SCREEN:
		glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
		break;
	}
}

void batch_apply_fog(const struct program *program, const struct draw_fog *fog)
{
	struct color color = fog->color;
	double slope = 1 / MAX(fog->far - fog->near, 1e-3);
	glUniform4f(program->fog_color, (float)color.r / 255, (float)color.g / 255,
	            (float)color.b / 255, (float)color.a / 255);
	glUniform2f(program->fog_ramp, (float)slope, (float)(-fog->near * slope));
}

static bool upload_pass_vertices(struct batch *batch)
{
	for (GLuint i = ATTRIBUTE_SOURCE; i < ATTRIBUTE_COUNT; i++)
		(batch->state.second_texture ? glEnableVertexAttribArray
		                             : glDisableVertexAttribArray)(i);
	if (!batch->state.second_texture)
		return true;
	glBindBuffer(GL_ARRAY_BUFFER, batch->pass_buffer);
	bool filled = gl_fill_buffer(GL_ARRAY_BUFFER, batch->pass_vertices.items,
	                             batch->pass_vertices.count * sizeof(struct pass_vertex),
	                             GL_STREAM_DRAW);
	glBindBuffer(GL_ARRAY_BUFFER, batch->vertex_buffer);
	glActiveTexture(GL_TEXTURE1);
	texture_bind(batch->state.second_texture, false);
	glActiveTexture(GL_TEXTURE0);
	return filled;
}

static bool upload(struct batch *batch)
{
	if (!batch->has_indices)
		batch->has_indices = fill_index_buffer();
	return batch->has_indices && upload_pass_vertices(batch) &&
	       gl_fill_buffer(GL_ARRAY_BUFFER, batch->vertices.items,
	                      batch->vertices.count * sizeof(struct vertex), GL_STREAM_DRAW);
}

static void draw_indices(const struct batch *batch, size_t count)
{
	if (!batch->draw_runs) {
		glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_SHORT, NULL);
		return;
	}
	GLsizei lengths[MAX_INDICES / RUN_INDICES + 1], runs = 0;
	const void *offsets[LENGTH(lengths)];
	for (size_t first = 0; first < count; first += RUN_INDICES, runs++) {
		lengths[runs] = (GLsizei)MIN(count - first, RUN_INDICES);
		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		offsets[runs] = (const void *)(first * sizeof(uint16_t));
	}
	batch->draw_runs(GL_TRIANGLES, lengths, GL_UNSIGNED_SHORT, offsets, runs);
}

static void draw(struct batch *batch)
{
	const struct batch_state *state = &batch->state;
	if (state->untinted)
		use_program(batch, batch->needs_tint ? state->program : state->untinted);
	else
		batch_apply_fog(state->program, &batch->fog);
	texture_bind(state->texture, state->smooth);
	batch_apply_blend(state->blend);
	draw_indices(batch, batch->vertices.count / 4 * 6);
	batch->stats.draw_calls++;
	batch->stats.vertices += (unsigned)batch->vertices.count;
}

void batch_flush(struct batch *batch)
{
	if (batch->vertices.count == 0)
		return;
	if (upload(batch))
		draw(batch);
	else
		batch->has_left_out = true;
	batch->vertices.count = batch->pass_vertices.count = 0;
	batch->needs_tint = false;
}
