#ifndef DRAW_PRESET_H
#define DRAW_PRESET_H

#include "draw/image.h"

#define MAX_PRESET_PASSES 32
#define MAX_PRESET_TEXTURES 16
#define MAX_PRESET_PARAMETERS 512
#define MAX_PRESET_SIDE 4096 /* of a pass or a lookup texture */
#define PRESET_FRAME_RATE 60
/* FrameCount travels as a float, and starts again here. Every number up to 16 divides it. */
#define PRESET_FRAME_WRAP 11531520

enum preset_wrap {
	PRESET_WRAP_BORDER,
	PRESET_WRAP_EDGE,
	PRESET_WRAP_REPEAT,
	PRESET_WRAP_MIRROR,
};

/* How a texture is read. */
struct preset_sampling {
	bool is_linear, has_mipmaps;
	enum preset_wrap wrap;
};

struct preset_scale {
	enum scale_type {
		SCALE_SOURCE,
		SCALE_VIEWPORT,
		SCALE_ABSOLUTE,
	} type;
	float factor;
};

struct preset_pass {
	char *path, *code; /* line for line the file's, without #version and #pragma parameter */
	char *alias;       /* or NULL */
	int version;       /* that the file asks for, or 0 */
	struct preset_sampling input;
	bool is_scaled; /* or else it has the size of its input; the last one, the viewport's */
	struct preset_scale scales[2];
	bool is_float, is_srgb;
	int frame_count_mod;
};

struct preset_texture {
	char *name;
	struct image *image;
	struct preset_sampling sampling;
};

struct preset_parameter {
	char *name;
	double initial, min, max;
};

/* One of RetroArch's GLSL shader presets, with the files that it names. It owns all of this. */
struct preset {
	ARRAY(struct preset_pass) passes;
	ARRAY(struct preset_texture) textures;
	ARRAY(struct preset_parameter) parameters;
	int feedback_pass; /* or -1 */
};

static inline void preset_finish(struct preset *preset)
{
	array_for_each(pass, &preset->passes) {
		free(pass->path);
		free(pass->code);
		free(pass->alias);
	}
	array_for_each(texture, &preset->textures) {
		free(texture->name);
		resource_unref((struct resource *)texture->image);
	}
	array_for_each(parameter, &preset->parameters)
		free(parameter->name);
	array_finish(&preset->passes);
	array_finish(&preset->textures);
	array_finish(&preset->parameters);
}

#endif
