#include "shell/playlist.h"

#include "base/log.h"

void playlist_destroy(struct playlist *playlist)
{
	if (!playlist)
		return;
	transaction_finish(&playlist->fetcher);
	array_for_each(item, &playlist->items)
		slide_destroy(item->slide);
	array_finish(&playlist->items);
	free(playlist);
}

void playlist_add(struct playlist *playlist, struct slide *slide)
{
	size_t index = playlist->items.count;
	*array_push(&playlist->items) = (struct playlist_item){ .slide = slide, .index = index };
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

static void skip(struct playlist *playlist)
{
	struct playlist_item *item = &playlist->items.items[playlist->next];
	if (!item->is_bad)
		log_client("playlist: skipping items[%zu]: %s", item->index,
		           playlist->fetcher.error.message);
	item->is_bad = true;
	playlist->failures++;
	transaction_forget(&playlist->fetcher);
	move_on(playlist);
}

static bool fetch(struct transaction *fetcher)
{
	struct playlist *playlist = CONTAINER_OF(fetcher, struct playlist, fetcher);
	return slide_fetch(playlist->items.items[playlist->next].slide, fetcher,
	                   &playlist->fetched_stage);
}

/* Unless `is_due`, it stops at a named stage, which may yet be added or removed. */
static enum playlist_answer find_next(struct playlist *playlist, bool is_due, struct stage **stage)
{
	*stage = NULL;
	/* Two rounds, since a shuffle on the way may put a good item at the end of the second. */
	while (playlist->failures < 2 * playlist->items.count) {
		if (playlist->next == playlist->items.count)
			return PLAYLIST_OVER;
		const struct slide *slide = playlist->items.items[playlist->next].slide;
		if (slide->stage && !is_due)
			return PLAYLIST_READY;
		enum try_outcome outcome = transaction_try(&playlist->fetcher);
		if (outcome == TRY_COMMITTED) {
			*stage = playlist->fetched_stage;
			return PLAYLIST_READY;
		}
		object_unref((struct object *)playlist->fetched_stage);
		if (outcome == TRY_WAITING)
			return PLAYLIST_FETCHING;
		skip(playlist);
	}
	return PLAYLIST_ALL_BAD;
}

static enum playlist_answer fetch_ahead(struct playlist *playlist)
{
	struct stage *stage;
	enum playlist_answer answer = find_next(playlist, false, &stage);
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
	playlist->items.items[playlist->next].is_bad = false;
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
	playlist->fetcher.screen = transaction->screen;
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

double playlist_pace(const struct playlist *playlist)
{
	double total = 0;
	array_for_each(item, &playlist->items)
		total += item->slide->ms;
	return total / (double)playlist->items.count;
}
