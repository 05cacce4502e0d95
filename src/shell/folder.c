#include "shell/folder.h"

#include <errno.h>
#include <string.h>

#include "asset/formats/arrival.h"
#include "base/log.h"
#include "base/loop.h"
#include "draw/hash.h"

#define MAX_LOGGED_FILES 32
#define MAX_RESHUFFLES 32

static char *with_slash(const char *path)
{
	return xasprintf("%s%s", path, *basename(path) ? "/" : "");
}

struct folder *folder_create(struct transaction *transaction, const char *path, bool shuffles)
{
	struct folder *folder = xcalloc(1, sizeof(*folder));
	char *full = file_access_full_path(file_set_access(&transaction->files), path);
	*folder = (struct folder){ with_slash(full), shuffles, .logged = json_object() };
	free(full);
	return folder;
}

static void drop_found(struct folder *folder)
{
	object_unref((struct object *)folder->stage);
	free(folder->found.name);
	folder->stage = NULL;
	folder->found.name = NULL;
}

void folder_destroy(struct folder *folder)
{
	if (!folder)
		return;
	drop_found(folder);
	resource_unref((struct resource *)folder->listing);
	json_decref(folder->logged);
	free(folder->path);
	free(folder);
}

static bool load(struct transaction *transaction, enum asset_kind kind, const char *path,
                 struct resource **content)
{
	return transaction_load(transaction, &(struct asset_query){ .kind = kind, .path = path },
	                        content);
}

/* A file server gives its causes only as words. */
static bool failed_with(const struct transaction *transaction, int cause)
{
	return strstr(transaction->error.message, strerror(cause));
}

bool folder_detect(struct transaction *transaction, const char *path, bool *is_folder)
{
	const char *name = basename(path), *extension = strrchr(name, '.');
	*is_folder = !*name;
	if (*is_folder || (extension && strcasecmp(extension, ".json") == 0))
		return true;
	char *full = file_access_full_path(file_set_access(&transaction->files), path);
	char *as_folder = with_slash(full);
	struct resource *listing;
	bool ok = load(transaction, ASSET_LISTING, as_folder, &listing);
	free(as_folder);
	free(full);
	*is_folder = ok || (!extension && !failed_with(transaction, ENOTDIR));
	return !ok || listing;
}

bool folder_check(const struct folder *folder, struct transaction *transaction)
{
	return load(transaction, ASSET_LISTING, folder->path, &(struct resource *){ NULL }) ||
	       !(failed_with(transaction, ENOTDIR) || failed_with(transaction, EACCES));
}

static void log_once(struct folder *folder, const char *name, const char *fault)
{
	if (json_object_get(folder->logged, name) ||
	    json_object_size(folder->logged) == MAX_LOGGED_FILES)
		return;
	json_object_set_new_nocheck(folder->logged, name, json_true());
	bool is_last = json_object_size(folder->logged) == MAX_LOGGED_FILES;
	log_client("playlist: skipping %s%s", fault,
	           is_last ? "; the folder's other faults are not logged" : "");
}

/* Not at once, since a try may come to nothing. */
static void log_and_unmark(struct folder *folder)
{
	struct listing *listing = folder->listing;
	if (!listing)
		return;
	if (listing->is_cut) {
		char *fault = xasprintf("all but %d files of %s", MAX_FOLDER_FILES, folder->path);
		log_once(folder, "", fault);
		free(fault);
	}
	array_for_each(entry, &listing->entries) {
		if (entry->fault)
			log_once(folder, listing_name(listing, entry), entry->fault);
		free(entry->fault);
		entry->fault = NULL;
		entry->mark = LISTING_UNMARKED;
	}
}

static void set_listing(struct folder *folder, struct listing *listing)
{
	log_and_unmark(folder);
	resource_ref((struct resource *)listing);
	resource_unref((struct resource *)folder->listing);
	folder->listing = listing;
}

void folder_forget(struct folder *folder)
{
	if (!folder)
		return;
	drop_found(folder);
	set_listing(folder, NULL);
}

/* With the same names it keeps its marks, so that a change that is due need not pass junk again. */
static bool refresh(struct folder *folder, struct transaction *transaction)
{
	struct resource *content;
	bool ok = load(transaction, ASSET_LISTING, folder->path, &content);
	folder->is_missing = !ok && failed_with(transaction, ENOENT);
	if (ok && !content)
		return true;
	struct listing *listing = (struct listing *)content, *old = folder->listing;
	folder->is_stale = false;
	folder->count = listing ? listing->entries.count : 0;
	if (!listing || !old || old->digest != listing->digest) {
		set_listing(folder, listing);
		return ok;
	}
	array_for_each(entry, &old->entries)
		if (entry->mark == LISTING_ARRIVING)
			entry->mark = LISTING_UNMARKED;
	return true;
}

/* Where a name comes in a round. */
struct rank {
	uint64_t lot; /* 0 unless it is shuffled */
	const char *key, *name;
};

static struct rank rank_of(const struct folder *folder, uint64_t round,
                           const struct listing *listing, const struct listing_entry *entry)
{
	return (struct rank){ folder->shuffles ? hash_word(entry->hash, round) : 0,
		              listing_key(listing, entry), listing_name(listing, entry) };
}

