#include "asset/model/mtl.h"

#include <strings.h>

#include "base/path.h"
#include "base/saved_text.h"

#define BLANKS " \t"
#define MAX_MTL_ENTRIES 65536

char *wavefront_cut_word(char **rest)
{
	char *word = *rest + strspn(*rest, BLANKS), *end = word + strcspn(word, BLANKS);
	*rest = end + strspn(end, BLANKS);
	*end = '\0';
	return word;
}

int wavefront_read_numbers(const char *text, double *numbers, int most)
{
	int count = 0;
	for (char *end; count < most; text = end) {
		double number = strtod(text, &end);
		if (end == text || !strchr(BLANKS "#", *end))
			break;
		numbers[count++] = number;
	}
	return count;
}

void mtl_finish(struct mtl_library *library)
{
	array_for_each(material, &library->all) {
		free((*material)->name);
		free((*material)->picture);
		free(*material);
	}
	array_finish(&library->all);
	array_finish(&library->files);
	table_finish(&library->by_name);
}

/* Options come first, such as "-s 1 1 1 -clamp on", and the name may have spaces. */
static void read_map(struct mtl_material *material, const char *owner, char *rest)
{
	while (*rest == '-' && strpbrk(rest, BLANKS)) {
		const char *option = wavefront_cut_word(&rest), *value = wavefront_cut_word(&rest);
		material->clamps |= strcmp(option, "-clamp") == 0 && strcmp(value, "on") == 0;
		while (wavefront_read_numbers(rest, &(double){ 0 }, 1) && strpbrk(rest, BLANKS))
			wavefront_cut_word(&rest);
	}
	free(material->picture);
	material->picture = *rest ? path_beside(owner, text_trim(rest, "\"")) : NULL;
}

static void read_statement(struct mtl_material *material, const char *owner, const char *keyword,
                           char *rest)
{
	double numbers[3];
	int count = wavefront_read_numbers(rest, numbers, 3);
	if (strcasecmp(keyword, "map_Kd") == 0)
		read_map(material, owner, rest);
	else if (count && strcasecmp(keyword, "Kd") == 0)
		for (int i = 0; i < 3; i++)
			material->color[i] = numbers[i < count ? i : 0];
	else if (count && strcasecmp(keyword, "d") == 0)
		material->alpha = numbers[0];
	/* Some programs write "Tr 1" for what is opaque. */
	else if (count && strcasecmp(keyword, "Tr") == 0 && numbers[0] > 0 && numbers[0] < 1)
		material->alpha = 1 - numbers[0];
	else if (count && strcasecmp(keyword, "illum") == 0)
		material->unlit = numbers[0] == 0;
}

static bool read_lines(struct mtl_library *library, const char *name, char *text,
                       struct error *error)
{
	struct mtl_material *material = NULL;
	while (text) {
		char *rest = text_trim(text_cut_line(&text), BLANKS);
		const char *keyword = wavefront_cut_word(&rest);
		if (strcasecmp(keyword, "newmtl") != 0) {
			if (material)
				read_statement(material, name, keyword, rest);
			continue;
		}
		if (library->all.count == MAX_MTL_ENTRIES)
			return error_set(error, "it has over %d materials", MAX_MTL_ENTRIES);
		material = *array_push(&library->all) = xcalloc(1, sizeof(*material));
		*material = MTL_DEFAULT;
		material->name = xstrdup(rest);
		table_put(&library->by_name, material->name, material);
	}
	return true;
}

bool mtl_read(struct mtl_library *library, struct model_reader *reader, const char *name)
{
	const struct asset_bytes *file;
	if (!model_open(reader, name, &file))
		return false;
	for (size_t i = 0; i < library->files.count; i++)
		if (library->files.items[i] == file)
			return true;
	*array_push(&library->files) = file;
	if (!file)
		return true;
	if (!memory_reserve(reader->input->claim, 2 * file->size, reader->error))
		return false;
	struct asset_bytes copy = { xcalloc(file->size + 2, 1), file->size };
	memcpy(copy.data, file->data, file->size);
	bool ok = asset_strip_mark(&copy, reader->error) &&
	          read_lines(library, name, copy.data, reader->error);
	free(copy.data);
	return ok || error_prefix(reader->error, "%s", name);
}

static bool load_texture(struct mtl_library *library, struct model_reader *reader,
                         struct mtl_material *material)
{
	const struct asset_bytes *file;
	if (!model_open(reader, material->picture, &file))
		return false;
	if (!model_add_texture(reader, file, &material->texture))
		return error_prefix(reader->error, "%s", material->picture);
	for (size_t i = 0; material->texture && i < library->all.count; i++) {
		struct mtl_material *other = library->all.items[i];
		if (other->picture && strcmp(other->picture, material->picture) == 0)
			other->texture = material->texture;
	}
	return true;
}

bool mtl_use(struct mtl_library *library, struct model_reader *reader,
             struct mtl_material *material, size_t *surface)
{
	if (material->picture && !material->texture && !load_texture(library, reader, material))
		return false;
	/* Some programs leave it black, and mean the picture to take its place. */
	double *color = material->color;
	if (material->picture && color[0] + color[1] + color[2] == 0)
		color[0] = color[1] = color[2] = 1;
	enum model_wrap wrap = material->clamps ? WRAP_CLAMP : WRAP_REPEAT;
	return model_add_material(reader,
	                          &(struct model_material){ .texture = material->texture,
	                                                    .wrap = { wrap, wrap },
	                                                    .cutoff = 0.5F,
	                                                    .blends = material->alpha < 1,
	                                                    .unlit = material->unlit },
	                          surface);
}
