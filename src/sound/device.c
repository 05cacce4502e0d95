#include "sound/device.h"

#include <alsa/asoundlib.h>

#include "base/alloc.h"
#include "base/clock.h"

/* The buffer starts short, for games, and grows each time that the machine fails to keep it fed. */
#define MIN_SOUND_BUFFER_MS 40
#define MAX_SOUND_BUFFER_MS 100
#define BUFFER_GROWTH_MS 20
#define PERIOD_MS 10
#define MIN_PERIODS 3

#define STALL_SECONDS 3

struct device {
	snd_pcm_t *pcm;
	unsigned buffer_ms;
	bool is_starting;
	int64_t last_room; /* when it last had room for a period */
};

static void ignore_message(const char *file, int line, const char *function, int number,
                           const char *format, ...)
{
}

static int set_hardware(struct device *device, snd_pcm_uframes_t *buffer)
{
	snd_pcm_t *pcm = device->pcm;
	snd_pcm_hw_params_t *params;
	snd_pcm_hw_params_alloca(&params);
	int result = snd_pcm_hw_params_any(pcm, params);
	if (result >= 0)
		result = snd_pcm_hw_params_set_access(pcm, params, SND_PCM_ACCESS_RW_INTERLEAVED);
	if (result >= 0)
		result = snd_pcm_hw_params_set_format(pcm, params, SND_PCM_FORMAT_S16);
	if (result >= 0)
		result = snd_pcm_hw_params_set_channels(pcm, params, SOUND_CHANNELS);
	if (result >= 0)
		result = snd_pcm_hw_params_set_rate(pcm, params, SOUND_RATE, 0);
	if (result < 0)
		return result;

	/* These are only wishes. dmix, for one, has a period of its own. */
	snd_pcm_uframes_t period = PERIOD_MS * FRAMES_PER_MS;
	snd_pcm_hw_params_set_period_size_near(pcm, params, &period, NULL);
	*buffer = (snd_pcm_uframes_t)(device->buffer_ms * FRAMES_PER_MS);
	*buffer = MAX(*buffer, MIN_PERIODS * period);
	snd_pcm_hw_params_set_buffer_size_near(pcm, params, buffer);
	return snd_pcm_hw_params(pcm, params);
}

static int configure(struct device *device)
{
	snd_pcm_uframes_t buffer = 0;
	snd_pcm_sw_params_t *params;
	snd_pcm_sw_params_alloca(&params);
	int result = set_hardware(device, &buffer);
	if (result >= 0)
		result = snd_pcm_sw_params_current(device->pcm, params);
	if (result >= 0)
		result = snd_pcm_sw_params_set_start_threshold(device->pcm, params, buffer / 2);
	device->is_starting = true;
	return result < 0 ? result : snd_pcm_sw_params(device->pcm, params);
}

struct device *device_open(const char *name, struct error *error)
{
	snd_lib_error_set_handler(ignore_message);
	struct device *device = xcalloc(1, sizeof(*device));
	device->buffer_ms = MIN_SOUND_BUFFER_MS;
	/* Or else it would wait for a busy card. */
	int result = snd_pcm_open(&device->pcm, name, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
	if (result < 0)
		error_format(error, "%s",
		             result == -ENOENT ? "there is no such device; `aplay -L` lists them"
		                               : snd_strerror(result));
	else if ((result = configure(device)) < 0)
		error_format(error, "cannot set it up for 16-bit stereo at %d Hz: %s", SOUND_RATE,
		             snd_strerror(result));
	if (result >= 0)
		return device;
	device_close(device);
	/* ALSA reads each card's definitions once, and would miss a card that comes later. */
	devices_finish();
	return NULL;
}

void device_close(struct device *device)
{
	if (device && device->pcm)
		snd_pcm_close(device->pcm);
	free(device);
}

void devices_finish(void)
{
	snd_config_update_free_global();
}

/* From an underrun or a suspend. */
static bool recover(struct device *device, int result, struct error *error)
{
	if (result == -EPIPE || result == -ESTRPIPE) {
		device->buffer_ms = MIN(device->buffer_ms + BUFFER_GROWTH_MS, MAX_SOUND_BUFFER_MS);
		snd_pcm_drop(device->pcm);
		result = configure(device);
	}
	return result >= 0 || error_set(error, "%s", snd_strerror(result));
}

bool device_get_status(struct device *device, struct device_status *status, struct error *error)
{
	snd_pcm_sframes_t room = snd_pcm_avail(device->pcm), delay = 0;
	if (room < 0) {
		if (!recover(device, (int)room, error))
			return false;
		room = snd_pcm_avail(device->pcm);
	}
	if (snd_pcm_delay(device->pcm, &delay) < 0)
		delay = 0;
	*status = (struct device_status){ MAX(room, 0), MAX(delay, 0), device->is_starting };

	int64_t now = monotonic_now();
	if (device->is_starting || status->room >= PERIOD_MS * FRAMES_PER_MS)
		device->last_room = now;
	return now - device->last_room < STALL_SECONDS * NS_PER_SECOND ||
	       error_set(error, "it has stopped playing");
}

bool device_write(struct device *device, const int16_t *samples, int count, struct error *error)
{
	snd_pcm_sframes_t result = snd_pcm_writei(device->pcm, samples, (snd_pcm_uframes_t)count);
	device->is_starting = false;
	return result == -EAGAIN || recover(device, (int)MIN(result, 0), error);
}

void device_flush(struct device *device)
{
	snd_pcm_sframes_t delay;
	if (snd_pcm_delay(device->pcm, &delay) < 0 || delay > 0)
		return;
	snd_pcm_drop(device->pcm);
	snd_pcm_prepare(device->pcm);
}
