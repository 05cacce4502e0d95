/*
 * Plays a libretro core in a surface, inside a bezel and under `crt`, with sound and four players'
 * buttons. The button `back`, which is Esc, ends it.
 *
 *     cc retro.c -o retro $(pkg-config --cflags --libs scanstage alsa) -ldl -lm
 *     ./retro /usr/lib/x86_64-linux-gnu/libretro/nestopia_libretro.so game.nes
 */
#include <alsa/asoundlib.h>
#include <dlfcn.h>
#include <err.h>
#include <libretro-common/libretro.h>
#include <math.h>
#include <scanstage/client.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
	PLAYERS = 4,
	MARGIN = 15, /* of the bezel, above and below the picture */
	LATENCY_US = 80000,
};

/* A core's callbacks take no pointer of ours, so all this is global. */
static void *core;
static struct scanstage *client;
static snd_pcm_t *speaker; /* NULL if there is none */
static enum retro_pixel_format pixel_format = RETRO_PIXEL_FORMAT_0RGB1555;
static unsigned held[PLAYERS], pressed[PLAYERS]; /* a bit for each button */
static bool is_over;

static void *find_in_core(const char *name)
{
	void *function = dlsym(core, name);
	if (!function)
		errx(1, "this is no libretro core: it has no %s", name);
	return function;
}

/* One of the core's functions, with the type that libretro.h gives it. */
#define CORE(name) (__extension__(__typeof__(&(name))) find_in_core(#name))

static void check(enum scanstage_status status)
{
	if (status != SCANSTAGE_OK)
		errx(1, "%s", scanstage_error(client));
}

/* The picture */

static void show_frame(const void *pixels, unsigned width, unsigned height, size_t stride)
{
	if (!pixels) /* it is the same as the last */
		return;
	if (pixel_format == RETRO_PIXEL_FORMAT_0RGB1555) {
		void *shared;
		check(scanstage_borrow_pixels(client, (int)width, (int)height, "rgb565", &shared));
		uint16_t *to = shared;
		for (size_t y = 0; y < height; y++) {
			const uint16_t *row = (const uint16_t *)pixels + y * stride / 2;
			for (unsigned x = 0; x < width; x++)
				*to++ = (row[x] & 0x7fe0) << 1 | (row[x] >> 4 & 0x20) |
				        (row[x] & 0x1f);
		}
		pixels = shared;
		stride = 0;
	}
	check(scanstage_present(client, "retro/screen", pixels, (int)width, (int)height, stride,
	                        pixel_format == RETRO_PIXEL_FORMAT_XRGB8888 ? "xrgb8888"
	                                                                    : "rgb565"));
}

/* The sound */

static void keep_quiet(const char *file, int line, const char *function, int cause,
                       const char *format, ...)
{
}

static void open_speaker(const char *device, double rate)
{
	snd_lib_error_set_handler(keep_quiet);
	int result = snd_pcm_open(&speaker, device, SND_PCM_STREAM_PLAYBACK, SND_PCM_NONBLOCK);
	if (result >= 0)
		result = snd_pcm_set_params(speaker, SND_PCM_FORMAT_S16,
		                            SND_PCM_ACCESS_RW_INTERLEAVED, 2,
		                            (unsigned)lround(rate), true, LATENCY_US);
	if (result >= 0) {
		snd_pcm_nonblock(speaker, false); /* only a busy device was not to be waited for */
		return;
	}
	warnx("no sound: %s: %s", device, snd_strerror(result));
	if (speaker)
		snd_pcm_close(speaker);
	speaker = NULL;
}

static size_t play_samples(const int16_t *samples, size_t count)
{
	for (size_t done = 0; speaker && done < count;) {
		snd_pcm_sframes_t written =
			snd_pcm_writei(speaker, samples + 2 * done, count - done);
		if (written >= 0)
			done += (size_t)written;
		else if (snd_pcm_recover(speaker, (int)written, true) < 0)
			break;
	}
	return count;
}

static void play_sample(int16_t left, int16_t right)
{
	play_samples((int16_t[]){ left, right }, 1);
}

/* The buttons */

static const char *const button_names[] = {
	[RETRO_DEVICE_ID_JOYPAD_UP] = "up",       [RETRO_DEVICE_ID_JOYPAD_DOWN] = "down",
	[RETRO_DEVICE_ID_JOYPAD_LEFT] = "left",   [RETRO_DEVICE_ID_JOYPAD_RIGHT] = "right",
	[RETRO_DEVICE_ID_JOYPAD_A] = "a",         [RETRO_DEVICE_ID_JOYPAD_B] = "b",
	[RETRO_DEVICE_ID_JOYPAD_X] = "x",         [RETRO_DEVICE_ID_JOYPAD_Y] = "y",
	[RETRO_DEVICE_ID_JOYPAD_L] = "l",         [RETRO_DEVICE_ID_JOYPAD_R] = "r",
	[RETRO_DEVICE_ID_JOYPAD_L2] = "l2",       [RETRO_DEVICE_ID_JOYPAD_R2] = "r2",
	[RETRO_DEVICE_ID_JOYPAD_START] = "start", [RETRO_DEVICE_ID_JOYPAD_SELECT] = "coin",
};
#define BUTTONS (sizeof(button_names) / sizeof(*button_names))

