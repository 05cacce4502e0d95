#include "render/batch.h"

#define MAX_VERTICES 65536 /* what 16-bit indices reach */

static void fill_index_buffer(void)
{
	static const uint16_t corners[] = { 0, 1, 2, 0, 2, 3 };
	size_t count = MAX_VERTICES / 4 * LENGTH(corners);
	uint16_t *indices = xcalloc(count, sizeof(*indices));
	for (size_t i = 0; i < count; i++)
		indices[i] = (uint16_t)(i / LENGTH(corners) * 4 + corners[i % LENGTH(corners)]);
	glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(*indices)), indices,
	             GL_STATIC_DRAW);
	free(indices);
}

static void enable_attribute(enum attribute attribute, GLint size, GLenum type, size_t offset)
{
	glEnableVertexAttribArray(attribute);
	glVertexAttribPointer(attribute, size, type, type != GL_FLOAT, sizeof(struct vertex),
	                      (const void *)offset); /* NOLINT(performance-no-int-to-ptr) */
}

void batch_init(struct batch *batch)
{
	*batch = (struct batch){ 0 };
	glGenBuffers(1, &batch->index_buffer);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, batch->index_buffer);
	fill_index_buffer();

	glGenBuffers(1, &batch->vertex_buffer);
	glBindBuffer(GL_ARRAY_BUFFER, batch->vertex_buffer);
	enable_attribute(ATTRIBUTE_POSITION, 3, GL_FLOAT, offsetof(struct vertex, x));
	enable_attribute(ATTRIBUTE_TEXCOORD, 2, GL_FLOAT, offsetof(struct vertex, u));
	enable_attribute(ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, offsetof(struct vertex, color));
	enable_attribute(ATTRIBUTE_EXTRA, 1, GL_FLOAT, offsetof(struct vertex, extra));
	/* On by default, and it would speckle RGB565 targets. */
	glDisable(GL_DITHER);
}

void batch_finish(struct batch *batch)
{
	glDeleteBuffers(1, &batch->vertex_buffer);
	glDeleteBuffers(1, &batch->index_buffer);
	array_finish(&batch->vertices);
}

void batch_begin_target(struct batch *batch, GLuint framebuffer, int width, int height,
                        struct color premultiplied)
{
	batch_flush(batch);
	batch->state = (struct batch_state){ 0 };
	batch->target_width = width;
	batch->target_height = height;
	batch->target_switches++;
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glViewport(0, 0, width, height);
	glClearColor((float)premultiplied.r / 255, (float)premultiplied.g / 255,
	             (float)premultiplied.b / 255, (float)premultiplied.a / 255);
	glClear(GL_COLOR_BUFFER_BIT);
}

void batch_set_state(struct batch *batch, const struct batch_state *state)
{
	const struct batch_state *old = &batch->state;
	if (old->program == state->program && old->texture == state->texture &&
	    old->smooth == state->smooth && old->opaque == state->opaque &&
	    old->blend == state->blend)
		return;
	batch_flush(batch);
	batch->state = *state;
	glUseProgram(state->program->id);
	glUniform2f(state->program->pixel_size, 2 / (float)batch->target_width,
	            2 / (float)batch->target_height);
}

void batch_set_fog(struct batch *batch, const struct draw_fog *fog)
{
	if (batch->fog.color.a)
		batch_flush(batch);
	batch->fog = *fog;
}

struct vertex *batch_add_quad(struct batch *batch)
{
	if (batch->vertices.count == MAX_VERTICES)
		batch_flush(batch);
	array_reserve(&batch->vertices, batch->vertices.count + 4);
	batch->vertices.count += 4;
	return batch->vertices.items + batch->vertices.count - 4;
}

static void apply_blend(const struct batch_state *state)
{
	if (state->opaque) {
		glDisable(GL_BLEND);
		return;
	}
	glEnable(GL_BLEND);
	switch (state->blend) {
	case BLEND_NORMAL:
	case BLEND_ADD: /* its vertices have no alpha */
		glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
		break;
	case BLEND_MULTIPLY:
		glBlendFuncSeparate(GL_DST_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
		break;
	case BLEND_SCREEN:
		glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_COLOR);
		break;
	}
}

static void apply_fog(const struct program *program, const struct draw_fog *fog)
{
	struct color color = fog->color;
	double slope = 1 / MAX(fog->far - fog->near, 1e-3);
	glUniform4f(program->fog_color, (float)color.r / 255, (float)color.g / 255,
	            (float)color.b / 255, (float)color.a / 255);
	glUniform2f(program->fog_ramp, (float)slope, (float)(-fog->near * slope));
}

void batch_flush(struct batch *batch)
{
	size_t count = batch->vertices.count;
	if (count == 0)
		return;
	texture_bind(batch->state.texture, batch->state.smooth);
	apply_blend(&batch->state);
	apply_fog(batch->state.program, &batch->fog);
	glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(struct vertex)),
	             batch->vertices.items, GL_STREAM_DRAW);
	glDrawElements(GL_TRIANGLES, (GLsizei)(count / 4 * 6), GL_UNSIGNED_SHORT, NULL);
	batch->draw_calls++;
	batch->vertex_count += (unsigned)count;
	batch->vertices.count = 0;
}
