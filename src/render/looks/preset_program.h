#ifndef RENDER_LOOKS_PRESET_PROGRAM_H
#define RENDER_LOOKS_PRESET_PROGRAM_H

#include "draw/preset.h"
#include "render/program.h"

#define EARLIER_FRAMES 7

/* The pictures that a pass can read. */
enum {
	PICTURE_INPUT,
	PICTURE_ORIGINAL,
	PICTURE_FEEDBACK,
	PICTURE_WHOLE, /* only coordinates, from 0 to 1 */
	PICTURE_EARLIER,
	PICTURE_PASS = PICTURE_EARLIER + EARLIER_FRAMES,
	PICTURE_LOOKUP = PICTURE_PASS + MAX_PRESET_PASSES,
	PRESET_PICTURES = PICTURE_LOOKUP + MAX_PRESET_TEXTURES,
};

/* One of RetroArch's uniforms or attributes that a pass uses. */
struct preset_input {
	GLint location;
	enum preset_meaning {
		/* Of the picture that `index` gives. */
		MEANS_TEXTURE,
		MEANS_TEXTURE_SIZE,
		MEANS_INPUT_SIZE,
		MEANS_COORDINATES,

		MEANS_PARAMETER, /* the one at `index` */
		MEANS_OUTPUT_SIZE,
		MEANS_VIEWPORT_SIZE,
		MEANS_FRAME_COUNT,
		MEANS_VERTEX,
		MEANS_WHITE,
	} meaning;
	int index;
	GLenum type; /* of a uniform */
};

/* A pass, compiled as RetroArch's GLSL driver would. Empty when zeroed. */
struct preset_program {
	struct program program;
	ARRAY(struct preset_input) inputs;
};

/* An `index` of -1 gives a pass that only copies. Needs finishing even if it fails. */
bool preset_program_init(struct preset_program *program, const struct preset *preset, int index,
                         struct error *error);
void preset_program_finish(struct preset_program *program);

#endif
