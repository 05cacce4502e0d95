#include "command/playlist.h"

#include "base/log.h"

struct playlist *playlist_create(bool loops, bool shuffles, uint64_t seed)
{
	struct playlist *playlist = xcalloc(1, sizeof(*playlist));
	playlist->loops = loops;
	playlist->shuffles = shuffles;
	playlist->seed = seed;
	request_files_init(&playlist->fetcher.files, NULL, NULL, NULL);
	return playlist;
}

void playlist_destroy(struct playlist *playlist)
{
	if (!playlist)
		return;
	request_files_finish(&playlist->fetcher.files);
	file_access_unref(playlist->access);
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

/* So that the next fetch looks at the disk again, and the last picture can be let go. */
static void forget_files(struct playlist *playlist)
{
	request_files_finish(&playlist->fetcher.files);
	playlist->fetcher.files.access = file_access_ref(playlist->access);
}

static void skip(struct playlist *playlist)
{
	struct playlist_item *item = &playlist->items.items[playlist->next];
	if (!item->is_bad)
		log_client("playlist: skipping items[%zu]: %s", item->index,
		           playlist->fetcher.error.message);
	item->is_bad = true;
	playlist->failures++;
	forget_files(playlist);
	move_on(playlist);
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
		if (slide_fetch(slide, &playlist->fetcher, stage))
			return *stage ? PLAYLIST_READY : PLAYLIST_FETCHING;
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

static void files_ready(struct request_files *files)
{
	struct playlist *playlist = CONTAINER_OF(files, struct playlist, fetcher.files);
	if (fetch_ahead(playlist) != PLAYLIST_FETCHING)
		playlist->fetched(playlist->fetcher.display);
}

static void pass_item(struct playlist *playlist)
{
	playlist->items.items[playlist->next].is_bad = false;
	playlist->failures = 0;
	forget_files(playlist);
	move_on(playlist);
	fetch_ahead(playlist);
}

void playlist_start(struct playlist *playlist, struct request *request,
                    void (*fetched)(struct display *display))
{
	struct server *server = request->server;
	playlist->fetched = fetched;
	playlist->access = file_access_ref(request_files_access(&request->files));
	playlist->fetcher.server = server;
	playlist->fetcher.display = request_display(request);
	request_files_init(&playlist->fetcher.files, server->loader, server->asset_folder,
	                   files_ready);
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
