#include "sound/mixer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>

#include "base/clock.h"
#include "base/log.h"
#include "sound/device.h"

/* A television takes a moment to unmute, which would swallow each of a row of short sounds. */
#define SOUND_TAIL_MS 1000
#define MIN_RETRY_INTERVAL (250 * FRAMES_PER_MS)
#define MAX_RETRY_INTERVAL (4000 * FRAMES_PER_MS)
/* Of a longer step, only the end is written. */
#define MAX_SOUND_STEP_SECONDS 600

/* Cards report their delay coarsely, so each report moves our reckoning only a little. */
#define DELAY_SMOOTHING 32
#define MAX_SMOOTHED (100 * FRAMES_PER_MS)
#define MAX_LAG SOUND_RATE
#define MIN_SLEEP (4 * FRAMES_PER_MS)
#define MANUAL_SLEEP FRAMES_PER_MS
#define STOP_SECONDS 2

static int64_t real_time(const struct mixer *mixer)
{
	return frames_from_ns(monotonic_now() - mixer->epoch);
}

int64_t mixer_next_time(const struct mixer *mixer)
{
	return mixer->is_manual || mixer->is_open ? mixer->time : real_time(mixer);
}

static struct block next_block(const struct mixer *mixer, int64_t count)
{
	return (struct block){ mixer->time, (int)count, mixer->volume, mixer->is_manual };
}

static void remove_ended(struct mixer *mixer)
{
	list_for_each_safe(struct voice, voice, &mixer->voices, link) {
		if (!voice_is_over(voice, mixer->time))
			continue;
		list_remove(&voice->link);
		list_append(&mixer->ended, &voice->link);
		eventfd_write(mixer->news, 1);
	}
}

static bool has_sound(const struct mixer *mixer)
{
	struct block block = next_block(mixer, 0);
	list_for_each(struct voice, voice, &mixer->voices, link)
		if (voice_is_audible(voice, &block))
			return true;
	return false;
}

/* Returns when one next needs looking at. */
static int64_t rest_voices(struct mixer *mixer)
{
	struct block block = next_block(mixer, 0);
	int64_t next = END_OF_TIME;
	list_for_each(struct voice, voice, &mixer->voices, link) {
		voice_rest(voice);
		int64_t change = voice_next_change(voice, &block);
		next = MIN(next, change);
	}
	return next;
}

static void close_device(struct mixer *mixer)
{
	pthread_mutex_unlock(&mixer->lock);
	device_close(mixer->device);
	pthread_mutex_lock(&mixer->lock);
	mixer->device = NULL;
	mixer->is_open = false;
}

static void lose_device(struct mixer *mixer, const struct error *error)
{
	if (!mixer->has_complained)
		log_error("no sound on the audio device \"%s\": %s", mixer->device_name,
		          error->message);
	mixer->has_complained = true;
	close_device(mixer);
	mixer->retry_interval =
		CLAMP(2 * mixer->retry_interval, MIN_RETRY_INTERVAL, MAX_RETRY_INTERVAL);
	mixer->next_try =
		mixer->is_manual ? mixer->target : real_time(mixer) + mixer->retry_interval;
}

static void open_device(struct mixer *mixer)
{
	struct error error;
	pthread_mutex_unlock(&mixer->lock);
	mixer->device = device_open(mixer->device_name, &error);
	pthread_mutex_lock(&mixer->lock);
	mixer->is_open = mixer->device;
	mixer->last_heard = mixer->time;
	if (!mixer->device)
		lose_device(mixer, &error);
}

/* Keeps `time` to the card's clock, and returns how much may be written. */
static int64_t follow_device(struct mixer *mixer, const struct device_status *status, int64_t now)
{
	int64_t error = now + status->delay - mixer->time;
	if (status->is_starting || error > MAX_LAG ||
	    (status->delay > 0 && llabs(error) > MAX_SMOOTHED))
		mixer->time += error;
	else if (status->delay > 0)
		mixer->time += error / DELAY_SMOOTHING;
	/* One with no clock always has room, so ours must pace it. */
	return status->delay > 0 ? status->room : status->room - MAX(mixer->time - now, 0);
}

/* Returns false, and mixes nothing, if it is to be exact and a decoder is late. */
static bool mix(struct mixer *mixer, const struct block *block, int16_t *samples)
{
	bool is_ready = true;
	list_for_each(struct voice, voice, &mixer->voices, link)
		is_ready &= voice_prepare(voice, block);
	if (!is_ready && block->is_exact)
		return false;

	if (has_sound(mixer))
		mixer->last_heard = block->time + block->count;
	float sum[MAX_BLOCK * SOUND_CHANNELS] = { 0 };
	list_for_each(struct voice, voice, &mixer->voices, link)
		voice_mix(voice, block, sum);
	for (int i = 0; i < block->count * SOUND_CHANNELS; i++) {
		float sample = CLAMP(sum[i], INT16_MIN, INT16_MAX);
		samples[i] = (int16_t)(sample + (sample < 0 ? -0.5F : 0.5F));
	}
	mixer->time += block->count;
	return true;
}

