#include "sound/voice.h"

#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "base/log.h"

/* No gain changes faster than from 0 to 1 in this time, which would click. */
#define RAMP (5 * FRAMES_PER_MS)

/*
 * A soundtrack is copied sample for sample until it is STEER_FROM off its cue. It is then steered
 * back by a change of pitch that is too small to hear. Only past MAX_ERROR does it jump.
 */
#define STEER_FROM (5.0 * FRAMES_PER_MS)
#define STEER_UNTIL (1.0 * FRAMES_PER_MS)
#define STEER_TIME (4.0 * SOUND_RATE)
#define MAX_ERROR (40.0 * FRAMES_PER_MS)

/* A dragged position must not flood us with decoders. */
#define OPEN_INTERVAL (100 * FRAMES_PER_MS)
#define REST_AFTER_FAILURE (5000 * FRAMES_PER_MS)

/* The frames of the source that a block is made from. Some may lie before its start. */
struct span {
	int64_t first;
	int count;
};

_Static_assert(102 * MAX_BLOCK * MAX_SOUND_SPEED / 100 < STREAM_WINDOW, "a span must fit");

struct voice *voice_create(struct resource *owner)
{
	struct voice *voice = xcalloc(1, sizeof(*voice));
	voice->owner = resource_ref(owner);
	voice->end = END_OF_TIME;
	voice->fade.from = voice->fade.to = 1;
	return voice;
}

void voice_destroy(struct voice *voice)
{
	list_remove(&voice->link);
	stream_close(voice->stream);
	resource_unref(voice->owner);
	free(voice->name);
	free(voice->path);
	free(voice);
}

static float fade_at(const struct fade *fade, int64_t time)
{
	if (time >= fade->start + fade->length)
		return fade->to;
	if (time <= fade->start)
		return fade->from;
	float done = (float)(time - fade->start) / (float)fade->length;
	return fade->from + (fade->to - fade->from) * done;
}

static double cued_position(const struct voice *voice, int64_t time)
{
	return voice->cue.position + (double)(time - voice->cue.time) * voice->cue.speed;
}

static int64_t cued_time(const struct voice *voice, int64_t position)
{
	double wait = ((double)position - voice->cue.position) / voice->cue.speed;
	return fabs(wait) < 1e18 ? voice->cue.time + (int64_t)ceil(wait) : END_OF_TIME;
}

void voice_stop(struct voice *voice, int64_t time, int64_t fade)
{
	voice->is_new &= fade > 0;
	if (voice->is_stopping && voice->fade.start + voice->fade.length <= time + fade)
		return;
	/* One that is about to run out is left to, so a playlist's joins lose nothing. */
	int64_t end = cued_time(voice, voice->end);
	if (fade == 0 && end > time && end - time <= RAMP)
		time = end + MAX_BLOCK;
	voice->fade = (struct fade){ time, fade, fade_at(&voice->fade, time), 0 };
	voice->is_stopping = true;
}

int64_t voice_end_time(const struct voice *voice)
{
	int64_t end = voice->file ? cued_time(voice, voice->end) : END_OF_TIME;
	return voice->is_stopping ? MIN(end, voice->fade.start + voice->fade.length) : end;
}

bool voice_is_over(const struct voice *voice, int64_t time)
{
	return voice->level == 0 && !voice->is_new && time >= voice_end_time(voice);
}

static bool is_muted(const struct voice *voice, const struct block *block)
{
	return voice->volume * block->volume == 0 || voice->cue.speed == 0 ||
	       voice->cue.speed > MAX_SOUND_SPEED;
}

bool voice_is_audible(const struct voice *voice, const struct block *block)
{
	if (voice->level > 0)
		return true;
	if (is_muted(voice, block) || block->time < voice->silent_until)
		return false;
	return voice->is_new || (block->time < voice_end_time(voice) &&
	                         round(cued_position(voice, block->time)) < (double)voice->end);
}

int64_t voice_next_change(const struct voice *voice, const struct block *block)
{
	int64_t end = voice_end_time(voice);
	return voice->silent_until > block->time ? MIN(end, voice->silent_until) : end;
}

void voice_rest(struct voice *voice)
{
	stream_close(voice->stream);
	voice->stream = NULL;
	voice->level = 0;
	voice->is_new = false;
}

/* While it is silent. */
static void jump_to_cue(struct voice *voice, const struct block *block)
{
	double position = round(cued_position(voice, block->time));
	/* To keep a clip's first notes, it may start as late as steering can make up for. */
	bool keeps_start = !voice->file && !block->is_exact && voice->cue.position == 0 &&
	                   position > 0 && position < MAX_ERROR - STEER_FROM;
	voice->position = keeps_start ? 0 : position;
	voice->step = voice->cue.speed;
	voice->is_off_cue = voice->is_steering = false;
}

static void steer(struct voice *voice, const struct block *block)
{
	double speed = voice->cue.speed;
	double error = cued_position(voice, block->time) - voice->position;
	error /= MAX(speed, 1);
	voice->is_off_cue = fabs(error) > (block->is_exact ? 2 : MAX_ERROR);
	if (voice->is_off_cue || is_muted(voice, block))
		return;
	voice->is_steering = fabs(error) > (voice->is_steering ? STEER_UNTIL : STEER_FROM);
	voice->step = voice->is_steering ? speed + error * MAX(speed, 1) / STEER_TIME : speed;
	voice->step = MAX(voice->step, speed / 2);
	if (voice->step == 1)
		voice->position = round(voice->position);
}

