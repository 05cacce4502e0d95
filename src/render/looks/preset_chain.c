/*
 * Shaders count on RetroArch's textures, so these are the same: each picture lies in the corner of
 * one whose sides are powers of two. That also lets GLES 2.0 repeat them and make mipmaps.
 */
#include "render/looks/preset_chain.h"

#include <string.h>

#include "render/gl.h"
#include "render/looks/preset_program.h"

#define LEAST_SOURCE_SIDE 256

struct preset_chain {
	struct batch *batch;
	struct preset_program copy, programs[MAX_PRESET_PASSES];
	GLuint vertex_array, vertex_buffer; /* its own, so that the batch's attributes stay */
	PFNGLBINDVERTEXARRAYOESPROC bind_vertex_array;
	bool moves;
	int depth; /* how many earlier frames it reads */

	/*
	 * A frame may be drawn again after a change, at moments that no clock decides. Only its
	 * first drawing is remembered, in the `kept` pictures, so that the next frame is
	 * repeatable.
	 */
	float frame; /* -1 if it remembers none */
	struct preset_picture kept_original, kept_feedback;
	struct preset_picture pictures[PRESET_PICTURES];
};

/* One frame's way through the passes. */
struct run {
	struct preset_chain *chain;
	const struct preset *preset;
	const struct draw_uniform *parameters;
	struct preset_picture *pictures[PRESET_PICTURES];
	int viewport[2], frame_count;
};

/* What a pass has been given so far. */
struct feed {
	GLint units;
	int attributes;
	float corners[MAX_PRESET_TEXTURES * 4][8];
};

static void feed_attribute(struct feed *feed, GLint location, const float corners[static 8])
{
	if (feed->attributes == (int)LENGTH(feed->corners))
		return;
	size_t offset = (size_t)feed->attributes * sizeof(*feed->corners);
	memcpy(feed->corners[feed->attributes++], corners, sizeof(*feed->corners));
	glEnableVertexAttribArray((GLuint)location);
	gl_point_attribute((GLuint)location, 2, GL_FLOAT, 0, offset);
}

/* A shader that was ported from slang may have the reciprocals too. */
static void set_size(const struct preset_input *input, int width, int height)
{
	float size[] = { (float)width, (float)height, 1 / (float)width, 1 / (float)height };
	(input->type == GL_FLOAT_VEC4 ? glUniform4fv : glUniform2fv)(input->location, 1, size);
}

static void feed_picture(struct feed *feed, const struct preset_input *input,
                         const struct preset_picture *picture)
{
	const struct texture *texture = &picture->texture;
	float across = texture->id ? (float)picture->width / (float)texture->width : 1;
	float down = texture->id ? (float)picture->height / (float)texture->height : 1;
	if (input->meaning == MEANS_COORDINATES) {
		feed_attribute(feed, input->location,
		               (float[]){ 0, 0, across, 0, 0, down, across, down });
	} else if (input->meaning == MEANS_TEXTURE_SIZE) {
		set_size(input, texture->width, texture->height);
	} else if (input->meaning == MEANS_INPUT_SIZE) {
		set_size(input, picture->width, picture->height);
	} else if (input->index != PICTURE_INPUT) {
		glActiveTexture(GL_TEXTURE0 + (GLenum)++feed->units);
		glBindTexture(GL_TEXTURE_2D, texture->id);
		glUniform1i(input->location, feed->units);
	}
}

static void set_number(const struct preset_input *input, float number)
{
	if (input->type == GL_FLOAT)
		glUniform1f(input->location, number);
	else
		glUniform1i(input->location, (GLint)CLAMP(number, -1e9F, 1e9F));
}

static void feed_input(const struct run *run, struct feed *feed, const struct preset_input *input,
                       const struct preset_picture *target, bool is_flipped)
{
	float top = is_flipped, bottom = !is_flipped;
	switch (input->meaning) {
	case MEANS_PARAMETER:
		set_number(input, run->parameters ? run->parameters[input->index].numbers[0] : 0);
		break;
	case MEANS_OUTPUT_SIZE:
		set_size(input, target->width, target->height);
		break;
	case MEANS_VIEWPORT_SIZE:
		set_size(input, run->viewport[0], run->viewport[1]);
		break;
	case MEANS_FRAME_COUNT:
		set_number(input, (float)run->frame_count);
		break;
	case MEANS_VERTEX:
		feed_attribute(feed, input->location,
		               (float[]){ 0, top, 1, top, 0, bottom, 1, bottom });
		break;
	case MEANS_WHITE:
		glVertexAttrib4f((GLuint)input->location, 1, 1, 1, 1);
		break;
	default:
		feed_picture(feed, input, run->pictures[input->index]);
	}
}