/* This and the next two return how long to sleep. */
static int64_t feed_device(struct mixer *mixer)
{
	struct error error;
	struct device_status status;
	pthread_mutex_unlock(&mixer->lock);
	bool ok = device_get_status(mixer->device, &status, &error);
	int64_t now = real_time(mixer);
	pthread_mutex_lock(&mixer->lock);
	if (ok) {
		int64_t room = mixer->is_manual ? status.room : follow_device(mixer, &status, now);
		struct block block = next_block(
			mixer,
			mixer->is_manual ? MIN(mixer->target - mixer->time, MAX_BLOCK) : MAX_BLOCK);
		if (room < block.count)
			return CLAMP(block.count - room, MIN_SLEEP, MAX_BLOCK);
		int16_t samples[MAX_BLOCK * SOUND_CHANNELS];
		if (!mix(mixer, &block, samples))
			return MANUAL_SLEEP;

		bool ends_step = mixer->is_manual && mixer->time == mixer->target;
		pthread_mutex_unlock(&mixer->lock);
		ok = device_write(mixer->device, samples, block.count, &error);
		if (ok && ends_step)
			device_flush(mixer->device);
		pthread_mutex_lock(&mixer->lock);
	}
	if (!ok)
		lose_device(mixer, &error);
	return 0;
}

static int64_t go_on_unheard(struct mixer *mixer)
{
	bool wants_device = !mixer->is_lent && has_sound(mixer);
	if (wants_device && mixer->time >= mixer->next_try) {
		open_device(mixer);
		return 0;
	}
	int64_t next = rest_voices(mixer);
	next = MAX(wants_device ? MIN(next, mixer->next_try) : next, mixer->time);
	if (!mixer->is_manual)
		return next == END_OF_TIME ? END_OF_TIME : next - mixer->time;
	mixer->time = MIN(next, mixer->target);
	return 0;
}

static int64_t take_turn(struct mixer *mixer)
{
	mixer->time = mixer_next_time(mixer);
	int64_t earliest = mixer->target - (int64_t)MAX_SOUND_STEP_SECONDS * SOUND_RATE;
	if (mixer->is_manual && mixer->time < earliest) {
		rest_voices(mixer);
		mixer->time = earliest;
	}
	remove_ended(mixer);
	bool is_quiet = mixer->time - mixer->last_heard >= SOUND_TAIL_MS * FRAMES_PER_MS;
	if (mixer->is_open && (mixer->is_lent || (is_quiet && !has_sound(mixer)))) {
		close_device(mixer);
		/* It has worked to the end, so a failure would be news again. */
		mixer->has_complained = false;
		mixer->retry_interval = 0;
		return 0;
	}
	if (mixer->is_manual && mixer->time == mixer->target) {
		if (mixer->is_unfinished)
			eventfd_write(mixer->news, 1);
		mixer->is_unfinished = false;
		return END_OF_TIME;
	}
	return mixer->is_open ? feed_device(mixer) : go_on_unheard(mixer);
}

static struct timespec time_in(int64_t ns)
{
	ns += monotonic_now();
	return (struct timespec){ (time_t)(ns / NS_PER_SECOND), (long)(ns % NS_PER_SECOND) };
}

static void *run(void *data)
{
	struct mixer *mixer = data;
	pthread_setname_np(pthread_self(), "sound");
	pthread_mutex_lock(&mixer->lock);
	while (!mixer->is_stopping) {
		int64_t sleep = take_turn(mixer);
		if (sleep == END_OF_TIME) {
			pthread_cond_wait(&mixer->changed, &mixer->lock);
		} else if (sleep > 0) {
			struct timespec until = time_in(frames_to_ns(sleep));
			pthread_cond_timedwait(&mixer->changed, &mixer->lock, &until);
		}
	}
	close_device(mixer);
	pthread_mutex_unlock(&mixer->lock);
	devices_finish();
	return NULL;
}

void mixer_init(struct mixer *mixer)
{
	list_init(&mixer->voices);
	list_init(&mixer->ended);
	pthread_mutex_init(&mixer->lock, NULL);
	pthread_condattr_t attributes;
	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	pthread_cond_init(&mixer->changed, &attributes);
	pthread_condattr_destroy(&attributes);
}

bool mixer_start(struct mixer *mixer, struct error *error)
{
	int result = pthread_create(&mixer->thread, NULL, run, mixer);
	return result == 0 || error_set(error, "cannot start the mixer: %s", strerror(result));
}

bool mixer_stop(struct mixer *mixer)
{
	mixer_lock(mixer);
	mixer->is_stopping = true;
	mixer_unlock(mixer);
	struct timespec until;
	clock_gettime(CLOCK_REALTIME, &until);
	until.tv_sec += STOP_SECONDS;
	if (pthread_timedjoin_np(mixer->thread, NULL, &until) == 0)
		return true;
	pthread_detach(mixer->thread);
	return false;
}

void mixer_lock(struct mixer *mixer)
{
	pthread_mutex_lock(&mixer->lock);
}

void mixer_unlock(struct mixer *mixer)
{
	pthread_mutex_unlock(&mixer->lock);
	pthread_cond_signal(&mixer->changed);
}

bool mixer_advance(struct mixer *mixer, int64_t target)
{
	if (target <= mixer->target)
		return !mixer->is_unfinished;
	mixer->target = target;
	mixer->is_unfinished |= mixer->is_open || has_sound(mixer) || rest_voices(mixer) <= target;
	if (!mixer->is_unfinished)
		mixer->time = target;
	return !mixer->is_unfinished;
}
