#include <GLES2/gl2.h>
#include <string.h>

#include "base/clock.h"
#include "output/output.h"
#include "pixel/format.h"
#include "unit.h"

enum {
	WIDTH = 7,
	HEIGHT = 5
};

static const struct {
	enum scanstage_format asked, given;
	uint32_t red, blue;
} formats[] = {
	{ SCANSTAGE_FORMAT_RGB565, SCANSTAGE_FORMAT_RGB565, 0xf800, 0x001f },
	{ SCANSTAGE_FORMAT_XRGB8888, SCANSTAGE_FORMAT_XRGB8888, 0xff0000, 0x0000ff },
	{ SCANSTAGE_FORMAT_RGB332, SCANSTAGE_FORMAT_XRGB8888, 0xff0000, 0x0000ff },
};

static sd_event *loop;
static struct output *output;
static struct error error;
static int frames;
static int64_t presented_at;

static void on_presented(void *data, int64_t time)
{
	frames++;
	presented_at = time;
}

static void start(enum scanstage_format format, const enum scanstage_format *scanout,
                  double refresh)
{
	struct output_settings settings = { "headless", WIDTH, HEIGHT, refresh, format, scanout };
	output = output_create_headless(loop, &settings, &error);
	ck_assert_msg(output, "%s", error.message);
	output->presented = on_presented;
}

static void set_up(void)
{
	frames = 0;
	output = NULL;
	ck_assert_int_ge(sd_event_new(&loop), 0);
}

static void tear_down(void)
{
	output_destroy(output);
	sd_event_unref(loop);
}

static void commit_and_wait(void)
{
	int before = frames;
	ck_assert(output_commit(output, &error));
	ck_assert_int_eq(frames, before);
	while (frames == before)
		ck_assert_int_ge(sd_event_run(loop, UINT64_MAX), 0);
}

static uint32_t read_pixel(int x, int y)
{
	uint8_t pixels[HEIGHT][WIDTH * 4 + 4];
	struct scanstage_buffer to = {
		pixels, WIDTH, HEIGHT, sizeof pixels[0], output->format, NULL
	};
	ck_assert(output_read(output, &to, &error));
	uint32_t pixel = 0;
	size_t size = pixel_size(output->format);
	memcpy(&pixel, &pixels[y][x * size], size);
	return pixel & 0xffffff;
}

static void draw_red_over_blue(void)
{
	glBindFramebuffer(GL_FRAMEBUFFER, output_begin_draw(output));
	glClearColor(0, 0, 1, 1);
	glClear(GL_COLOR_BUFFER_BIT);
	glEnable(GL_SCISSOR_TEST);
	glScissor(0, 0, WIDTH, 1);
	glClearColor(1, 0, 0, 1);
	glClear(GL_COLOR_BUFFER_BIT);
	glDisable(GL_SCISSOR_TEST);
}

START_TEST(drawn_and_written_frames_read_back)
{
	start(formats[_i].asked, &formats[_i].given, 0);
	ck_assert_int_eq(output->format, formats[_i].given);

	struct scanstage_buffer buffer;
	ck_assert(output_begin_write(output, &buffer, &error));
	memset(buffer.pixels, 0xff, buffer.stride * HEIGHT);
	commit_and_wait();
	ck_assert_uint_eq(read_pixel(3, 3) & 0xffff, 0xffff);

	draw_red_over_blue();
	commit_and_wait();
	ck_assert_uint_eq(read_pixel(WIDTH - 1, 0), formats[_i].red);
	ck_assert_uint_eq(read_pixel(0, HEIGHT - 1), formats[_i].blue);
}
END_TEST

START_TEST(frames_are_whole_periods_apart)
{
	start(SCANSTAGE_FORMAT_RGB565, NULL, 200);
	ck_assert_int_eq(output->period, 5 * NS_PER_MS);
	output_begin_draw(output);
	commit_and_wait();
	for (int i = 0; i < 10; i++) {
		int64_t previous = presented_at;
		output_hurry(
			output); /* with nothing in flight, it must not affect the next frame */
		output_begin_draw(output);
		commit_and_wait();
		ck_assert_int_gt(presented_at, previous);
		ck_assert_int_eq((presented_at - previous) % output->period, 0);
		ck_assert_int_le(presented_at, monotonic_now());
	}
	ck_assert_int_eq(sd_event_run(loop, 20000), 0);
}
END_TEST

START_TEST(hurry_ends_the_wait)
{
	start(SCANSTAGE_FORMAT_RGB565, NULL, 0.001);
	output_begin_draw(output);
	ck_assert(output_commit(output, &error));
	ck_assert_int_eq(sd_event_run(loop, 0), 0);
	output_hurry(output);
	ck_assert_int_eq(frames, 0);
	ck_assert_int_gt(sd_event_run(loop, UINT64_MAX), 0);
	ck_assert_int_eq(frames, 1);
}
END_TEST

START_TEST(a_huge_mode_is_refused)
{
	struct output_settings settings = { .name = "headless", .width = 1 << 20, .height = 8 };
	ck_assert_ptr_null(output_create_headless(loop, &settings, &error));
	ck_assert_ptr_nonnull(strstr(error.message, "headless: mode 1048576x8 is too large"));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, drawn_and_written_frames_read_back, 0, LENGTH(formats));
	tcase_add_test(tests, frames_are_whole_periods_apart);
	tcase_add_test(tests, hurry_ends_the_wait);
	tcase_add_test(tests, a_huge_mode_is_refused);
}
