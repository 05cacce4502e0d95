#ifndef ASSET_MODEL_NEIGHBOURS_H
#define ASSET_MODEL_NEIGHBOURS_H

#include "asset/decoder.h"
#include "base/array.h"

#define MAX_MODEL_FILE_SIZE (128 << 20)
#define MAX_MODEL_FILES 256

/* All of a file, as it is. */
struct raw_file {
	struct resource resource;
	struct asset_bytes bytes;
	uint64_t hash;
};

struct neighbour {
	char *name;
	struct raw_file *file; /* or else */
	char *fault;           /* why it cannot be read */
};

/* The files that a model names, for a query. Only a transaction can open them. */
struct neighbours {
	struct resource resource;
	ARRAY(struct neighbour) files;
	uint64_t hash;
};

/* None yet, and one reference. */
struct neighbours *neighbours_create(void);
void neighbours_add(struct neighbours *neighbours, const char *name, struct raw_file *file,
                    const char *fault);
/* NULL if it is not among them. `neighbours` may be NULL. */
const struct neighbour *neighbours_find(const struct neighbours *neighbours, const char *name);

#endif
