/* A soundtrack on a card whose clock is off. The stream here is an endless tone. */
#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "sound/voice.h"
#include "unit.h"

#define CYCLE 100
#define HEIGHT 10000
#define SECONDS 60

struct stream {
	int16_t samples[(STREAM_WINDOW + CYCLE) * SOUND_CHANNELS];
};

static int opened;

struct stream *stream_open(struct media *media, int64_t position, struct error *error)
{
	struct stream *stream = xcalloc(1, sizeof(*stream));
	for (size_t i = 0; i < LENGTH(stream->samples); i++) {
		size_t frame = i / SOUND_CHANNELS;
		stream->samples[i] = (int16_t)(HEIGHT * sin(2 * M_PI * (double)frame / CYCLE));
	}
	opened++;
	return stream;
}

void stream_close(struct stream *stream)
{
	free(stream);
}

bool stream_leads_to(const struct stream *stream, int64_t position)
{
	return true;
}

enum stream_answer stream_get(struct stream *stream, int64_t position, int count,
                              const int16_t **samples, struct error *error)
{
	*samples = stream->samples + position % CYCLE * SOUND_CHANNELS;
	return STREAM_READY;
}

START_TEST(drift_is_steered_away_with_no_jump)
{
	static const double drifts[] = { 0, 1e-3, -1e-3 };
	const int64_t month = INT64_C(30) * 86400 * SOUND_RATE;
	struct media media = { .resource.references = 1 };
	struct voice *voice = voice_create(&media.resource);
	list_init(&voice->link);
	voice->media = &media;
	voice->cue.speed = voice->volume = 1;

	opened = 0;
	double worst_error = 0, worst_bend = 0;
	float before[2] = { 0 };
	for (int i = 0; i < SECONDS * SOUND_RATE / MAX_BLOCK; i++) {
		int64_t time = month + llround(i * MAX_BLOCK * (1 + drifts[_i])) + i % 3 * 20;
		struct block block = { .time = time, .count = MAX_BLOCK, .volume = 1 };
		float mix[MAX_BLOCK * SOUND_CHANNELS] = { 0 };
		voice_prepare(voice, &block);
		worst_error = fmax(worst_error, fabs(voice->position - (double)time));
		voice_mix(voice, &block, mix);
		for (size_t j = 0; j < LENGTH(mix); j += SOUND_CHANNELS) {
			if (i > 0)
				worst_bend =
					MAX(worst_bend, fabsf(mix[j] - 2 * before[1] + before[0]));
			before[0] = before[1];
			before[1] = mix[j];
		}
	}
	ck_assert_double_lt(worst_error, 6 * FRAMES_PER_MS);
	/* The tone itself bends by 40, and a sample that is dropped or doubled by 628. */
	ck_assert_double_lt(worst_bend, 45);
	ck_assert_int_eq(opened, 1);
	voice_destroy(voice);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, drift_is_steered_away_with_no_jump, 0, 3);
}