static void draw(const struct run *run, const struct preset_program *program,
                 struct preset_picture *target, bool is_flipped)
{
	struct preset_chain *chain = run->chain;
	struct batch *batch = chain->batch;
	batch_begin_target(batch, texture_framebuffer(&target->texture), target->width,
	                   target->height, &(struct color){ 0 });
	glUseProgram(program->program.id);
	glDisable(GL_BLEND);
	chain->bind_vertex_array(chain->vertex_array);
	glBindBuffer(GL_ARRAY_BUFFER, chain->vertex_buffer);

	struct feed feed = { 0 };
	array_for_each(input, &program->inputs)
		feed_input(run, &feed, input, target, is_flipped);
	glActiveTexture(GL_TEXTURE0);
	glBindTexture(GL_TEXTURE_2D, run->pictures[PICTURE_INPUT]->texture.id);
	if (gl_fill_buffer(GL_ARRAY_BUFFER, feed.corners,
	                   sizeof(*feed.corners) * (size_t)feed.attributes, GL_STREAM_DRAW))
		glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
	batch->stats.draw_calls++;
	batch->stats.vertices += 4;
	batch->stats.shaded += target->width * target->height;

	array_for_each(input, &program->inputs)
		if (input->meaning == MEANS_COORDINATES || input->meaning == MEANS_VERTEX)
			glDisableVertexAttribArray((GLuint)input->location);
	chain->bind_vertex_array(0);
	glBindBuffer(GL_ARRAY_BUFFER, batch->vertex_buffer);
}

static void update_mipmaps(const struct preset_picture *picture, struct preset_sampling sampling)
{
	if (!sampling.has_mipmaps)
		return;
	glBindTexture(GL_TEXTURE_2D, picture->texture.id);
	glGenerateMipmap(GL_TEXTURE_2D);
}

static struct run start_run(struct preset_chain *chain, const struct preset *preset)
{
	struct run run = { .chain = chain, .preset = preset };
	for (size_t i = 0; i < PRESET_PICTURES; i++)
		run.pictures[i] = &chain->pictures[i];
	return run;
}

static int power_of_two(double least)
{
	int side = 1;
	while (side < least && side < preset_picture_limit())
		side *= 2;
	return side;
}

static bool copy_canvas(struct run *run, const struct texture *canvas, struct preset_picture *to)
{
	struct preset_sampling sampling = run->preset->passes.items[0].input;
	int side = power_of_two(MAX(MAX(canvas->width, canvas->height), LEAST_SOURCE_SIDE));
	if (!preset_picture_reserve(to, side, side, NULL, sampling))
		return false;
	to->width = canvas->width;
	to->height = canvas->height;
	struct preset_picture from = { *canvas, canvas->width, canvas->height };
	run->pictures[PICTURE_INPUT] = &from;
	draw(run, &run->chain->copy, to, false);
	run->pictures[PICTURE_INPUT] = to;
	update_mipmaps(to, sampling);
	return true;
}

/* Frames from before its first are the same as that, so nothing fades in. */
static bool take_canvas(struct run *run, const struct texture *canvas, bool is_new)
{
	struct preset_chain *chain = run->chain;
	struct preset_picture *earlier = &chain->pictures[PICTURE_EARLIER];
	if (is_new && chain->depth) {
		for (int i = chain->depth - 1; i > 0; i--)
			SWAP(earlier[i], earlier[i - 1]);
		SWAP(earlier[0], chain->kept_original);
		run->pictures[PICTURE_ORIGINAL] = &chain->kept_original;
	}
	for (int i = 0; i < chain->depth; i++)
		if ((!earlier[i].texture.id || earlier[i].width != canvas->width ||
		     earlier[i].height != canvas->height) &&
		    !copy_canvas(run, canvas, &earlier[i]))
			return false;
	return copy_canvas(run, canvas, run->pictures[PICTURE_ORIGINAL]);
}

/* Along one axis: a picture's size, and the size that its texture has room for. */
struct extent {
	int size;
	double room;
};

