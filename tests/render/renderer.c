#include "render/renderer.h"

#include <string.h>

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
	{ SCANSTAGE_FORMAT_RGB332, SCANSTAGE_FORMAT_RGB332, 0xe0, 0x03 },
};

static struct error error;

static uint32_t read_pixel(struct renderer *renderer, struct output_buffer *buffer, int x, int y)
{
	uint8_t pixels[HEIGHT * WIDTH * 4];
	size_t size = pixel_size(buffer->format);
	struct scanstage_buffer to = { pixels, WIDTH, HEIGHT, WIDTH * size, buffer->format, NULL };
	ck_assert(renderer_read(renderer, buffer, &to, &error));
	uint32_t pixel = 0;
	memcpy(&pixel, pixel_row(&to, y) + (size_t)x * size, size);
	return pixel & 0xffffff;
}

static void draw_red_over_blue(struct renderer *renderer, struct output_buffer *buffer)
{
	struct draw_list list = { 0 };
	struct rect top_row = { 0, 0, WIDTH, 1 };
	draw_list_reset(&list, WIDTH, HEIGHT, (struct color){ 0, 0, 255, 255 });
	draw_list_add(&list,
	              &(struct draw_quad){ .placement = FLAT_PLACEMENT,
	                                   .shape = top_row,
	                                   .paint.color = { 255, 0, 0, 255 } },
	              0, 0);
	draw_list_end_view(&list, 0, &FLAT_VOLUME(top_row));
	renderer_set_list(renderer, &list);
	struct render_job job = { .buffer = buffer, .placement = FLAT_PLACEMENT };
	ck_assert_msg(renderer_draw(renderer, &job, &error), "%s", error.message);
	draw_list_finish(&list);
}

START_TEST(drawn_and_written_frames_read_back)
{
	struct renderer_settings settings = { .format = formats[_i].asked,
		                              .scanout_format = formats[_i].given };
	struct renderer *renderer = renderer_create(&settings, &error);
	ck_assert_msg(renderer, "%s", error.message);
	struct output_buffer *buffer =
		output_buffer_create(NULL, WIDTH, HEIGHT, formats[_i].given, &error);

	/* The second time the list is the same, but the buffer no longer holds it. */
	for (int round = 0; round < 2; round++) {
		struct scanstage_buffer view;
		ck_assert(output_buffer_map(buffer, BUFFER_WRITE, &view, &error));
		memset(view.pixels, 0xff, view.stride * HEIGHT);
		output_buffer_unmap(buffer);
		ck_assert_uint_eq(read_pixel(renderer, buffer, 3, 3) & 0xff, 0xff);

		draw_red_over_blue(renderer, buffer);
		ck_assert_uint_eq(read_pixel(renderer, buffer, WIDTH - 1, 0), formats[_i].red);
		ck_assert_uint_eq(read_pixel(renderer, buffer, 0, HEIGHT - 1), formats[_i].blue);
	}
	output_buffer_destroy(buffer);
	renderer_destroy(renderer);
}
END_TEST

START_TEST(a_huge_mode_is_refused)
{
	struct renderer_settings settings = { .width = 1 << 20, .height = 8 };
	ck_assert_ptr_null(renderer_create(&settings, &error));
	ck_assert_ptr_nonnull(strstr(error.message, "mode 1048576x8 is too large"));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, drawn_and_written_frames_read_back, 0, LENGTH(formats));
	tcase_add_test(tests, a_huge_mode_is_refused);
}
