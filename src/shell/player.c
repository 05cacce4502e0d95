#include "shell/player.h"

#include "base/log.h"
#include "scene/nodes/playhead.h"
#include "server/events.h"
#include "server/value.h"
#include "sound/sound.h"

/* Steps of a rounded 1000/30 ms fall just short of a video's end, and are meant to reach it. */
#define SLACK (NS_PER_MS * 9 / 10)

struct player {
	struct resource resource;
	struct video *video;
	struct players *players;
	struct screen *screen; /* that it was last seen on */
	struct media *media;
	struct video_stream *stream;
	struct soundtrack *track;
	struct image *image;

	/* Positions run on from lap to lap. */
	struct playhead playhead;
	int64_t time;        /* of the latest update, which for a frame lies ahead */
	int64_t lap_end;     /* where it stops unless it loops */
	int64_t from, until; /* between which `image` is right */
	int64_t ended_at;
	bool loops, is_seen;
	double volume;
};

static struct server *server_of(const struct player *player)
{
	return player->players->server;
}

static struct player *player_of(const struct video *video)
{
	return (struct player *)video->player;
}

static struct media *media_of(const struct video *video)
{
	return (struct media *)image_from_resource(video->file.content)->video;
}

static void destroy(struct resource *resource)
{
	struct player *player = (struct player *)resource;
	soundtrack_destroy(player->track);
	video_stream_destroy(player->stream);
	resource_unref(&player->image->resource);
	resource_unref(&player->media->resource);
	free(player);
}

static void handle_frames(void *players)
{
	players_update(players);
}

static struct player *create(struct video *video, struct players *players)
{
	struct media *media = media_of(video);
	resource_ref(&media->resource);
	struct player *player = xcalloc(1, sizeof(*player));
	*player = (struct player){
		.resource = { .references = 1, .destroy = destroy },
		.video = video,
		.players = players,
		.media = media,
		.track = soundtrack_create(players->server->sound, media),
		.image = image_from_buffer(media->first_frame, media->width, media->height),
		.lap_end = media->duration,
		.until = 1,
	};
	player->image->path = xstrdup(video->file.path);
	player->image->is_lossy = true;
	video->player = &player->resource;
	return player;
}

static int64_t natural_end(const struct player *player)
{
	return player->loops ? NEVER : playhead_time_at(&player->playhead, (double)player->lap_end);
}

static void publish_end(struct player *player, const struct error *error)
{
	struct object *object = &player->video->node.object;
	struct stage *stage = stage_of(object);
	char *path = stage && stage->object.parent ? object_path(object) : NULL;
	events_publish_from(server_of(player), player->screen, EVENT_VIDEO_DONE,
	                    json_pack("{so* so so*}", "path", path ? text_to_json(path) : NULL,
	                              "file", path_to_json(player->image->path), "error",
	                              error ? text_to_json(error->message) : NULL));
	free(path);
	player->video->has_ended = true;
	player->ended_at = error ? player->time : natural_end(player);
}

static bool has_failed(const struct player *player)
{
	return player->until == NEVER;
}

/* The frame that it has stays. Only a jump starts it again. */
static void fail(struct player *player, struct error *error)
{
	error_add_context(error, "%s", player->image->path);
	log_client("%s", error->message);
	video_stream_destroy(player->stream);
	player->stream = NULL;
	player->from = 0;
	player->until = NEVER;
	publish_end(player, error);
}

static int64_t position_at(const struct player *player, int64_t time)
{
	int64_t position = llround(playhead_position(&player->playhead, time));
	return player->loops || position + SLACK < player->lap_end ? position : player->lap_end;
}

/* Returns false if the frame is yet to come. With `takes`, it goes into the image. */
static bool fetch(struct player *player, int64_t position, bool takes)
{
	if (!player->loops)
		position = MIN(position, MAX(player->lap_end - FRAME_TOLERANCE - 1, 0));
	if (position >= player->from && position < player->until)
		return true;
	if (!player->stream)
		player->stream = video_stream_create(server_of(player)->loop, player->media,
		                                     handle_frames, player->players);
	struct pixel_buffer *frame = NULL;
	int64_t until;
	struct error error;
	enum stream_answer answer =
		video_stream_get(player->stream, position, &frame, &until, &error);
	if (answer == STREAM_FAILED) {
		fail(player, &error);
	} else if (takes && answer == STREAM_READY) {
		player->from = position;
		player->until = until;
		image_set_buffer(player->image, frame);
	} else if (takes && frame && player->playhead.rate > 0) {
		player->until = 0;
		image_set_buffer(player->image, frame);
	}
	return answer != STREAM_LATE;
}

/* Moves it on to `time`, as it was last told to play. */
static void move_on(struct player *player, int64_t time)
{
	struct video *video = player->video;
	int64_t duration = player->media->duration;
	player->time = MAX(player->time, time);
	if (video->has_jumped) {
		player->playhead = (struct playhead){ player->time, (double)video->time, 0 };
		player->lap_end = duration;
		if (has_failed(player))
			player->until = 0;
	}
	int64_t position = position_at(player, player->time);
	if (player->loops)
		player->lap_end = ((position + SLACK) / duration + 1) * duration;
	video->time = MAX(position - (player->lap_end - duration), 0);
}

/* A frame is drawn a refresh before it is shown. */
static int64_t lead_of(const struct player *player)
{
	return server_of(player)->clock->manual
	               ? SLACK
	               : llround(NS_PER_SECOND / screen_stats(player->screen).refresh) +
	                         FRAME_TOLERANCE;
}

