#ifndef ASSET_FORMATS_LISTING_H
#define ASSET_FORMATS_LISTING_H

#include <stdbool.h>

#include "base/array.h"
#include "base/resource.h"

#define MAX_FOLDER_FILES 100000

/* For whoever plays the folder, to keep from one try of a transaction to the next. */
enum listing_mark {
	LISTING_UNMARKED,
	LISTING_ARRIVING, /* is still being written */
	LISTING_USELESS,
};

struct listing_entry {
	uint64_t hash;      /* of its name */
	uint32_t name, key; /* places in `text` */
	enum listing_mark mark;
	char *fault; /* owned: why it is useless, if that is worth a word */
};

/*
 * The names in a folder, less hidden and temporary files, and what is plainly no file. They are in
 * no order: to find the next of a large folder is far quicker than to sort it.
 */
struct listing {
	struct resource resource;
	ARRAY(struct listing_entry) entries;
	ARRAY(char) text;
	uint64_t digest; /* the same for the same names */
	bool is_cut;     /* at MAX_FOLDER_FILES */
};

static inline const char *listing_name(const struct listing *listing,
                                       const struct listing_entry *entry)
{
	return listing->text.items + entry->name;
}

/* Keys sort by strcmp as people sort the names: "img2" before "IMG10". */
static inline const char *listing_key(const struct listing *listing,
                                      const struct listing_entry *entry)
{
	return listing->text.items + entry->key;
}

/* A listing of one name, to compare with those of a folder. */
struct listing *listing_of_name(const char *name);

#endif