static void note_button(void *data, const char *event, const char *params)
{
	char *name = scanstage_get_text(params, "button");
	unsigned player = (unsigned)scanstage_get_number(params, "player", 1) - 1, bit = 0;
	bool is_down = scanstage_get_number(params, "pressed", 0);
	for (unsigned i = 0; name && i < BUTTONS; i++)
		bit |= strcmp(name, button_names[i]) == 0 ? 1U << i : 0;
	if (player < PLAYERS) {
		held[player] = is_down ? held[player] | bit : held[player] & ~bit;
		pressed[player] |= is_down ? bit : 0;
	}
	is_over |= is_down && name && strcmp(name, "back") == 0;
	free(name);
}

static void poll_buttons(void)
{
	check(scanstage_dispatch(client));
}

/* A press that is shorter than a frame still counts for one. */
static int16_t read_button(unsigned player, unsigned device, unsigned index, unsigned button)
{
	return (int16_t)(player < PLAYERS && device == RETRO_DEVICE_JOYPAD && button < BUTTONS &&
	                 (held[player] | pressed[player]) >> button & 1);
}

/* The bezel, which is a second surface with one frame */

static uint32_t mix(uint32_t from, uint32_t to, double share)
{
	share = fmax(0, fmin(share, 1));
	uint32_t color = 0;
	for (int shift = 0; shift < 32; shift += 8)
		color |= (uint32_t)lround((from >> shift & 255) * (1 - share) +
		                          (to >> shift & 255) * share)
		         << shift;
	return color;
}

/* A sunset over a grid. `x` and `y` are from the middle, in 270ths of the height. */
static uint32_t scenery_at(double x, double y)
{
	double below = y - 40;
	if (below > 0) {
		/* Each distance is to the nearest line of the grid, in pixels. */
		double near = below + 24, row = 900 / near, column = 2.2 * x / near;
		double to_row = fabs(remainder(row, 2.2)) * near * near / 900;
		double to_column = fabs(remainder(column, 1)) * near / 2.2 / hypot(1, x / near);
		uint32_t line = mix(0xffff4fb0, 0xff30d8f0, below / 80);
		uint32_t ground = mix(0xff50125c, 0xff0e0628, below / 60);
		return mix(line, ground, fmin(to_row, to_column) * 1.2);
	}
	double peak = 10 + 22 * fabs(sin(x / 19)) * fabs(sin(x / 47 + 1)) + 3 * fabs(sin(x / 4));
	if (-below < (x > 0 ? peak : peak / 3))
		return mix(0xff5a1668, 0xff1c0c40, -below / 18);
	uint32_t sky = y < -30 ? mix(0xff3a1470, 0xff080620, (-30 - y) / 100)
	                       : mix(0xff3a1470, 0xffff6a58, pow((y + 30) / 70, 2));
	double to_sun = hypot(x + 205, y - 6) - 27;
	if (to_sun < 0 && fmod(y + 60, 6) > (y + 4) / 9)
		return mix(0xffffec70, 0xffff3c8c, (y + 18) / 50);
	double sparkle = fmod(fabs(sin(round(x) * 12.9898 + round(y) * 78.233)) * 43758.5453, 1);
	if (y < -24 && sparkle > 0.988)
		return mix(sky, 0xffffffff, (sparkle - 0.988) * 80);
	return mix(sky, 0xffff5c80, 0.5 * exp(-fmax(to_sun, 0) / 7));
}

/* `out` is the distance from the edge of the tube, which is negative inside it. */
static uint32_t bezel_at(double x, double y, double out)
{
	if (out < 0)
		return mix(0x00000000, 0xff000000, exp(out / 1.5));
	if (out < 7)
		return mix(0xff08080c, mix(0xff24222e, 0xff4c485c, y / 270 + 0.5), out / 6);
	if (out < 9)
		return mix(0xffe8f0ff, 0xff7078a0, 0.5 + 0.5 * sin((x + y) / 40));
	return mix(scenery_at(x, y), 0xff000000, 0.7 * exp((9 - out) / 3));
}

static void draw_bezel(int width, int height, int screen_width, int screen_height)
{
	void *shared;
	check(scanstage_borrow_pixels(client, width, height, "argb8888", &shared));
	uint32_t *pixel = shared;
	const double corner = 8, unit = 270.0 / height;
	for (int row = 0; row < height; row++) {
		for (int column = 0; column < width; column++) {
			double x = column + 0.5 - width / 2.0, y = row + 0.5 - height / 2.0;
			double dx = fabs(x) - screen_width / 2.0 + corner,
			       dy = fabs(y) - screen_height / 2.0 + corner;
			double out =
				hypot(fmax(dx, 0), fmax(dy, 0)) + fmin(fmax(dx, dy), 0) - corner;
			*pixel++ = bezel_at(x * unit, y * unit, out);
		}
	}
	check(scanstage_present(client, "retro/bezel", shared, width, height, 0, "argb8888"));
}

