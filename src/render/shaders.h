#ifndef RENDER_SHADERS_H
#define RENDER_SHADERS_H

/* The files of data/shaders, built into the program. Ends with an empty entry. */
extern const struct shader_file {
	const char *name, *text;
} shader_files[];

#endif
