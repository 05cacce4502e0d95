#ifndef ASSET_MODEL_MTL_H
#define ASSET_MODEL_MTL_H

#include "asset/model/reader.h"
#include "base/table.h"

struct mtl_material {
	char *name, *picture; /* which is named from the model's folder, or NULL */
	double color[3], alpha;
	bool unlit, clamps;
	int texture; /* once it has been used */
};

#define MTL_DEFAULT ((struct mtl_material){ .color = { 1, 1, 1 }, .alpha = 1 })

/* The materials of an OBJ. Empty when zeroed. */
struct mtl_library {
	ARRAY(struct mtl_material *) all;
	struct table by_name;
	ARRAY(const struct asset_bytes *) files; /* that have been read */
};

void mtl_finish(struct mtl_library *library);
/* Adds the materials of a file that the model names. */
bool mtl_read(struct mtl_library *library, struct model_reader *reader, const char *name);
/* Gives the surface for one of them, or for MTL_DEFAULT. */
bool mtl_use(struct mtl_library *library, struct model_reader *reader,
             struct mtl_material *material, size_t *surface);

/* OBJ and MTL have one syntax. Ends the word at `*rest`, and moves that on to the next. */
char *wavefront_cut_word(char **rest);
/* Reads up to `most`, and returns how many. */
int wavefront_read_numbers(const char *text, double *numbers, int most);

#endif