/* Each row of the game is one of the canvas, and so one scanline. */
static void build_stage(const struct retro_game_geometry *game)
{
	int screen_height = (int)game->base_height, height = screen_height + 2 * MARGIN;
	double wanted = game->aspect_ratio > 0 ? (double)game->aspect_ratio * screen_height
	                                       : game->base_width;
	int screen_width = 2 * (int)lround(wanted / 2);
	int width = 2 * (int)fmax(height * 8.0 / 9, screen_width / 2.0 + MARGIN);
	const char *stage = scanstage_format(
		client,
		"{path: 'retro', type: 'stage', width: %d, height: %d, fit: 'contain', owned: true,"
		" effects: [{type: 'crt', scanlines: 0.45, mask: 0.2}], children: ["
		"  {name: 'screen', type: 'surface', x: %d, y: %d, width: %d, height: %d, smooth: "
		"true},"
		"  {name: 'bezel', type: 'surface'}]}",
		width, height, (width - screen_width) / 2, MARGIN, screen_width, screen_height);
	check(scanstage_call(client, "add", stage, NULL));
	draw_bezel(width, height, screen_width, screen_height);
	check(scanstage_call(client, "subscribe", "{\"events\": [\"button\"]}", NULL));
	check(scanstage_call(client, "show", "{\"stage\": \"retro\"}", NULL));
}

/* The core */

static bool answer_core(unsigned question, void *data)
{
	switch (question) {
	case RETRO_ENVIRONMENT_SET_PIXEL_FORMAT:
		pixel_format = *(enum retro_pixel_format *)data;
		return true;
	case RETRO_ENVIRONMENT_GET_CAN_DUPE:
		*(bool *)data = true;
		return true;
	case RETRO_ENVIRONMENT_GET_SYSTEM_DIRECTORY:
	case RETRO_ENVIRONMENT_GET_SAVE_DIRECTORY:
		*(const char **)data = ".";
		return true;
	case RETRO_ENVIRONMENT_SHUTDOWN:
		is_over = true;
		return true;
	default:
		return false;
	}
}

static void start_core(const char *path)
{
	core = dlopen(path, RTLD_NOW);
	if (!core)
		errx(1, "%s", dlerror());
	CORE(retro_set_environment)(answer_core);
	CORE(retro_set_video_refresh)(show_frame);
	CORE(retro_set_audio_sample)(play_sample);
	CORE(retro_set_audio_sample_batch)(play_samples);
	CORE(retro_set_input_poll)(poll_buttons);
	CORE(retro_set_input_state)(read_button);
	CORE(retro_init)();
}

/* Returns the file's contents, which the core may use until the game is unloaded. */
static void *load_game(const char *path)
{
	struct retro_system_info system = { 0 };
	CORE(retro_get_system_info)(&system);
	struct stat status;
	FILE *file = fopen(path, "rb");
	if (!file || fstat(fileno(file), &status) < 0)
		err(1, "%s", path);
	size_t size = system.need_fullpath ? 0 : (size_t)status.st_size;
	void *data = size ? malloc(size) : NULL;
	if (size && (!data || fread(data, size, 1, file) != 1))
		err(1, "%s", path);
	fclose(file);
	if (!CORE(retro_load_game)(&(struct retro_game_info){ path, data, size, NULL }))
		errx(1, "%s cannot load %s", system.library_name, path);
	for (unsigned player = 0; player < PLAYERS; player++)
		CORE(retro_set_controller_port_device)(player, RETRO_DEVICE_JOYPAD);
	return data;
}

/* A game keeps to its own rate, whatever the screen's. After a stall, it does not race ahead. */
static void wait_for_frame(double *due, double rate)
{
	struct timespec clock;
	clock_gettime(CLOCK_MONOTONIC, &clock);
	double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
	*due = fmax(*due + 1 / rate, now - LATENCY_US / 1e6);
	if (*due > now)
		usleep((useconds_t)((*due - now) * 1e6));
}

int main(int argc, char **argv)
{
	if (argc < 3 || argc > 4)
		errx(2, "usage: retro CORE.so GAME [ALSA-DEVICE]");
	client = scanstage_create(NULL);
	scanstage_on_event(client, note_button, NULL);
	check(scanstage_connect(client));
	start_core(argv[1]);
	void *game = load_game(argv[2]);
	struct retro_system_av_info info;
	CORE(retro_get_system_av_info)(&info);
	open_speaker(argc > 3 ? argv[3] : "default", info.timing.sample_rate);
	build_stage(&info.geometry);

	for (double due = 0; !is_over; wait_for_frame(&due, info.timing.fps)) {
		CORE(retro_run)();
		memset(pressed, 0, sizeof(pressed));
	}

	CORE(retro_unload_game)();
	CORE(retro_deinit)();
	free(game);
	if (speaker)
		snd_pcm_close(speaker);
	scanstage_destroy(client);
	return 0;
}
