#include "shell/playlist.h"

#include <string.h>

#include "base/byte_escape.h"
#include "base/log.h"
#include "builder/transition.h"
#include "server/value.h"
#include "shell/player.h"

#define FOLDER_RETRY_MS 1000
#define JUNK_PER_SECOND 200 /* so that a folder with nothing else costs little */

static void finish_items(struct playlist *playlist)
{
	table_finish(&playlist->built);
	array_for_each(item, &playlist->items) {
		slide_destroy(item->slide);
		folder_destroy(item->folder);
		free(item->fault);
	}
	array_finish(&playlist->items);
}

void playlist_destroy(struct playlist *playlist)
{
	if (!playlist)
		return;
	if (playlist->fetched)
		video_expect(NULL, playlist->fetcher.server->sound);
	resource_unref(playlist->watch);
	transaction_finish(&playlist->fetcher);
	finish_items(playlist);
	slide_destroy(playlist->blank.slide);
	object_unref(&playlist->controls->object);
	free(playlist->place.name);
	free(playlist);
}

void playlist_add(struct playlist *playlist, struct slide *slide, struct folder *folder)
{
	size_t index = playlist->items.count;
	*array_push(&playlist->items) = (struct playlist_item){ slide, folder, .index = index };
	playlist->has_folders |= folder != NULL;
}

/* Two files that give their stages one name would both show the later. */
static bool claim_name(struct playlist *playlist, struct slide *slide, struct error *error)
{
	const struct slide *earlier = table_get(&playlist->built, slide->stage);
	if (!earlier)
		table_put(&playlist->built, slide->stage, slide);
	return !earlier || strcmp(earlier->file.path, slide->file.path) == 0 ||
	       error_set(error, "%s and %s both make a stage \"%s\"; give one another \"name\"",
	                 earlier->file.path, slide->file.path, slide->stage);
}

bool playlist_build(struct playlist *playlist, struct slide *slide, struct transaction *transaction)
{
	if (slide->stage)
		return transition_fetch_mask(transaction, &slide->transition);
	return slide_build(slide, transaction) &&
	       (!slide->stage || claim_name(playlist, slide, &transaction->error));
}

static size_t random_below(struct playlist *playlist, size_t limit)
{
	playlist->seed = playlist->seed * 6364136223846793005U + 1442695040888963407U;
	return (size_t)(playlist->seed >> 33) % limit;
}

/* With `follows_round`, the item that has just played does not come first. */
static void shuffle(struct playlist *playlist, bool follows_round)
{
	struct playlist_item *items = playlist->items.items;
	size_t count = playlist->items.count;
	for (size_t i = 0; playlist->shuffles && i + 1 < count; i++) {
		size_t other = i + random_below(playlist, count - i - (follows_round && i == 0));
		struct playlist_item item = items[i];
		items[i] = items[other];
		items[other] = item;
	}
}

/* Even one that does not loop waits until it has played something. */
static bool goes_round(const struct playlist *playlist)
{
	return playlist->loops || playlist->blank_shows;
}

static void move_on(struct playlist *playlist)
{
	if (++playlist->next == playlist->items.count && goes_round(playlist)) {
		playlist->next = 0;
		shuffle(playlist, true);
	}
}

static size_t position_of(const struct playlist *playlist, size_t index)
{
	array_for_each(item, &playlist->items)
		if (item->index == index)
			return (size_t)(item - playlist->items.items);
	return 0;
}

/* Gives the index, and returns any name. A text is "NAME" in the first folder, or "INDEX/NAME". */
static const char *read_start(const struct playlist *playlist, const struct numbers_or_name *start,
                              size_t *index)
{
	const char *slash = start->name ? strrchr(start->name, '/') : NULL;
	if (!start->name) {
		*index = isnan(start->numbers[0]) ? SIZE_MAX : (size_t)start->numbers[0];
		return NULL;
	}
	char *end;
	*index = strtoul(start->name, &end, 10);
	if (end != slash || end == start->name)
		for (*index = 0;
		     *index < playlist->items.count && !playlist->items.items[*index].folder;)
			++*index;
	return slash ? slash + 1 : start->name;
}

