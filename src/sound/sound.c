#include "sound/sound.h"

#include <errno.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/log.h"
#include "sound/mixer.h"

#define MAX_SOUNDS 32

struct expected {
	struct media *media;
	struct stream *stream;
};

struct sound {
	struct mixer mixer;
	bool has_mixer, has_said_none;
	double volume;
	sd_event_source *news;
	void (*ready)(void *data);
	void *ready_data;

	/* The latest first. A playlist may name the clip after next before the next one is cued. */
	struct expected expected[2];
};

struct soundtrack {
	struct sound *sound;
	struct media *media;
	struct voice *voice; /* from when it is first to be heard */
};

static void destroy_voices(struct list *voices)
{
	list_for_each_safe(struct voice, voice, voices, link)
		voice_destroy(voice);
}

static int handle_news(sd_event_source *source, int descriptor, uint32_t events, void *data)
{
	struct sound *sound = data;
	eventfd_read(descriptor, &(eventfd_t){ 0 });
	mixer_lock(&sound->mixer);
	destroy_voices(&sound->mixer.ended);
	void (*ready)(void *data) = sound->mixer.is_unfinished ? NULL : sound->ready;
	mixer_unlock(&sound->mixer);
	if (ready) {
		sound->ready = NULL;
		ready(sound->ready_data);
	}
	return 0;
}

static bool start_mixer(struct sound *sound, sd_event *loop, struct error *error)
{
	int news = sound->mixer.news = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	int result =
		news < 0 ? -errno
			 : sd_event_add_io(loop, &sound->news, news, EPOLLIN, handle_news, sound);
	if (result < 0)
		return error_set(error, "cannot listen to the mixer: %s", strerror(-result));
	sound->has_mixer = mixer_start(&sound->mixer, error);
	return sound->has_mixer;
}

struct sound *sound_create(sd_event *loop, const struct sound_settings *settings, bool is_manual,
                           int64_t epoch, struct error *error)
{
	struct sound *sound = xcalloc(1, sizeof(*sound));
	sound->mixer = (struct mixer){
		.device_name = settings->device, .is_manual = is_manual, .epoch = epoch, .news = -1
	};
	mixer_init(&sound->mixer);
	sound_set_volume(sound, settings->volume);
	if (!settings->device || start_mixer(sound, loop, error))
		return sound;
	sound_destroy(sound);
	return NULL;
}

void sound_destroy(struct sound *sound)
{
	if (!sound)
		return;
	sound_expect(sound, NULL);
	struct mixer *mixer = &sound->mixer;
	bool has_stopped = !sound->has_mixer || mixer_stop(mixer);
	mixer_lock(mixer);
	destroy_voices(&mixer->voices);
	destroy_voices(&mixer->ended);
	mixer_unlock(mixer);
	sd_event_source_disable_unref(sound->news);
	if (!has_stopped)
		return;
	if (mixer->news >= 0)
		close(mixer->news);
	free(sound);
}

/* For when there is something to hear. */
static bool can_be_heard(struct sound *sound)
{
	if (!sound->has_mixer && !sound->has_said_none)
		log_info("no sound is played, since the setting \"audio\" is none");
	sound->has_said_none = true;
	return sound->has_mixer;
}

/* One that is silent goes at once, so they cannot pile up while the mixer waits. */
static void stop_voice(struct mixer *mixer, struct voice *voice, int64_t fade)
{
	int64_t time = mixer_next_time(mixer);
	voice_stop(voice, time, frames_from_ns(fade));
	if (voice_is_over(voice, time))
		voice_destroy(voice);
}

static void stop_files(struct mixer *mixer, const char *name, int64_t fade)
{
	list_for_each_safe(struct voice, voice, &mixer->voices, link)
		if (voice->file && (!name || (voice->name && strcmp(voice->name, name) == 0)))
			stop_voice(mixer, voice, fade);
}

/* Returns how many play, and gives the one that would end first by itself, if any would. */
static int count_files(struct mixer *mixer, struct voice **first_to_end)
{
	int count = 0;
	int64_t time = mixer_next_time(mixer), first_end = END_OF_TIME;
	*first_to_end = NULL;
	list_for_each(struct voice, voice, &mixer->voices, link) {
		int64_t end = voice_end_time(voice);
		if (!voice->file || (end <= time && !voice->is_new))
			continue;
		count++;
		if (end < first_end) {
			first_end = end;
			*first_to_end = voice;
		}
	}
	return count;
}

static struct voice *create_file_voice(struct sound_file *file, const struct play_options *options,
                                       int64_t time)
{
	struct voice *voice = voice_create(&file->resource);
	voice->file = file;
	voice->media = file->media;
	voice->name = options->name ? xstrdup(options->name) : NULL;
	voice->path = xstrdup(options->path);
	voice->cue.time = time;
	voice->cue.speed = 1;
	voice->end = options->loops ? END_OF_TIME : file->frames;
	voice->volume = (float)options->volume;
	if (options->fade)
		voice->fade = (struct fade){ time, frames_from_ns(options->fade), 0, 1 };
	voice->is_new = true;
	return voice;
}

