#include "scene/nodes/playback.h"

#include <string.h>

#include "scene/core/stage.h"
#include "scene/nodes/sequence.h"

/* Passing over a frame of a sequence is that much quicker than over a node. */
#define FRAMES_IN_STEP 16

/* The end of a sequence waits on the timeline, as an animation of this, which has no member. */
static const struct property end_mark = { REPORTED("animation", PROPERTY_NUMBER) };

static void mark_end(struct sprite *sprite, int64_t now)
{
	struct object *object = &sprite->node.object;
	const struct playback *playback = &sprite->playback;
	animations_stop(object, &end_mark);
	int64_t due = playhead_time_at(&playback->playhead, playback->end);
	if (!playback->done || due == NEVER || due <= now)
		return;

	struct stage *stage = stage_of(object);
	struct animation *mark = animation_create(object, 1);
	mark->name = sprite->animation ? xstrdup(sprite->animation) : NULL;
	mark->timing.delay = due - stage->time;
	mark->done = playback->done;
	mark->data = playback->data;
	mark->channels[0].tween.property = &end_mark;
	animation_queue(mark, stage);
}

static bool is_of(const struct object_change *change, size_t member)
{
	return change->property && change->property->offset == member;
}

static bool restarts(const struct sprite *sprite, const struct object_change *change)
{
	if (is_of(change, offsetof(struct sprite, image)))
		return change->old->file.content != sprite->image.content;
	if (is_of(change, offsetof(struct sprite, atlas)))
		return change->old->file.content != sprite->atlas.content;
	if (!is_of(change, offsetof(struct sprite, animation)))
		return false;
	const char *old = change->old->string, *new = sprite->animation;
	return old && new ? strcmp(old, new) != 0 : old != new;
}

static bool may_move_end(const struct object_change *change)
{
	return is_of(change, offsetof(struct sprite, loop)) ||
	       is_of(change, offsetof(struct sprite, clips)) ||
	       is_of(change, offsetof(struct sprite, frame)) ||
	       is_of(change, offsetof(struct sprite, grid));
}

/* One that was over goes on from there, and one that is cut short finishes its lap. */
static void move_end(struct playback *playback, const struct sequence *sequence, int64_t time)
{
	double end = sequence ? sequence_end(sequence) : INFINITY;
	if (end == playback->end)
		return;
	double position = fmin(playhead_position(&playback->playhead, time), playback->end);
	if (sequence && position >= end && position < playback->end)
		position = fmod(position, sequence_lap(sequence));
	playback->playhead = (struct playhead){ time, position, playback->playhead.rate };
	playback->end = end;
}

void playback_changed(struct object *object, const struct object_change *change)
{
	struct sprite *sprite = (struct sprite *)object;
	struct playback *playback = &sprite->playback;
	double rate = sprite->playing ? sprite->speed : 0;
	if (!playback->has_begun || restarts(sprite, change))
		playback->playhead = (struct playhead){ .since = change->time };
	else if (rate == playback->playhead.rate && !may_move_end(change))
		return;
	playback->has_begun = true;
	playhead_set_rate(&playback->playhead, change->time, rate);

	struct sequence sequence;
	move_end(playback, sequence_init(&sequence, sprite) ? &sequence : NULL, change->time);
	mark_end(sprite, change->time);
}

static int picture_frame_at(const struct sequence *sequence, double time)
{
	double next;
	struct numbers_or_name frame = sequence_frame_at(sequence, time, &next);
	return sprite_picture_frame(sequence->sprite, &frame);
}

/* `next` is when the frame after `index` is due, if ever. */
static struct frame_cue cue_for(const struct sequence *sequence, int index, double next)
{
	struct frame_cue cue = { .index = index, .next = index };
	if (isinf(next))
		return cue;
	cue.next = picture_frame_at(sequence, next);
	cue.first = picture_frame_at(sequence, 0);
	cue.is_backwards = cue.next == index - 1;
	return cue;
}

static struct sprite_frame still_frame(const struct sprite *sprite, struct moment *moment)
{
	if (!sprite_picture(sprite))
		return (struct sprite_frame){ .index = -1 };
	if (sprite_picture(sprite)->stream)
		moment->cue.index = moment->cue.next = sprite_picture_frame(sprite, &sprite->frame);
	return sprite_get_frame(sprite, &sprite->frame);
}

struct sprite_frame playback_frame(const struct sprite *sprite, struct moment *moment)
{
	static const struct playhead from_start = { .rate = 1 };
	struct sequence sequence;
	if (!sequence_init(&sequence, sprite))
		return still_frame(sprite, moment);

	const struct playhead *playhead =
		sprite->playback.has_begun ? &sprite->playback.playhead : &from_start;
	double next;
	struct numbers_or_name frame =
		sequence_frame_at(&sequence, playhead_position(playhead, moment->time), &next);
	moment->steps += (size_t)sequence.count / FRAMES_IN_STEP;
	int64_t due = playhead_time_at(playhead, next);
	if (due != NEVER)
		note_step(&moment->next_step, MAX(due, moment->time + 1));
	if (sprite_picture(sprite)->stream)
		moment->cue = cue_for(&sequence, sprite_picture_frame(sprite, &frame),
		                      due == NEVER ? INFINITY : next);

	struct sprite_frame shown = sprite_get_frame(sprite, &frame);
	if (!sprite->animation && frame_is_area(&sprite->frame))
		shown.source = rect_from_numbers(sprite->frame.numbers);
	return shown;
}
