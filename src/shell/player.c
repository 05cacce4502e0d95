#include "shell/player.h"

#include "base/log.h"
#include "scene/nodes/playhead.h"
#include "server/events.h"
#include "server/value.h"
#include "shell/shell.h"
#include "sound/sound.h"

/* How far before the end to ask for the last frame, since a stream rounds towards the next. */
#define LAST_FRAME (3 * NS_PER_MS)

struct player {
	struct resource resource;
	struct video *video;
	struct shell *shell; /* on whose screen it was last seen */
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
	return player->shell->group->server;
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

static void handle_frames(void *data)
{
	struct shell_group *group = data;
	players_update(group);
	transactions_wake(&group->steps);
}

static struct player *create(struct video *video, struct shell *shell)
{
	struct media *media = media_of(video);
	resource_ref(&media->resource);
	struct player *player = xcalloc(1, sizeof(*player));
	*player = (struct player){
		.resource = { .references = 1, .destroy = destroy },
		.video = video,
		.media = media,
		.track = soundtrack_create(shell->group->server->sound, media),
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
	events_publish_from(server_of(player), player->shell->screen, EVENT_VIDEO_DONE,
	                    json_pack("{so* so so*}", "path", path ? text_to_json(path) : NULL,
	                              "file", path_to_json(player->image->path), "error",
	                              error ? text_to_json(error->message) : NULL));
	free(path);
	player->video->has_ended = true;
	player->ended_at = error ? player->time : natural_end(player);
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
	return player->loops || position + VIDEO_SLACK < player->lap_end ? position
	                                                                 : player->lap_end;
}

/* Returns false if the frame is yet to come. With `takes`, it goes into the image. */
static bool fetch(struct player *player, int64_t position, bool takes)
{
	if (!player->loops)
		position = MIN(position, MAX(player->lap_end - LAST_FRAME, 0));
	if (position >= player->from && position < player->until)
		return true;
	if (!player->stream)
		player->stream = video_stream_create(server_of(player)->loop, player->media,
		                                     handle_frames, player->shell->group);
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
		if (player->until == NEVER)
			player->until = 0;
	}
	int64_t position = position_at(player, player->time);
	if (player->loops)
		player->lap_end = ((position + VIDEO_SLACK) / duration + 1) * duration;
	video->time = MAX(position - (player->lap_end - duration), 0);
}

/* A video that follows another in a playlist keeps its beat. */
static int64_t start_time(const struct player *player)
{
	const struct shell *shell = player->shell;
	return llabs(player->time - shell->video_ended) <= shell_video_lead(shell)
	               ? shell->video_ended
	               : player->time;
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
	soundtrack_cue(player->track,
	               (struct cue){ time, llround(playhead->position), speed, volume, loops });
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
	if (video->loop && !player->loops && player->until != NEVER)
		video->has_ended = false;
	set_course(player, player->playhead.rate, video->loop, player->volume);

	const struct pixel_buffer *before = player->image->buffer;
	int64_t position = position_at(player, player->time);
	bool has_frame = fetch(player, position, true);
	if (!video->loop && position == player->lap_end)
		video_end(video);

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

static struct shell *shell_that_shows(struct shell_group *group, const struct video *video)
{
	shell_for_each(shell, group) {
		const struct stack *stack = screen_live_stack(shell->screen);
		if (stack && video_is_in(video, stack))
			return shell;
	}
	return NULL;
}

static int64_t update(void *data, int64_t time, bool is_for_frame)
{
	struct shell_group *group = data;
	int64_t next_end = NEVER;
	list_for_each(struct video, video, &all_videos, link) {
		struct shell *shell = shell_that_shows(group, video);
		struct player *player = player_of(video);
		if (!player && !shell)
			continue;
		player = player ? player : create(video, shell);
		player->shell = shell ? shell : player->shell;
		player->is_seen = shell;
		move_on(player, time);
		if (shell)
			play_seen(player, is_for_frame);
		else
			pause_unseen(player);
		video->has_jumped = false;
		if (player->stream && !video->is_running && !video->is_late)
			video_stream_rest(player->stream);
		if (video->is_running)
			next_end = MIN(next_end, video_end_time(video));
	}
	shell_for_each(shell, group)
		shell_follow_video(shell);
	return next_end;
}

void players_init(struct shell_group *group)
{
	group->server->clock->follower = (struct clock_follower){ update, group };
}

void players_update(struct shell_group *group)
{
	if (list_is_empty(&all_videos))
		return;
	update(group, scene_clock_now(group->server->clock), false);
	shell_for_each(shell, group)
		screen_schedule(shell->screen);
}

bool players_are_ready_for(struct shell_group *group, int64_t time)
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

int64_t video_end_time(const struct video *video)
{
	const struct player *player = player_of(video);
	return !player ? NEVER : video->has_ended ? player->ended_at : natural_end(player);
}

void video_end(struct video *video)
{
	if (!video->has_ended)
		publish_end(player_of(video), NULL);
}