static int64_t start_time(const struct player *player)
{
	int64_t joint = player->players->joint;
	return llabs(player->time - joint) <= lead_of(player) ? joint : player->time;
}

static int64_t end_of(const struct player *player)
{
	return player->video->has_ended ? player->ended_at : natural_end(player);
}

static void set_course(struct player *player, double speed, bool loops, double volume)
{
	struct playhead *playhead = &player->playhead;
	if (speed == playhead->rate && loops == player->loops && volume == player->volume &&
	    !player->video->has_jumped)
		return;
	int64_t time = playhead->rate > 0 ? MAX(player->time, playhead->since) : start_time(player);
	*playhead = (struct playhead){ time, (double)position_at(player, time), speed };
	player->loops = loops;
	player->volume = volume;
	/* The sound runs out by itself, a moment after the picture is taken to have ended. */
	if (loops || !player->video->has_ended || !player->stream)
		soundtrack_cue(player->track, (struct cue){ time, llround(playhead->position),
		                                            speed, volume, loops });
	scene_clock_reschedule(server_of(player)->clock);
}

static void pause_unseen(struct player *player)
{
	set_course(player, 0, player->loops, player->volume);
	player->video->is_running = player->video->is_late = false;
}

/*
 * On the real clock a video sets off only with a frame that is being drawn, and once its own has
 * come. So none is lost to a seek, and its frames begin where refreshes do.
 */
static void play_seen(struct player *player, bool is_for_frame)
{
	struct video *video = player->video;
	bool is_manual = server_of(player)->clock->manual;
	if (video->loop && !player->loops && !has_failed(player))
		video->has_ended = false;
	set_course(player, player->playhead.rate, video->loop, player->volume);

	const struct pixel_buffer *before = player->image->buffer;
	int64_t position = position_at(player, player->time);
	bool has_frame = fetch(player, position, true);
	if (!video->loop && position == player->lap_end && !video->has_ended)
		publish_end(player, NULL);

	bool should_run = video->playing && !video->has_ended && video->speed > 0;
	bool may_run = is_manual || player->playhead.rate > 0 || (has_frame && is_for_frame);
	bool runs = should_run && may_run, is_late = !has_frame && (is_manual || !runs);
	set_course(player, runs ? video->speed : 0, video->loop, video->muted ? 0 : video->volume);
	stage_of(&video->node.object)->revision +=
		player->image->buffer != before || runs != video->is_running ||
		is_late != video->is_late || (should_run && !runs);
	if (has_frame)
		video->frame = player->image;
	video->is_running = runs;
	video->is_late = is_late;
}

static struct screen *screen_that_shows(const struct server *server, const struct video *video)
{
	screen_for_each(screen, server->screens)
		if (screen_shows_live(screen, video_drawn_by(video)))
			return screen;
	return NULL;
}

static int64_t update(void *data, int64_t time, bool is_for_frame)
{
	struct players *players = data;
	int64_t next_end = NEVER;
	list_for_each(struct video, video, &all_videos, link) {
		struct screen *screen = screen_that_shows(players->server, video);
		struct player *player = player_of(video);
		if (!player && !screen)
			continue;
		player = player ? player : create(video, players);
		player->screen = screen ? screen : player->screen;
		player->is_seen = screen;
		move_on(player, time);
		if (screen)
			play_seen(player, is_for_frame);
		else
			pause_unseen(player);
		video->has_jumped = false;
		if (player->stream && !video->is_running && !video->is_late)
			video_stream_rest(player->stream);
		if (video->is_running)
			next_end = MIN(next_end, end_of(player));
	}
	players->changed(players);
	return next_end;
}

void players_init(struct players *players, struct server *server,
                  void (*changed)(struct players *players))
{
	*players = (struct players){ .server = server, .changed = changed, .joint = NEVER };
	list_init(&players->steps);
	server->clock->follower = (struct clock_follower){ update, players };
}

void players_finish(struct players *players)
{
	players->server->clock->follower = (struct clock_follower){ 0 };
}

void players_update(struct players *players)
{
	/* The frame that one waits for has come, or may now never come. */
	transactions_wake(&players->steps);
	if (list_is_empty(&all_videos))
		return;
	update(players, scene_clock_now(players->server->clock), false);
	screen_for_each(screen, players->server->screens)
		screen_schedule(screen);
}

bool players_are_ready_for(int64_t time)
{
	bool are_ready = true;
	list_for_each(struct video, video, &all_videos, link) {
		struct player *player = player_of(video);
		if (player && player->is_seen)
			are_ready &=
				!video->is_late && fetch(player, position_at(player, time), false);
	}
	return are_ready;
}

void video_expect(const struct video *video, struct sound *sound)
{
	sound_expect(sound, video && !video->muted ? media_of(video) : NULL);
}

int64_t video_end(const struct video *video)
{
	return player_of(video) ? end_of(player_of(video)) : NEVER;
}

int64_t video_due(const struct video *video)
{
	int64_t end = video_end(video);
	return end == NEVER ? NEVER : end - lead_of(player_of(video));
}

bool video_has_failed(const struct video *video)
{
	const struct player *player = video ? player_of(video) : NULL;
	return player && has_failed(player);
}

void video_make_way(struct video *video)
{
	struct player *player = player_of(video);
	player->players->joint = end_of(player);
	if (!video->has_ended)
		publish_end(player, NULL);
}
