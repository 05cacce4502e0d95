#include "scene/nodes/sequence.h"

#include <string.h>

#include "base/suggest.h"
#include "scene/nodes/sprite_frame.h"

#define DEFAULT_DURATION (100 * NS_PER_MS)
#define ALL_FRAMES "all"

static const struct property frame_fields[] = {
	{ .name = "frame",
	  FRAME_VALUE,
	  .flags = FRAME_FLAGS,
	  .help = "An index, a name in the atlas, or [x,y,w,h]" },
	{ 0 },
};

const struct property clip_fields[] = {
	{ FIELD(struct clip, name), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "What \"animation\" calls it" },
	{ FIELD(struct clip, frames),
	  RECORDS(struct numbers_or_name, frame_fields, MAX_CLIP_FRAMES),
	  .flags = PROPERTY_OPTIONAL | PROPERTY_BARE, .help = "Its frames, in any order" },
	{ FIELD(struct clip, from), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .help = "Or the index of its first frame; by default 0" },
	{ FIELD(struct clip, to), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .help = "And of its last; by default the last there is" },
	{ FIELD(struct clip, ms), NUMBER(1, MAX_FRAME_MS), .flags = PROPERTY_OPTIONAL,
	  .help = "The time of each frame; by default what its file says, or 100" },
	{ FIELD(struct clip, direction), CHOICE(play_direction_names),
	  .help = "The way it goes through its frames" },
	{ FIELD(struct clip, plays), INTEGER(0, MAX_PLAYS),
	  .help = "How often it goes through them, there and back being two; 0 is for ever" },
	{ 0 },
};

static const struct clip *clip_at(const struct sprite *sprite, size_t index)
{
	return (const struct clip *)sprite->clips->items + index;
}

static const struct clip *find_clip(const struct sprite *sprite, const char *name)
{
	for (size_t i = 0; i < records_count(sprite->clips); i++)
		if (strcmp(clip_at(sprite, i)->name, name) == 0)
			return clip_at(sprite, i);
	return NULL;
}

static struct sequence sequence_of_clip(const struct sprite *sprite, const struct clip *clip)
{
	struct sequence sequence = {
		.sprite = sprite,
		.first = isnan(clip->from) ? 0 : (int)clip->from,
		.duration = isnan(clip->ms) ? 0 : llround(clip->ms * NS_PER_MS),
		.direction = clip->direction,
		.plays = clip->plays,
	};
	sequence.count = (isnan(clip->to) ? sprite_count_frames(sprite) : (int)clip->to + 1) -
	                 sequence.first;
	if (clip->frames) {
		sequence.frames = (const struct numbers_or_name *)clip->frames->items;
		sequence.count = (int)clip->frames->count;
	}
	return sequence;
}

static bool find_sequence(struct sequence *sequence, const struct sprite *sprite, const char *name)
{
	const struct sheet *sheet = sprite_sheet(sprite);
	const struct clip *clip = find_clip(sprite, name);
	const struct sheet_tag *tag = sheet ? table_get(&sheet->tags_by_name, name) : NULL;
	if (clip)
		*sequence = sequence_of_clip(sprite, clip);
	else if (tag)
		*sequence = (struct sequence){ .sprite = sprite,
			                       .indices = tag->list,
			                       .first = tag->first,
			                       .count = tag->count,
			                       .direction = tag->direction,
			                       .plays = tag->plays };
	else
		*sequence =
			(struct sequence){ .sprite = sprite, .count = sprite_count_frames(sprite) };
	return clip || tag || strcmp(name, ALL_FRAMES) == 0;
}

static bool is_pingpong(const struct sequence *sequence)
{
	return sequence->count > 1 && (sequence->direction == PLAY_PINGPONG ||
	                               sequence->direction == PLAY_PINGPONG_REVERSE);
}

/* An animated picture plays by itself, unless it is cut up or one of its frames is picked. */
static bool plays_picture(const struct sprite *sprite)
{
	return !sprite_sheet(sprite) && isnan(sprite->grid[0]) &&
	       image_is_animated(sprite_picture(sprite)) &&
	       (frame_is_unset(&sprite->frame) || frame_is_area(&sprite->frame));
}

bool sequence_init(struct sequence *sequence, const struct sprite *sprite)
{
	if (!sprite_picture(sprite))
		return false;
	if (sprite->animation)
		find_sequence(sequence, sprite, sprite->animation);
	else if (plays_picture(sprite))
		*sequence = (struct sequence){ .sprite = sprite,
			                       .count = sprite_count_frames(sprite),
			                       .plays = sprite_picture(sprite)->plays };
	else
		return false;
	int once = is_pingpong(sequence) ? 2 : 1;
	if (!sprite->loop && (sequence->plays == 0 || sequence->plays > once))
		sequence->plays = once;
	return true;
}

struct numbers_or_name sequence_frame(const struct sequence *sequence, int place)
{
	if (sequence->frames)
		return sequence->frames[place];
	return (struct numbers_or_name){ .numbers = { sequence->indices
		                                              ? sequence->indices[place]
		                                              : sequence->first + place } };
}

