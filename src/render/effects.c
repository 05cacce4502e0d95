#include "render/effects.h"

#include <stdio.h>
#include <string.h>

#include "draw/attachment.h"
#include "draw/hash.h"
#include "render/shader_log.h"

#define NOISE_SIZE 64
#define NOISE_UNIT 2
#define FIRST_PICTURE_UNIT 3
#define RECIPROCAL_PREFIX "ss_per_"

/* What effect.frag declares begins with one of these. */
static const char *const interface_prefixes[] = { "ss_", "effect_phase", "gl_" };

struct compiled_shader {
	struct attachment attachment;
	struct list link;
	struct effect_programs *programs;
	struct program passes[MAX_SHADER_PASSES + 1];
};

/* A picture that a client's shader reads as a texture of its own. */
struct sampled_picture {
	struct attachment attachment;
	struct list link;
	struct texture texture;
	bool is_dead; /* its image has gone */
};

static void orphan_picture(struct attachment *attachment)
{
	CONTAINER_OF(attachment, struct sampled_picture, attachment)->is_dead = true;
	list_remove(&attachment->link);
}

static void destroy_compiled(struct attachment *attachment)
{
	struct compiled_shader *compiled =
		CONTAINER_OF(attachment, struct compiled_shader, attachment);
	for (size_t i = 0; i < LENGTH(compiled->passes); i++)
		*array_push(&compiled->programs->dead) = compiled->passes[i];
	list_remove(&compiled->link);
	list_remove(&attachment->link);
	free(compiled);
}

/* For `dissolve`. The seed is fixed, so that the holes are always the same. */
static void init_noise(struct texture *noise)
{
	uint32_t texels[NOISE_SIZE * NOISE_SIZE];
	for (size_t i = 0; i < LENGTH(texels); i++)
		texels[i] = (uint32_t)hash_word(1, i);
	if (!texture_load(noise, NOISE_SIZE, NOISE_SIZE, texels))
		return;
	texture_repeat(noise);
	texture_bind(noise, true);
	texture_bind_to(noise, NOISE_UNIT);
}

void effect_programs_init(struct effect_programs *programs)
{
	*programs = (struct effect_programs){ 0 };
	list_init(&programs->compiled);
	list_init(&programs->pictures);
	init_noise(&programs->noise);
}

void effect_programs_finish(struct effect_programs *programs)
{
	list_for_each_safe(struct compiled_shader, compiled, &programs->compiled, link)
		destroy_compiled(&compiled->attachment);
	list_for_each(struct sampled_picture, picture, &programs->pictures, link)
		orphan_picture(&picture->attachment);
	effect_programs_collect(programs);
	array_finish(&programs->dead);
	texture_finish(&programs->noise);
}

void effect_programs_collect(struct effect_programs *programs)
{
	array_for_each(program, &programs->dead)
		program_finish(program);
	programs->dead.count = 0;
	list_for_each_safe(struct sampled_picture, picture, &programs->pictures, link) {
		if (!picture->is_dead)
			continue;
		texture_finish(&picture->texture);
		list_remove(&picture->link);
		free(picture);
	}
}

static bool compile_pass(struct program *program, const struct shader *shader, int pass,
                         struct error *error)
{
	char defines[192], line[32];
	snprintf(line, sizeof(line), "\n#line %d\n", DECLARATIONS_LINE);
	snprintf(defines, sizeof(defines),
	         "#define EFFECT_PASS %d\n#define SS_IN_SCENE %d\n#define SS_BUILT_IN %d\n"
	         "#define SS_IN_PLACE %d\n#define SS_WRAP %d\n#define SS_DISSOLVE %d\n",
	         MIN(pass, shader->passes - 1), pass == shader->passes, shader->file != NULL,
	         shader->in_place, shader->period > 0 ? 0 : TIME_WRAP, TIME_DISSOLVE);
	const char *parts[] = {
		defines,       shader_file_text("effect.frag"),
		line,          shader->declarations ? shader->declarations : "",
		"\n#line 1\n", shader->file ? shader_file_text(shader->file) : shader->code,
		NULL,
	};
	if (!program_init_from(program, "effect.vert", parts, error)) {
		if (!shader->file)
			shader_log_tidy(error);
		return false;
	}
	glUseProgram(program->id);
	glUniform1i(program_uniform(program, "ss_input_texture"), 1);
	glUniform1i(program_uniform(program, "ss_noise"), NOISE_UNIT);
	return true;
}

