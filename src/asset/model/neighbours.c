#include "asset/model/neighbours.h"

#include "draw/hash.h"

static void destroy_file(struct resource *resource)
{
	struct raw_file *file = CONTAINER_OF(resource, struct raw_file, resource);
	free(file->bytes.data);
	free(file);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct raw_file *file = xcalloc(1, sizeof(*file));
	file->resource = (struct resource){ 1, sizeof(*file), destroy_file };
	if (!asset_read_all(&file->bytes, input, "a model's file", MAX_MODEL_FILE_SIZE, error)) {
		destroy_file(&file->resource);
		return NULL;
	}
	file->resource.bytes += file->bytes.size;
	file->hash = hash_bytes(file->bytes.size, file->bytes.data, file->bytes.size);
	return &file->resource;
}

const struct asset_decoder raw_decoder = { .decode = decode };

static void destroy(struct resource *resource)
{
	struct neighbours *neighbours = CONTAINER_OF(resource, struct neighbours, resource);
	array_for_each(neighbour, &neighbours->files) {
		free(neighbour->name);
		free(neighbour->fault);
		resource_unref((struct resource *)neighbour->file);
	}
	array_finish(&neighbours->files);
	free(neighbours);
}

struct neighbours *neighbours_create(void)
{
	struct neighbours *neighbours = xcalloc(1, sizeof(*neighbours));
	neighbours->resource = (struct resource){ .references = 1, .destroy = destroy };
	return neighbours;
}

void neighbours_add(struct neighbours *neighbours, const char *name, struct raw_file *file,
                    const char *fault)
{
	resource_ref((struct resource *)file);
	*array_push(&neighbours->files) =
		(struct neighbour){ xstrdup(name), file, file ? NULL : xstrdup(fault) };
	uint64_t hash = hash_bytes(neighbours->hash, name, strlen(name));
	neighbours->hash =
		file ? hash_word(hash, file->hash) : hash_bytes(hash, fault, strlen(fault));
}

const struct neighbour *neighbours_find(const struct neighbours *neighbours, const char *name)
{
	for (size_t i = 0; neighbours && i < neighbours->files.count; i++)
		if (strcmp(neighbours->files.items[i].name, name) == 0)
			return &neighbours->files.items[i];
	return NULL;
}