const struct playlist_item *playlist_first(struct playlist *playlist,
                                           const struct numbers_or_name *start)
{
	size_t index;
	const char *name = read_start(playlist, start, &index);
	shuffle(playlist, false);
	struct playlist_item *items = playlist->items.items;
	playlist->next = position_of(playlist, index);
	if (playlist->shuffles) {
		SWAP(items[0], items[playlist->next]);
		playlist->next = 0;
	}
	const struct playlist_item *first = &items[playlist->next];
	playlist->playing.index = first->index;
	if (name && *name && first->folder && first->index == index) {
		playlist->playing = *first;
		playlist->playing.fault = NULL;
		playlist->place.name = bytes_unescape(name);
		playlist->goes_on = true;
		playlist->next = (playlist->next + 1) % playlist->items.count;
	}
	playlist->follower = playlist->next;
	return first;
}

struct playlist_item *playlist_coming(struct playlist *playlist)
{
	return playlist->blank_comes ? &playlist->blank
	       : playlist->goes_on   ? &playlist->playing
	                             : &playlist->items.items[playlist->next];
}

bool playlist_fetch(struct playlist *playlist, struct transaction *transaction,
                    struct stage **stage)
{
	const struct playlist_item *item = playlist_coming(playlist);
	if (!item->folder)
		return slide_fetch(item->slide, transaction, stage);
	enum folder_move move = !playlist->goes_on      ? FOLDER_ANEW
	                        : playlist->blank_shows ? FOLDER_FROM
	                                                : FOLDER_AFTER;
	return folder_fetch(item->folder, item->slide, transaction, &playlist->place, move, stage);
}

struct stage *playlist_fetch_blank(struct playlist *playlist, struct transaction *transaction)
{
	if (!playlist->blank.slide) {
		json_t *json = json_pack("{ss}", "text", "");
		playlist->blank.slide = slide_create(json, &transaction->error);
		json_decref(json);
	}
	playlist->blank.slide->ms = (double)playlist_rest(playlist) / NS_PER_MS;
	playlist->blank_comes = true;
	struct stage *stage;
	playlist_fetch(playlist, transaction, &stage);
	return stage;
}

static void log_fault(const struct playlist_item *item)
{
	log_client("playlist: %s items[%zu]: %s", item->folder ? "waiting for" : "skipping",
	           item->index, item->fault);
}

static void skip(struct playlist *playlist)
{
	struct playlist_item *item = playlist_coming(playlist);
	if (playlist->goes_on) {
		playlist->goes_on = false;
		playlist->has_lost = folder_has_lost(item->folder, playlist->place.name);
		return;
	}
	if (!item->fault) {
		item->fault = xstrdup(playlist->fetcher.error.message);
		log_fault(item);
	}
	playlist->failures++;
	folder_forget(item->folder);
	transaction_forget(&playlist->fetcher);
	move_on(playlist);
}

/* The slide keeps its stage's name only from the try that is committed. */
static bool build_late(struct playlist *playlist, struct slide *slide)
{
	bool had_stage = slide->stage;
	bool ok = playlist_build(playlist, slide, &playlist->fetcher);
	if (had_stage || !slide->stage || (ok && !transaction_is_waiting(&playlist->fetcher)))
		return ok;
	if (table_get(&playlist->built, slide->stage) == slide)
		table_remove(&playlist->built, slide->stage);
	free(slide->stage);
	slide->stage = NULL;
	return ok;
}

static bool fetch(struct transaction *fetcher)
{
	struct playlist *playlist = CONTAINER_OF(fetcher, struct playlist, fetcher);
	const struct playlist_item *item = playlist_coming(playlist);
	playlist->fetched_stage = NULL;
	return item->is_built ? playlist_fetch(playlist, fetcher, &playlist->fetched_stage)
	                      : build_late(playlist, item->slide);
}

/* Unless `is_due`, it stops at a named stage, which may yet be added or removed. */
static enum playlist_answer find_next(struct playlist *playlist, bool is_due, struct stage **stage)
{
	*stage = NULL;
	while (playlist->goes_on || playlist->next < playlist->items.count) {
		/* Two rounds, since a shuffle may put a good item at the end of the second. */
		if (playlist->failures >= 2 * playlist->items.count)
			return PLAYLIST_ALL_BAD;
		struct playlist_item *item = playlist_coming(playlist);
		if (item->is_built && item->slide->stage && !is_due)
			return PLAYLIST_READY;
		enum try_outcome outcome = transaction_try(&playlist->fetcher);
		if (outcome == TRY_COMMITTED && item->is_built) {
			*stage = playlist->fetched_stage;
			return PLAYLIST_READY;
		}
		object_unref((struct object *)playlist->fetched_stage);
		if (outcome == TRY_WAITING)
			return PLAYLIST_FETCHING;
		if (outcome == TRY_COMMITTED)
			item->is_built = true;
		else
			skip(playlist);
	}
	return PLAYLIST_OVER;
}