static int compare(struct rank a, struct rank b)
{
	if (a.lot != b.lot)
		return a.lot < b.lot ? -1 : 1;
	int order = strcmp(a.key, b.key);
	return order ? order : strcmp(a.name, b.name);
}

/* The first that is not marked, of those that compare with `name` as `least` or more, or of all. */
static struct listing_entry *find_first(const struct folder *folder, uint64_t round,
                                        const char *name, int least)
{
	struct listing *bound = listing_of_name(name ? name : "");
	struct rank from = rank_of(folder, round, bound, bound->entries.items), best = { 0 };
	struct listing_entry *first = NULL;
	array_for_each(entry, &folder->listing->entries) {
		struct rank rank = rank_of(folder, round, folder->listing, entry);
		if (!entry->mark && (!first || compare(rank, best) < 0) &&
		    (!name || compare(rank, from) >= least)) {
			first = entry;
			best = rank;
		}
	}
	resource_unref(&bound->resource);
	return first;
}

static struct listing_entry *find_next(const struct folder *folder,
                                       const struct folder_place *place, enum folder_move move,
                                       uint64_t *round)
{
	*round = place->round;
	if (move != FOLDER_ANEW)
		return find_first(folder, *round, place->name, move == FOLDER_AFTER);
	for (int i = 0;; i++) {
		loop_yield();
		*round = hash_word(*round, 1);
		struct listing_entry *first = find_first(folder, *round, NULL, 0);
		if (!first || !folder->shuffles || !place->name || i == MAX_RESHUFFLES ||
		    strcmp(listing_name(folder->listing, first), place->name) != 0 ||
		    !find_first(folder, *round, place->name, 1))
			return first;
	}
}

static bool is_at(const struct folder_place *place, const char *name, struct file_stamp stamp)
{
	return place->name && strcmp(place->name, name) == 0 &&
	       file_stamp_equal(place->stamp, stamp);
}

/* What has gone meanwhile, or is no file, is nobody's mistake. */
static void mark_failure(struct listing_entry *entry, const struct transaction *transaction)
{
	entry->mark = LISTING_USELESS;
	if (!entry->fault && !failed_with(transaction, ENOENT) &&
	    !strstr(transaction->error.message, "not a regular file"))
		entry->fault = xstrdup(transaction->error.message);
}

/* Marks it if it cannot be shown. Gives no stage while it waits. */
static void fetch_file(struct folder *folder, struct listing_entry *entry, struct slide *slide,
                       struct transaction *transaction, struct stage **stage)
{
	struct resource *content;
	if (!load(transaction, ASSET_ARRIVAL, slide->picture.image.path, &content))
		mark_failure(entry, transaction);
	const struct arrival *arrival = (const struct arrival *)content;
	if (!arrival)
		return;
	const char *name = listing_name(folder->listing, entry);
	if (!arrival->is_whole || !arrival->is_media) {
		entry->mark = arrival->is_whole ? LISTING_USELESS : LISTING_ARRIVING;
	} else if (is_at(&folder->found, name, arrival->stamp)) {
		*stage = object_ref(&folder->stage->object);
	} else if (!slide_fetch(slide, transaction, stage)) {
		mark_failure(entry, transaction);
	} else if (*stage && !transaction_is_waiting(transaction)) {
		drop_found(folder);
		folder->found = (struct folder_place){ xstrdup(name), .stamp = arrival->stamp };
		folder->stage = object_ref(&(*stage)->object);
	}
}

bool folder_fetch(struct folder *folder, const struct slide *slide, struct transaction *transaction,
                  const struct folder_place *place, enum folder_move move, struct stage **stage)
{
	*stage = NULL;
	file_access_expect_many(file_set_access(&transaction->files), folder->path);
	if ((!folder->listing || folder->is_stale) && !refresh(folder, transaction))
		return false;
	if (!folder->listing || folder->is_stale)
		return true;

	uint64_t round;
	for (struct listing_entry *entry; (entry = find_next(folder, place, move, &round));) {
		struct slide file = *slide; /* borrows all but its path */
		file.picture.image.path =
			xasprintf("%s%s", folder->path, listing_name(folder->listing, entry));
		fetch_file(folder, entry, &file, transaction, stage);
		free(file.picture.image.path);
		folder->found.round = round;
		if (!entry->mark)
			return true;
	}
	return error_set(&transaction->error, "%s: it has no picture or video to show",
	                 folder->path);
}

bool folder_take(struct folder *folder, struct folder_place *place)
{
	bool is_same = is_at(place, folder->found.name, folder->found.stamp);
	SWAP(*place, folder->found);
	drop_found(folder);
	log_and_unmark(folder);
	return is_same;
}

bool folder_has_lost(const struct folder *folder, const char *name)
{
	if (!folder->listing)
		return folder->is_missing;
	array_for_each(entry, &folder->listing->entries)
		if (strcmp(listing_name(folder->listing, entry), name) == 0)
			return false;
	return true;
}