/* It has a frame to spare on each side, for interpolation. */
static struct span span_of(const struct voice *voice, const struct block *block)
{
	double whole = floor(voice->position);
	double last = voice->position - whole + voice->step * (block->count - 1);
	return (struct span){ (int64_t)whole - 1, (int)last + 4 };
}

/* A file ends. A video may well go on, so its sound tries again. */
static void fail(struct voice *voice, const struct block *block, const struct error *error)
{
	if (!voice->has_failed)
		log_client("%s: %s", voice->path ? voice->path : "a video's sound", error->message);
	voice->has_failed = true;
	voice->silent_until = block->time + REST_AFTER_FAILURE;
	voice_rest(voice);
	if (voice->file)
		voice_stop(voice, block->time, 0);
}

static enum stream_answer read_stream(struct voice *voice, const struct block *block,
                                      struct error *error)
{
	struct span span = span_of(voice, block);
	int64_t first = MAX(span.first, 0);
	if (!voice->stream || !stream_leads_to(voice->stream, first)) {
		if (block->time < voice->next_open && !block->is_exact)
			return STREAM_LATE;
		voice->next_open = block->time + OPEN_INTERVAL;
		stream_close(voice->stream);
		/* Until it is heard, it may still go back to the start. */
		bool is_near_start = (double)first < MAX_ERROR;
		voice->stream = stream_open(voice->media, is_near_start ? 0 : first, error);
	}
	int count = (int)MAX(span.first + span.count - first, 0);
	return voice->stream ? stream_get(voice->stream, first, count, &voice->streamed, error)
	                     : STREAM_FAILED;
}

bool voice_prepare(struct voice *voice, const struct block *block)
{
	voice->streamed = NULL;
	if (!voice_is_audible(voice, block)) {
		voice_rest(voice);
		return true;
	}
	if (voice->is_new)
		voice->cue.time = voice->fade.start = block->time;
	if (voice->level == 0)
		jump_to_cue(voice, block);
	else if (!voice->file)
		steer(voice, block);
	if (!voice->media)
		return true;

	struct error error;
	enum stream_answer answer = read_stream(voice, block, &error);
	if (answer == STREAM_FAILED)
		fail(voice, block, &error);
	return answer != STREAM_LATE;
}

/* With laps joined, and silence before the start and after the end. */
static void copy_span(const struct voice *voice, struct span span, int16_t *to)
{
	memset(to, 0, (size_t)span.count * FRAME_SIZE);
	int64_t end = MIN(span.first + span.count, voice->end);
	for (int64_t at = MAX(span.first, 0), count; at < end; at += count) {
		const int16_t *from = voice->streamed;
		count = end - at;
		if (!voice->media) {
			int64_t in_lap = at % voice->file->frames;
			from = voice->file->samples + in_lap * SOUND_CHANNELS;
			count = MIN(count, voice->file->frames - in_lap);
		}
		memcpy(to + (at - span.first) * SOUND_CHANNELS, from, (size_t)count * FRAME_SIZE);
	}
}

/* Catmull-Rom, between the second and the third of four frames. */
static float interpolate(const int16_t *samples, float t)
{
	const ptrdiff_t next = SOUND_CHANNELS;
	float a = samples[0], b = samples[next], c = samples[2 * next], d = samples[3 * next];
	return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

static void add_plainly(float *mix, const int16_t *samples, int count, float level)
{
	for (int i = 0; i < count * SOUND_CHANNELS; i++)
		mix[i] += level * (float)samples[i];
}

/* The level heads for `goal`, which itself moves by `slope`. */
static void add_changing(struct voice *voice, float *mix, const int16_t *samples, int count,
                         float goal, float slope)
{
	double fraction = voice->position - floor(voice->position);
	float level = voice->level, most = 1.0F / RAMP;
	for (int i = 0; i < count; i++) {
		float wanted = MAX(goal + slope * (float)i, 0);
		level = CLAMP(wanted, level - most, level + most);
		double at = fraction + voice->step * i;
		const int16_t *frames = samples + (ptrdiff_t)at * SOUND_CHANNELS;
		for (int channel = 0; channel < SOUND_CHANNELS; channel++)
			*mix++ += level * interpolate(frames + channel, (float)(at - (int)at));
	}
	voice->level = level;
}

void voice_mix(struct voice *voice, const struct block *block, float *mix)
{
	if (!voice_is_audible(voice, block) || (voice->media && !voice->streamed)) {
		voice->level = 0;
		return;
	}
	int16_t samples[STREAM_WINDOW * SOUND_CHANNELS];
	copy_span(voice, span_of(voice, block), samples);

	int64_t end = block->time + block->count;
	bool is_cut = voice->is_off_cue || is_muted(voice, block);
	float volume = is_cut ? 0 : voice->volume * block->volume;
	float goal = volume * fade_at(&voice->fade, block->time);
	float slope = (volume * fade_at(&voice->fade, end) - goal) / (float)block->count;
	/* A sound's own attack is no click. */
	if (voice->level == 0 && voice->position <= 0)
		voice->level = goal;
	if (voice->level == goal && slope == 0 && voice->step == 1)
		add_plainly(mix, samples + SOUND_CHANNELS, block->count, goal);
	else
		add_changing(voice, mix, samples, block->count, goal, slope);

	voice->position += voice->step * block->count;
	voice->is_new = false;
	if (voice->position >= (double)voice->end || voice->position <= 0)
		voice->level = 0;
	if (voice->file) {
		voice->cue.time = end;
		voice->cue.position = voice->position;
	}
}