static enum playlist_answer fetch_ahead(struct playlist *playlist)
{
	struct stage *stage;
	enum playlist_answer answer = find_next(playlist, false, &stage);
	if (stage && picture_stage_video(stage))
		video_expect(picture_stage_video(stage), playlist->fetcher.server->sound);
	object_unref((struct object *)stage);
	return answer;
}

static void handle_ready(struct transaction *fetcher)
{
	struct playlist *playlist = CONTAINER_OF(fetcher, struct playlist, fetcher);
	if (fetch_ahead(playlist) != PLAYLIST_FETCHING)
		playlist->fetched(playlist->data);
}

struct playlist *playlist_create(struct server *server, bool loops, bool shuffles, uint64_t seed)
{
	struct playlist *playlist = xcalloc(1, sizeof(*playlist));
	playlist->loops = loops;
	playlist->shuffles = shuffles;
	playlist->seed = playlist->place.round = seed;
	playlist->blank_shows = true;
	playlist->controls = stage_create(&stage_type, "playlist", 1, 1);
	transaction_init(&playlist->fetcher, server, fetch, handle_ready);
	return playlist;
}

/* Makes the item that comes the one that plays. */
static void enter_item(struct playlist *playlist)
{
	struct playlist_item *playing = &playlist->playing;
	bool was_blank = playlist->blank_shows, stays = playlist->goes_on && !was_blank;
	size_t position =
		playlist->goes_on ? position_of(playlist, playing->index) : playlist->next;
	struct playlist_item *item = &playlist->items.items[position];
	bool repeats = !was_blank && item->slide == playing->slide;
	if (playing->folder != item->folder)
		folder_forget(playing->folder);
	if (item->folder)
		repeats &= folder_take(item->folder, &playlist->place);
	free(item->fault);
	item->fault = NULL;
	item->is_built = true;
	*playing = *item;
	playing->repeats = repeats;
	playlist->goes_on = item->folder;
	playlist->blank_shows = playlist->has_lost = false;
	if (!stays) {
		playlist->next = position;
		move_on(playlist);
		playlist->follower = playlist->next;
	}
}

/* Returns a copy of it. */
static struct playlist_item pass_item(struct playlist *playlist)
{
	playlist->failures = 0;
	playlist->has_looked = false;
	transaction_forget(&playlist->fetcher);
	if (playlist->blank_comes) {
		playlist->blank_comes = false;
		playlist->blank_shows = true;
		return playlist->blank;
	}
	enter_item(playlist);
	fetch_ahead(playlist);
	return playlist->playing;
}

void playlist_start(struct playlist *playlist, struct transaction *transaction,
                    void (*fetched)(void *data), void *data)
{
	playlist->fetched = fetched;
	playlist->data = data;
	array_for_each(item, &playlist->items)
		if (item->fault)
			log_fault(item);
	playlist->fetcher.screen = transaction->screen;
	playlist->fetcher.is_trusted = transaction->is_trusted;
	file_set_reset(&playlist->fetcher.files,
	               file_access_renew_standing(file_set_access(&transaction->files)));
	pass_item(playlist);
}

/*
 * What was fetched ahead may be hours old, so folders are listed again when a change is due. That
 * needs no watch, and so works on any mount. A file that is unchanged is not decoded again.
 */
static void look_again(struct playlist *playlist)
{
	bool is_folder_next = playlist->next < playlist->items.count &&
	                      playlist->items.items[playlist->next].folder;
	playlist->has_looked = true;
	if (!playlist->playing.folder && !is_folder_next && !playlist->failures)
		return;
	transaction_forget(&playlist->fetcher);
	array_for_each(item, &playlist->items)
		if (item->folder)
			item->folder->is_stale = true;
	playlist->goes_on = playlist->playing.folder;
	playlist->failures = 0;
	if (!playlist->shuffles)
		playlist->next = playlist->follower;
}

enum playlist_answer playlist_take(struct playlist *playlist, struct playlist_item *item,
                                   struct stage **stage)
{
	if (playlist->has_folders && !playlist->has_looked) {
		if (transaction_is_waiting(&playlist->fetcher))
			return PLAYLIST_FETCHING;
		look_again(playlist);
	}
	enum playlist_answer answer = find_next(playlist, true, stage);
	if (answer == PLAYLIST_ALL_BAD && playlist->has_lost && !playlist->blank_shows) {
		*stage = playlist_fetch_blank(playlist, &playlist->fetcher);
		answer = PLAYLIST_READY;
	}
	if (answer == PLAYLIST_READY) {
		*item = pass_item(playlist);
	} else if (answer == PLAYLIST_ALL_BAD) {
		playlist->failures = 0;
		playlist->has_looked = false;
	}
	return answer;
}

