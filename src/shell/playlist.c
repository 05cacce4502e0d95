#include "shell/playlist.h"

#include <string.h>

#include "base/log.h"
#include "builder/transition.h"
#include "shell/player.h"

static void finish_items(struct playlist *playlist)
{
	table_finish(&playlist->built);
	array_for_each(item, &playlist->items) {
		slide_destroy(item->slide);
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
	free(playlist);
}

void playlist_add(struct playlist *playlist, struct slide *slide)
{
	size_t index = playlist->items.count;
	*array_push(&playlist->items) = (struct playlist_item){ .slide = slide, .index = index };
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

static void move_on(struct playlist *playlist)
{
	if (++playlist->next == playlist->items.count && playlist->loops) {
		playlist->next = 0;
		shuffle(playlist, true);
	}
}

const struct playlist_item *playlist_first(struct playlist *playlist)
{
	shuffle(playlist, false);
	return &playlist->items.items[0];
}

static void log_fault(const struct playlist_item *item)
{
	log_client("playlist: skipping items[%zu]: %s", item->index, item->fault);
}

static void skip(struct playlist *playlist)
{
	struct playlist_item *item = &playlist->items.items[playlist->next];
	if (!item->fault) {
		item->fault = xstrdup(playlist->fetcher.error.message);
		log_fault(item);
	}
	playlist->failures++;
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
	const struct playlist_item *item = &playlist->items.items[playlist->next];
	playlist->fetched_stage = NULL;
	return item->is_built ? slide_fetch(item->slide, fetcher, &playlist->fetched_stage)
	                      : build_late(playlist, item->slide);
}

/* Unless `is_due`, it stops at a named stage, which may yet be added or removed. */
static enum playlist_answer find_next(struct playlist *playlist, bool is_due, struct stage **stage)
{
	*stage = NULL;
	while (playlist->next < playlist->items.count) {
		/* Two rounds, since a shuffle may put a good item at the end of the second. */
		if (playlist->failures >= 2 * playlist->items.count)
			return PLAYLIST_ALL_BAD;
		struct playlist_item *item = &playlist->items.items[playlist->next];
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
	playlist->seed = seed;
	transaction_init(&playlist->fetcher, server, fetch, handle_ready);
	return playlist;
}

static void pass_item(struct playlist *playlist)
{
	struct playlist_item *item = &playlist->items.items[playlist->next];
	free(item->fault);
	item->fault = NULL;
	playlist->playing = item->slide;
	playlist->playing_index = item->index;
	playlist->failures = 0;
	transaction_forget(&playlist->fetcher);
	move_on(playlist);
	fetch_ahead(playlist);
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

enum playlist_answer playlist_take(struct playlist *playlist, struct playlist_item *item,
                                   struct stage **stage)
{
	enum playlist_answer answer = find_next(playlist, true, stage);
	if (answer == PLAYLIST_READY) {
		*item = playlist->items.items[playlist->next];
		pass_item(playlist);
	} else if (answer == PLAYLIST_ALL_BAD) {
		playlist->failures = 0;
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

/* Of several, the first that is no earlier in the list than it was, or else the last. */
static struct playlist_item *find_playing(const struct playlist *playlist, struct playlist *saved)
{
	struct playlist_item *found = NULL;
	array_for_each(item, &saved->items)
		if (playlist->playing && (!found || found->index < playlist->playing_index) &&
		    slide_is_same(playlist->playing, item->slide))
			found = item;
	return found;
}

void playlist_replace(struct playlist *playlist, struct playlist *saved)
{
	struct playlist_item *playing = find_playing(playlist, saved);
	hand_on_stages(playlist, saved);
	transaction_forget(&playlist->fetcher);
	finish_items(playlist);
	playlist->items = saved->items;
	playlist->built = saved->built;
	playlist->loops = saved->loops;
	playlist->shuffles = saved->shuffles;
	transaction_finish(&saved->fetcher);
	free(saved);

	size_t count = playlist->items.count;
	playlist->failures = 0;
	playlist->playing = playing ? playing->slide : NULL;
	playlist->playing_index = playing ? playing->index : playlist->playing_index;
	playlist->next = MIN(playlist->playing_index + (playing != NULL), count);
	if (playlist->shuffles && playing) {
		struct playlist_item *last = &playlist->items.items[count - 1], item = *last;
		*last = *playing;
		*playing = item;
	}
	if (playlist->shuffles || (playlist->next == count && playlist->loops)) {
		playlist->next = 0;
		shuffle(playlist, playing);
	}
	handle_ready(&playlist->fetcher);
}

double playlist_pace(const struct playlist *playlist)
{
	double total = 0;
	array_for_each(item, &playlist->items)
		total += item->slide->ms;
	return total / (double)playlist->items.count;
}