static bool check_length(const struct sequence *sequence, struct error *error)
{
	return (sequence->count >= 1 && sequence->count <= MAX_SHEET_FRAMES) ||
	       error_set(error, "an animation has 1 to %d frames, not %d", MAX_SHEET_FRAMES,
	                 sequence->count);
}

static bool check_clip(const struct sprite *sprite, const struct clip *clip, struct error *error)
{
	if (find_clip(sprite, clip->name) != clip)
		return error_set(error, "the name \"%s\" is used twice", clip->name);
	if (clip->frames && !(isnan(clip->from) && isnan(clip->to)))
		return error_set(error, "give either \"frames\", or \"from\" and \"to\"");
	if (clip->from > clip->to)
		return error_set(error, "\"from\" is past \"to\"; \"direction\" turns it round");
	struct sequence sequence = sequence_of_clip(sprite, clip);
	struct numbers_or_name first = { .numbers = { sequence.first } };
	if (!sprite_check_frame(sprite, &first, error) || !check_length(&sequence, error))
		return false;
	for (int i = sequence.frames ? 0 : sequence.count - 1; i < sequence.count; i++) {
		struct numbers_or_name frame = sequence_frame(&sequence, i);
		if (!sprite_check_frame(sprite, &frame, error))
			return false;
	}
	return true;
}

static bool refuse_animation(const struct sprite *sprite, struct error *error)
{
	const struct sheet *sheet = sprite_sheet(sprite);
	struct suggestion suggestion = { .typed = sprite->animation };
	for (size_t i = 0; i < records_count(sprite->clips); i++)
		suggestion_offer(&suggestion, clip_at(sprite, i)->name);
	for (int i = 0; sheet && i < sheet->tag_count; i++)
		suggestion_offer(&suggestion, sheet->tags[i].name);
	suggestion_offer(&suggestion, ALL_FRAMES);
	error_format(error, "no animation \"%s\" in %s or \"clips\"", sprite->animation,
	             sprite_path(sprite));
	suggestion_append(&suggestion, error);
	return false;
}

bool sequence_check(const struct sprite *sprite, struct error *error)
{
	for (size_t i = 0; i < records_count(sprite->clips); i++)
		if (!check_clip(sprite, clip_at(sprite, i), error))
			return error_prefix(error, "clips[%zu]", i);
	struct sequence sequence;
	if (!sprite->animation)
		return true;
	return find_sequence(&sequence, sprite, sprite->animation)
	               ? check_length(&sequence, error)
	               : refuse_animation(sprite, error);
}

size_t sequence_weigh_clips(const struct sprite *sprite)
{
	size_t weight = 0;
	for (size_t i = 0; i < records_count(sprite->clips); i++)
		weight += i + records_count(clip_at(sprite, i)->frames);
	return weight;
}

/* A ping-pong shows the frame at either end once as it turns. */
static int steps_in_lap(const struct sequence *sequence)
{
	return is_pingpong(sequence) ? 2 * sequence->count - 2 : sequence->count;
}

static int64_t steps_in_all(const struct sequence *sequence)
{
	return is_pingpong(sequence) ? 1 + (int64_t)sequence->plays * (sequence->count - 1)
	                             : (int64_t)sequence->plays * sequence->count;
}

static struct numbers_or_name frame_in_lap(const struct sequence *sequence, int step)
{
	int place = step < sequence->count ? step : steps_in_lap(sequence) - step;
	bool reverse =
		sequence->direction == PLAY_REVERSE || sequence->direction == PLAY_PINGPONG_REVERSE;
	return sequence_frame(sequence, reverse ? sequence->count - 1 - place : place);
}

static double duration_in_lap(const struct sequence *sequence, int step)
{
	struct numbers_or_name frame = frame_in_lap(sequence, step);
	int64_t duration = sequence->duration ? sequence->duration
	                                      : sprite_frame_duration(sequence->sprite, &frame);
	return (double)(duration ? duration : DEFAULT_DURATION);
}

static double time_of_steps(const struct sequence *sequence, int steps)
{
	double time = 0;
	for (int step = 0; step < steps; step++)
		time += duration_in_lap(sequence, step);
	return time;
}

double sequence_lap(const struct sequence *sequence)
{
	return time_of_steps(sequence, steps_in_lap(sequence));
}

double sequence_end(const struct sequence *sequence)
{
	if (sequence->plays == 0)
		return INFINITY;
	lldiv_t laps = lldiv(steps_in_all(sequence), steps_in_lap(sequence));
	return (double)laps.quot * sequence_lap(sequence) + time_of_steps(sequence, (int)laps.rem);
}

struct numbers_or_name sequence_frame_at(const struct sequence *sequence, double time, double *next)
{
	int steps = steps_in_lap(sequence), step = 0;
	double lap = sequence_lap(sequence), laps = floor(time / lap);
	*next = laps * lap + duration_in_lap(sequence, 0);
	while (*next <= time && step < steps - 1)
		*next += duration_in_lap(sequence, ++step);

	int64_t last = steps_in_all(sequence) - 1;
	if (sequence->count == 1 || (sequence->plays && laps * steps + step >= (double)last)) {
		*next = INFINITY;
		step = (int)(last % steps);
	}
	return frame_in_lap(sequence, step);
}
