/*
 * Preloaded, it gives ALSA's `file` plugin the clock of a poor card: fast, late and coarse. Each
 * time that it starts, it adds to $CARD_LOG how many frames came before, and when the next is
 * heard.
 */
#include <alsa/asoundlib.h>
#include <dlfcn.h>
#include <stdio.h>
#include <time.h>

#define RATE (48000 * 1.002)
#define DELAY 2400
#define GRAIN 240

static snd_pcm_t *running;
static double started;
static long written, total;

static double now(void)
{
	struct timespec time;
	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static long queued(void)
{
	return running ? written - (long)((now() - started) * RATE) / GRAIN * GRAIN : 0;
}

snd_pcm_sframes_t snd_pcm_avail(snd_pcm_t *pcm)
{
	snd_pcm_uframes_t buffer, period;
	snd_pcm_get_params(pcm, &buffer, &period);
	long count = queued();
	if (count >= 0)
		return (snd_pcm_sframes_t)buffer - count;
	running = NULL;
	return -EPIPE;
}

int snd_pcm_delay(snd_pcm_t *pcm, snd_pcm_sframes_t *delayp)
{
	*delayp = running ? queued() + DELAY : 0;
	return 0;
}

snd_pcm_sframes_t snd_pcm_writei(snd_pcm_t *pcm, const void *buffer, snd_pcm_uframes_t size)
{
	if (!running) {
		running = pcm;
		started = now();
		written = 0;
		FILE *log = fopen(getenv("CARD_LOG"), "a");
		fprintf(log, "%ld %f\n", total, started + DELAY / RATE);
		fclose(log);
	}
	written += (long)size;
	total += (long)size;
	return ((__typeof__(&snd_pcm_writei))dlsym(RTLD_NEXT, __func__))(pcm, buffer, size);
}

int snd_pcm_close(snd_pcm_t *pcm)
{
	running = NULL;
	total = 0;
	return ((__typeof__(&snd_pcm_close))dlsym(RTLD_NEXT, __func__))(pcm);
}