bool sound_play(struct sound *sound, struct sound_file *file, const struct play_options *options,
                struct error *error)
{
	if (!can_be_heard(sound))
		return true;
	struct mixer *mixer = &sound->mixer;
	mixer_lock(mixer);
	if (options->name)
		stop_files(mixer, options->name, options->fade);
	struct voice *spare;
	bool is_full = count_files(mixer, &spare) >= MAX_SOUNDS;
	if (is_full && spare)
		stop_voice(mixer, spare, 0);
	bool has_room = !is_full || spare;
	if (has_room) {
		struct voice *voice = create_file_voice(file, options, mixer_next_time(mixer));
		list_append(&mixer->voices, &voice->link);
		mixer->next_try = 0;
	}
	mixer_unlock(mixer);
	return has_room ||
	       error_set(error, "%d sounds loop already, and no more can play; stop one",
	                 MAX_SOUNDS);
}

void sound_stop(struct sound *sound, const char *name, int64_t fade)
{
	mixer_lock(&sound->mixer);
	stop_files(&sound->mixer, name, fade);
	mixer_unlock(&sound->mixer);
}

double sound_volume(const struct sound *sound)
{
	return sound->volume;
}

void sound_set_volume(struct sound *sound, double volume)
{
	sound->volume = volume;
	mixer_lock(&sound->mixer);
	sound->mixer.volume = (float)volume;
	mixer_unlock(&sound->mixer);
}

void sound_set_lent(struct sound *sound, bool is_lent)
{
	struct mixer *mixer = &sound->mixer;
	if (is_lent == mixer->is_lent)
		return;
	mixer_lock(mixer);
	mixer->is_lent = is_lent;
	mixer->next_try = 0;
	mixer_unlock(mixer);
}

static void forget(struct expected *expected)
{
	stream_close(expected->stream);
	resource_unref((struct resource *)expected->media);
	*expected = (struct expected){ 0 };
}

void sound_expect(struct sound *sound, struct media *media)
{
	struct mixer *mixer = &sound->mixer;
	struct expected *latest = &sound->expected[0], *earlier = &sound->expected[1];
	if (media && media == latest->media)
		return;
	forget(earlier);
	if (!media) {
		forget(latest);
		return;
	}
	SWAP(*latest, *earlier);
	mixer_lock(mixer);
	bool has_device = mixer->is_open || (sound->has_mixer && !mixer->has_complained);
	mixer_unlock(mixer);
	struct error ignored; /* the soundtrack will try again */
	if (media->has_sound && has_device && !mixer->is_lent && sound->volume > 0)
		*latest = (struct expected){ (struct media *)resource_ref(&media->resource),
			                     stream_open(media, 0, &ignored) };
}

struct soundtrack *soundtrack_create(struct sound *sound, struct media *media)
{
	struct soundtrack *track = xcalloc(1, sizeof(*track));
	track->sound = sound;
	track->media = (struct media *)resource_ref(&media->resource);
	return track;
}

void soundtrack_destroy(struct soundtrack *track)
{
	if (!track)
		return;
	if (track->voice) {
		mixer_lock(&track->sound->mixer);
		stop_voice(&track->sound->mixer, track->voice, 0);
		mixer_unlock(&track->sound->mixer);
	}
	resource_unref(&track->media->resource);
	free(track);
}

static struct voice *create_track_voice(struct sound *sound, struct media *media)
{
	struct voice *voice = voice_create(&media->resource);
	voice->media = media;
	struct expected *expected = &sound->expected[media == sound->expected[1].media];
	if (expected->media == media) {
		SWAP(voice->stream, expected->stream);
		forget(expected);
	}
	return voice;
}

void soundtrack_cue(struct soundtrack *track, struct cue cue)
{
	struct mixer *mixer = &track->sound->mixer;
	struct voice *voice = track->voice;
	if (!voice && !(track->media->has_sound && cue.speed > 0 && cue.volume > 0 &&
	                can_be_heard(track->sound)))
		return;
	voice = voice ? voice : create_track_voice(track->sound, track->media);

	int64_t lap = track->media->duration;
	mixer_lock(mixer);
	if (!track->voice)
		list_append(&mixer->voices, &voice->link);
	track->voice = voice;
	voice->cue.time = frames_from_ns(cue.time);
	voice->cue.position = (double)frames_from_ns(cue.position);
	voice->cue.speed = cue.speed;
	voice->volume = (float)cue.volume;
	/* One that halts at its end must not fade out into the next lap. */
	if (cue.speed > 0)
		voice->end =
			cue.loops ? END_OF_TIME : frames_from_ns((cue.position / lap + 1) * lap);
	mixer_unlock(mixer);
}

bool sound_is_ready_for(struct sound *sound, int64_t time, void (*ready)(void *data), void *data)
{
	if (!sound->has_mixer || !sound->mixer.is_manual)
		return true;
	mixer_lock(&sound->mixer);
	bool is_done = mixer_advance(&sound->mixer, frames_from_ns(time));
	mixer_unlock(&sound->mixer);
	if (!is_done) {
		sound->ready = ready;
		sound->ready_data = data;
	}
	return is_done;
}