static struct extent scale_extent(struct extent from, struct preset_scale scale, int viewport)
{
	int base = scale.type == SCALE_SOURCE     ? from.size
	           : scale.type == SCALE_VIEWPORT ? viewport
	                                          : 1;
	int size = (int)CLAMP(scale.factor * (float)base, 1, (float)preset_picture_limit());
	return (struct extent){ size, scale.type == SCALE_SOURCE ? CLAMP(from.room * scale.factor,
		                                                         size, MAX_PRESET_SIDE)
		                                                 : size };
}

static bool reserve_target(const struct run *run, size_t index, struct preset_picture *picture,
                           const struct extent extents[static 2])
{
	const struct preset *preset = run->preset;
	const struct preset_pass *pass = &preset->passes.items[index];
	bool is_last = index + 1 == preset->passes.count;
	bool is_exact = is_last && preset->feedback_pass != (int)index;
	picture->width = extents[0].size;
	picture->height = extents[1].size;
	return preset_picture_reserve(
		picture, is_exact ? extents[0].size : power_of_two(extents[0].room),
		is_exact ? extents[1].size : power_of_two(extents[1].room),
		preset_pass_has_format(preset, index) ? pass : NULL,
		is_last ? (struct preset_sampling){ .wrap = PRESET_WRAP_EDGE } : pass[1].input);
}

/* A last pass with no scale is RetroArch's window, whose gl_FragCoord counts from the bottom. */
static bool is_on_window(const struct preset *preset, size_t index)
{
	return !preset_pass_has_format(preset, index) && preset->feedback_pass != (int)index;
}

/* Returns about how many more bytes the passes need. */
static double measure_targets(const struct run *run, struct extent extents[][2])
{
	const struct preset *preset = run->preset;
	const struct preset_picture *original = run->pictures[PICTURE_ORIGINAL];
	const struct extent *from =
		(struct extent[]){ { original->width, original->texture.width },
		                   { original->height, original->texture.height } };
	double bytes = 0;
	for (size_t i = 0; i < preset->passes.count; from = extents[i++]) {
		const struct preset_pass *pass = &preset->passes.items[i];
		bool fills = !preset_pass_has_format(preset, i);
		for (size_t axis = 0; axis < 2; axis++)
			extents[i][axis] =
				scale_extent(from[axis],
			                     fills ? (struct preset_scale){ SCALE_VIEWPORT, 1 }
			                           : pass->scales[axis],
			                     run->viewport[axis]);
		if (!run->pictures[PICTURE_PASS + i]->texture.id)
			bytes += (pass->is_float ? 8.0 : 4.0) * power_of_two(extents[i][0].room) *
			         power_of_two(extents[i][1].room);
	}
	return bytes;
}

/* Earlier passes can read the feedback, so every picture is there before any is drawn. */
static bool reserve_targets(struct run *run)
{
	const struct preset *preset = run->preset;
	struct extent extents[MAX_PRESET_PASSES][2];
	/* Asked for as a whole, or each frame would fill the budget only to give it back. */
	double bytes = measure_targets(run, extents);
	if (!gpu_bytes_are_affordable((size_t)fmin(bytes, INT32_MAX)))
		return false;
	for (size_t i = 0; i < preset->passes.count; i++)
		if (!reserve_target(run, i, run->pictures[PICTURE_PASS + i], extents[i]) ||
		    (preset->feedback_pass == (int)i &&
		     !reserve_target(run, i, run->pictures[PICTURE_FEEDBACK], extents[i])))
			return false;
	for (size_t i = 0; i < preset->textures.count; i++)
		if (!preset_picture_load(run->pictures[PICTURE_LOOKUP + i],
		                         &preset->textures.items[i]))
			return false;
	return true;
}

struct preset_picture *preset_chain_run(struct preset_chain *chain, const struct draw_list *list,
                                        const struct texture *canvas, const int viewport[static 2],
                                        bool *is_flipped)
{
	const struct draw_pass *effect = &list->output_effect;
	const struct preset *preset = effect->shader->preset;
	struct run run = start_run(chain, preset);
	memcpy(run.viewport, viewport, sizeof(run.viewport));
	run.parameters =
		effect->uniform_count ? &list->uniforms.items[effect->first_uniform] : NULL;
	bool is_new = effect->time != chain->frame;
	chain->frame = effect->time;
	if (is_new && preset->feedback_pass >= 0) {
		SWAP(chain->pictures[PICTURE_FEEDBACK], chain->kept_feedback);
		run.pictures[PICTURE_PASS + preset->feedback_pass] = &chain->kept_feedback;
	}
	if (!take_canvas(&run, canvas, is_new) || !reserve_targets(&run)) {
		preset_chain_shed(chain);
		return NULL;
	}
	for (size_t i = 0; i < preset->passes.count; i++) {
		const struct preset_pass *pass = &preset->passes.items[i];
		struct preset_picture *target = run.pictures[PICTURE_PASS + i];
		run.frame_count = (int)effect->time % (pass->frame_count_mod ? pass->frame_count_mod
		                                                             : PRESET_FRAME_WRAP);
		*is_flipped = is_on_window(preset, i);
		draw(&run, &chain->programs[i], target, *is_flipped);
		if (i + 1 < preset->passes.count)
			update_mipmaps(target, pass[1].input);
		run.pictures[PICTURE_INPUT] = target;
	}
	return run.pictures[PICTURE_INPUT];
}