/* To load them again would wipe what clients have done to them. */
static void hand_on_stages(const struct playlist *playlist, struct playlist *saved)
{
	struct table by_path = { 0 };
	array_for_each(item, &playlist->items)
		if (item->slide->file.path && item->slide->stage)
			table_put(&by_path, item->slide->file.path, item->slide);
	array_for_each(item, &saved->items) {
		struct slide *slide = item->slide;
		const struct slide *old =
			slide->file.path ? table_get(&by_path, slide->file.path) : NULL;
		if (old && slide_is_same(old, slide)) {
			slide->stage = xstrdup(old->stage);
			table_put(&saved->built, slide->stage, slide);
		}
	}
	table_finish(&by_path);
}

static bool is_same(const struct playlist_item *a, const struct playlist_item *b)
{
	if (a->folder || b->folder)
		return a->folder && b->folder && strcmp(a->folder->path, b->folder->path) == 0;
	return a->slide && slide_is_same(a->slide, b->slide);
}

/* Of several, the first that is no earlier in the list than it was, or else the last. */
static struct playlist_item *find_playing(const struct playlist *playlist, struct playlist *saved)
{
	struct playlist_item *found = NULL;
	array_for_each(item, &saved->items)
		if ((!found || found->index < playlist->playing.index) &&
		    is_same(&playlist->playing, item))
			found = item;
	return found;
}

void playlist_replace(struct playlist *playlist, struct playlist *saved)
{
	struct playlist_item *playing = find_playing(playlist, saved);
	hand_on_stages(playlist, saved);
	transaction_forget(&playlist->fetcher);
	SWAP(playlist->items, saved->items);
	SWAP(playlist->built, saved->built);
	SWAP(playlist->controls, saved->controls);
	playlist->loops = saved->loops;
	playlist->shuffles = saved->shuffles;
	playlist->has_folders = saved->has_folders;
	playlist_destroy(saved);

	size_t count = playlist->items.count, index = playlist->playing.index;
	playlist->failures = 0;
	playlist->playing = playing ? *playing : (struct playlist_item){ .index = index };
	playlist->goes_on = playlist->playing.folder;
	playlist->has_lost = !playing && playlist->has_folders;
	playlist->next = MIN(playlist->playing.index + (playing != NULL), count);
	if (playlist->shuffles && playing) {
		struct playlist_item *last = &playlist->items.items[count - 1], item = *last;
		*last = *playing;
		*playing = item;
	}
	if (playlist->shuffles || (playlist->next == count && goes_round(playlist))) {
		playlist->next = 0;
		shuffle(playlist, playing);
	}
	playlist->follower = playlist->next;
	handle_ready(&playlist->fetcher);
}

double playlist_pace(const struct playlist *playlist)
{
	double total = 0;
	array_for_each(item, &playlist->items)
		total += item->slide->ms;
	return total / (double)playlist->items.count;
}

int64_t playlist_rest(const struct playlist *playlist)
{
	if (!playlist->has_folders)
		return PLAYLIST_RETRY_DELAY;
	size_t junk = 0;
	array_for_each(item, &playlist->items)
		junk += item->folder ? item->folder->count : 0;
	return llround(fmin(playlist_pace(playlist), FOLDER_RETRY_MS) * NS_PER_MS) +
	       (int64_t)(junk / JUNK_PER_SECOND) * NS_PER_SECOND;
}

json_t *playlist_describe(const struct playlist *playlist)
{
	const struct playlist_item *item = &playlist->playing;
	if (playlist->blank_shows || !item->slide)
		return NULL;
	char *path =
		item->folder ? xasprintf("%s%s", item->folder->path, playlist->place.name) : NULL;
	json_t *image = path ? path_to_json(path)
	                     : json_incref(json_object_get(item->slide->json, "image"));
	free(path);
	return json_pack("{sI ss* so*}", "index", (json_int_t)item->index, "stage",
	                 item->slide->stage, "image", image);
}

json_t *playlist_place(const struct playlist *playlist)
{
	const struct playlist_item *item = &playlist->playing;
	if (!item->folder)
		return json_integer((json_int_t)item->index);
	if (playlist->items.count == 1)
		return path_to_json(playlist->place.name);
	char *text = xasprintf("%zu/%s", item->index, playlist->place.name);
	json_t *place = path_to_json(text);
	free(text);
	return place;
}