const struct program *effect_programs_get(struct effect_programs *programs, struct shader *shader,
                                          struct error *error)
{
	struct attachment *known = attachment_find(&shader->attachments, programs);
	if (known)
		return CONTAINER_OF(known, struct compiled_shader, attachment)->passes;

	struct compiled_shader *compiled = xcalloc(1, sizeof(*compiled));
	compiled->attachment =
		(struct attachment){ .owner = programs, .destroy = destroy_compiled };
	compiled->programs = programs;
	list_append(&shader->attachments, &compiled->attachment.link);
	list_append(&programs->compiled, &compiled->link);
	for (int pass = 0; pass <= shader->passes; pass++) {
		if (!compile_pass(&compiled->passes[pass], shader, pass, error)) {
			destroy_compiled(&compiled->attachment);
			return NULL;
		}
	}
	return compiled->passes;
}

bool effect_programs_has(const struct effect_programs *programs, const struct shader *shader)
{
	return attachment_find(&shader->attachments, programs);
}

void effect_programs_drop(struct effect_programs *programs, const struct shader *shader)
{
	destroy_compiled(attachment_find(&shader->attachments, programs));
}

static bool is_of_interface(const char *name)
{
	for (size_t i = 0; i < LENGTH(interface_prefixes); i++)
		if (strncmp(name, interface_prefixes[i], strlen(interface_prefixes[i])) == 0)
			return true;
	return false;
}

void effect_program_report(const struct program *program, struct shader_report *report)
{
	*report = (struct shader_report){ 0 };
	array_for_each(uniform, &program->uniforms) {
		if (strcmp(uniform->name, "ss_time") == 0) {
			report->uses_time = true;
		} else if (!is_of_interface(uniform->name) &&
		           report->uniform_count++ < (int)LENGTH(report->uniforms)) {
			struct shader_uniform *entry = &report->uniforms[report->uniform_count - 1];
			snprintf(entry->name, sizeof(entry->name), "%s", uniform->name);
			entry->count = uniform->count;
		}
	}
}

/* A built-in may declare ss_per_NAME, since vc4 would otherwise divide for each pixel. */
static void set_reciprocal(const struct program *program, const struct draw_uniform *uniform)
{
	array_for_each(known, &program->uniforms)
		if (strncmp(known->name, RECIPROCAL_PREFIX, strlen(RECIPROCAL_PREFIX)) == 0 &&
		    strcmp(known->name + strlen(RECIPROCAL_PREFIX), uniform->name) == 0)
			glUniform1f(known->location, 1 / uniform->numbers[0]);
}

/* Binds it to the active unit. It reads as black while there is no memory for it. */
static void bind_picture(struct effect_programs *programs, struct image *image)
{
	struct attachment *known = attachment_find(&image->attachments, programs);
	struct sampled_picture *picture =
		known ? CONTAINER_OF(known, struct sampled_picture, attachment)
		      : xcalloc(1, sizeof(*picture));
	if (!known) {
		picture->attachment =
			(struct attachment){ .owner = programs, .destroy = orphan_picture };
		list_append(&image->attachments, &picture->attachment.link);
		list_append(&programs->pictures, &picture->link);
	}
	if (!picture->texture.id &&
	    texture_is_affordable(image->stored_width, image->stored_height))
		texture_load(&picture->texture, image->stored_width, image->stored_height,
		             image->pixels);
	glBindTexture(GL_TEXTURE_2D, picture->texture.id);
}

void effect_program_set_up(struct effect_programs *programs, const struct program *program,
                           const struct draw_list *list, const struct draw_pass *pass)
{
	GLint unit = FIRST_PICTURE_UNIT;
	if (program_uniform(program, "ss_noise") >= 0)
		texture_bind_to(&programs->noise, NOISE_UNIT);
	program_set(program, "ss_time", &pass->time, 1);
	program_set(program, "effect_phase", &pass->phase, 1);
	program_set(program, "ss_chain",
	            (float[]){ pass->resolution, 1 / pass->resolution, pass->extends_edges }, 3);
	for (size_t i = 0; i < pass->uniform_count; i++) {
		const struct draw_uniform *uniform = &list->uniforms.items[pass->first_uniform + i];
		program_set(program, uniform->name, uniform->numbers, uniform->count);
		if (pass->shader->file)
			set_reciprocal(program, uniform);
		if (uniform->image) {
			glUniform1i(program_uniform(program, uniform->name), unit);
			glActiveTexture(GL_TEXTURE0 + (GLenum)unit++);
			bind_picture(programs, uniform->image);
			glActiveTexture(GL_TEXTURE0);
		}
	}
}