static void note_inputs(struct preset_chain *chain, const struct preset_program *program)
{
	array_for_each(input, &program->inputs) {
		bool is_texture = input->meaning == MEANS_TEXTURE;
		bool is_earlier = input->meaning <= MEANS_COORDINATES &&
		                  input->index >= PICTURE_EARLIER && input->index < PICTURE_PASS;
		if (is_earlier)
			chain->depth = MAX(chain->depth, input->index - PICTURE_EARLIER + 1);
		chain->moves |= input->meaning == MEANS_FRAME_COUNT ||
		                (is_texture && (is_earlier || input->index == PICTURE_FEEDBACK));
	}
}

/* The driver finishes a program at its first draw, and only then finds it too large. */
static bool try_pass(struct preset_chain *chain, const struct preset *preset,
                     const struct preset_program *program, struct precompiler *precompiler)
{
	struct run run = start_run(chain, preset);
	struct preset_picture from = { precompiler->picture, 1, 1 };
	for (size_t i = 0; i < PRESET_PICTURES; i++)
		run.pictures[i] = &from;
	texture_framebuffer(&precompiler->page);
	draw(&run, program, &(struct preset_picture){ precompiler->page, 1, 1 }, false);
	return precompiler_end_draw(precompiler);
}

static bool compile(struct preset_chain *chain, const struct preset *preset,
                    struct precompiler *precompiler, struct error *error)
{
	for (int i = -1; i < (int)preset->passes.count; i++) {
		struct preset_program *program = i < 0 ? &chain->copy : &chain->programs[i];
		if (!preset_program_init(program, preset, i, error))
			return false;
		note_inputs(chain, program);
		if (!try_pass(chain, preset, program, precompiler) && i >= 0)
			return error_set(error, "%s: the GPU has too few registers for the shader",
			                 preset->passes.items[i].path);
	}
	return true;
}

struct preset_chain *preset_chain_create(const struct preset *preset,
                                         struct precompiler *precompiler, struct error *error)
{
	struct preset_chain *chain = xcalloc(1, sizeof(*chain));
	chain->batch = precompiler->batch;
	chain->frame = -1;
	/* Every driver of Mesa's has GL_OES_vertex_array_object. */
	chain->bind_vertex_array = PROC(PFNGLBINDVERTEXARRAYOESPROC, glBindVertexArrayOES);
	PROC(PFNGLGENVERTEXARRAYSOESPROC, glGenVertexArraysOES)(1, &chain->vertex_array);
	glGenBuffers(1, &chain->vertex_buffer);
	if (preset_pictures_check(preset, error) && compile(chain, preset, precompiler, error))
		return chain;
	preset_chain_destroy(chain);
	return NULL;
}

void preset_chain_destroy(struct preset_chain *chain)
{
	preset_chain_shed(chain);
	preset_program_finish(&chain->copy);
	for (size_t i = 0; i < MAX_PRESET_PASSES; i++)
		preset_program_finish(&chain->programs[i]);
	PROC(PFNGLDELETEVERTEXARRAYSOESPROC, glDeleteVertexArraysOES)(1, &chain->vertex_array);
	glDeleteBuffers(1, &chain->vertex_buffer);
	free(chain);
}

bool preset_chain_moves(const struct preset_chain *chain)
{
	return chain->moves;
}

void preset_chain_shed(struct preset_chain *chain)
{
	for (size_t i = 0; i < PRESET_PICTURES; i++)
		texture_finish(&chain->pictures[i].texture);
	texture_finish(&chain->kept_original.texture);
	texture_finish(&chain->kept_feedback.texture);
	chain->frame = -1;
}
