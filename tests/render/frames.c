/* Changing pictures, drawn from buffers of every format and shape. */
#include <string.h>

#include "render/renderer.h"
#include "unit.h"

enum {
	SIDE = 16, /* of the canvas */
	FORMATS = BUFFER_YUVA420 + 1,
};

static const struct color backdrop = { 40, 90, 200, 255 };

static struct error error;
static struct renderer *renderer;
static struct output_buffer *target;
static struct draw_list list;
static uint32_t drawn[SIDE][SIDE];

static void start(enum scanstage_format format, enum scanstage_format scanout_format)
{
	struct renderer_settings settings = { .format = format, .scanout_format = scanout_format };
	renderer = renderer_create(&settings, &error);
	ck_assert_msg(renderer, "%s", error.message);
	target = output_buffer_create(NULL, SIDE, SIDE, scanout_format, &error);
}

static void stop(void)
{
	output_buffer_destroy(target);
	renderer_destroy(renderer);
	draw_list_finish(&list);
	list = (struct draw_list){ 0 };
}

static void destroy_buffer(struct resource *resource)
{
	struct pixel_buffer *buffer = (struct pixel_buffer *)resource;
	resource_unref((struct resource *)buffer->palette);
	free((void *)buffer->data);
	free(buffer);
}

static uint8_t noise(void)
{
	static uint32_t state = 1;
	state = state * 1664525 + 1013904223;
	return (uint8_t)(state >> 24);
}

/* Full of noise, with the other members of `shape`. */
static struct pixel_buffer *create_buffer(struct pixel_buffer shape, size_t alignment)
{
	struct pixel_buffer *buffer = xcalloc(1, sizeof(*buffer));
	*buffer = shape;
	buffer->resource = (struct resource){ .references = 1, .destroy = destroy_buffer };
	buffer->dma_buf = -1;
	size_t size = pixel_buffer_pack(buffer, alignment);
	uint8_t *data = xcalloc(size, 1);
	for (size_t i = 0; i < size; i++)
		data[i] = noise();
	buffer->data = data;
	buffer->palette = palette_create();
	buffer->palette->count = 200;
	for (int i = 0; i < 200; i++)
		buffer->palette->colors[i] =
			(struct color){ noise(), noise(), noise(), i % 2 ? noise() : 255 };
	return buffer;
}

static struct image *create_image(struct pixel_buffer shape, size_t alignment)
{
	struct pixel_buffer *buffer = create_buffer(shape, alignment);
	bool is_turned = shape.quarter_turns % 2;
	struct image *image = image_from_buffer(buffer, is_turned ? shape.height : shape.width,
	                                        is_turned ? shape.width : shape.height);
	resource_unref(&buffer->resource);
	return image;
}

static void next_frame(struct image *image)
{
	struct pixel_buffer *buffer = create_buffer(*image->buffer, 1);
	image_set_buffer(image, buffer);
	resource_unref(&buffer->resource);
}

static struct draw_quad quad_of(struct image *image)
{
	struct rect all = { 0, 0, image->width, image->height };
	return (struct draw_quad){
		FLAT_PLACEMENT, all, { FILL_IMAGE, COLOR_WHITE, { image }, all }, .tiles = { 1, 1 }
	};
}

static void draw_placed(const struct draw_quad *quads, size_t count, struct color background,
                        struct affine placement)
{
	bool dither = list.dither;
	draw_list_reset(&list, SIDE, SIDE, background);
	list.dither = dither;
	for (size_t i = 0; i < count; i++)
		draw_list_add(&list, &quads[i], (int64_t)i, 0);
	draw_list_end_view(&list, 0, &FLAT_VOLUME(((struct rect){ 0, 0, SIDE, SIDE })));
	renderer_set_list(renderer, &list);
	struct render_job job = { .buffer = target, .placement = placement };
	ck_assert_msg(renderer_draw(renderer, &job, &error), "%s", error.message);

	uint8_t pixels[sizeof(drawn)];
	size_t stride = SIDE * pixel_size(target->format);
	struct scanstage_buffer to = { pixels, SIDE, SIDE, stride, target->format, NULL };
	ck_assert(renderer_read(renderer, target, &to, &error));
	pixel_convert_row(drawn, SCANSTAGE_FORMAT_XRGB8888, pixels, target->format,
	                  (size_t)SIDE * SIDE);
}

static void draw(struct draw_quad quad, struct color background)
{
	draw_placed(&quad, 1, background, FLAT_PLACEMENT);
}

/* By the standards' own equations. */
static void yuv_at(const struct pixel_buffer *buffer, int x, int y, double rgb[3])
{
	bool is_nv12 = buffer->format == BUFFER_NV12;
	int column = buffer->format == BUFFER_YUV444 ? x : is_nv12 ? x / 2 * 2 : x / 2;
	int row = buffer->format == BUFFER_YUV444 || buffer->format == BUFFER_YUV422 ? y : y / 2;
	double luma = pixel_buffer_row(buffer, 0, y)[x];
	double u = pixel_buffer_row(buffer, 1, row)[column] - 128;
	double v = pixel_buffer_row(buffer, is_nv12 ? 1 : 2, row)[column + is_nv12] - 128;
	if (!buffer->is_full_range) {
		luma = (luma - 16) * 255 / 219;
		u *= 255.0 / 224;
		v *= 255.0 / 224;
	}
	static const double gains[][4] = {
		[YUV_BT601] = { 1.402, 0.34414, 0.71414, 1.772 },
		[YUV_BT709] = { 1.5748, 0.18732, 0.46812, 1.8556 },
		[YUV_BT2020] = { 1.4746, 0.16455, 0.57135, 1.8814 },
	};
	const double *gain = gains[buffer->matrix];
	rgb[0] = CLAMP(luma + gain[0] * v, 0, 255);
	rgb[1] = CLAMP(luma - gain[1] * u - gain[2] * v, 0, 255);
	rgb[2] = CLAMP(luma + gain[3] * u, 0, 255);
}

/* Returns the alpha, from 0 to 1. */
static double color_at(const struct pixel_buffer *buffer, int x, int y, double rgb[3])
{
	const uint8_t *row = pixel_buffer_row(buffer, 0, y);
	if (pixel_buffer_is_yuv(buffer)) {
		yuv_at(buffer, x, y, rgb);
		return buffer->format == BUFFER_YUVA420 ? pixel_buffer_row(buffer, 3, y)[x] / 255.0
		                                        : 1;
	}
	struct color color;
	if (buffer->format == BUFFER_INDEXED8) {
		color = palette_color(buffer->palette, row[x]);
	} else if (buffer->format == BUFFER_RGB565) {
		pixel_to_rgb_row(&color.r, row + 2 * (size_t)x, SCANSTAGE_FORMAT_RGB565, 1);
		color.a = 255;
	} else {
		const uint8_t *bytes = row + 4 * (size_t)x;
		color = (struct color){ bytes[2], bytes[1], bytes[0],
			                buffer->format == BUFFER_ARGB8888 ? bytes[3] : 255 };
	}
	rgb[0] = color.r;
	rgb[1] = color.g;
	rgb[2] = color.b;
	return color.a / 255.0;
}

/* The buffer is mirrored, then turned, and lies at `left`. */
static void assert_shown(const struct pixel_buffer *buffer, int left, struct color background,
                         double tolerance)
{
	const uint8_t under[] = { background.r, background.g, background.b };
	for (int i = 0; i < buffer->width * buffer->height; i++) {
		int x = i % buffer->width, y = i / buffer->width;
		double rgb[3], alpha = color_at(buffer, x, y, rgb);
		bool is_straight = !buffer->is_premultiplied || buffer->format == BUFFER_INDEXED8;
		x = buffer->is_mirrored ? buffer->width - 1 - x : x;
		for (int turn = 0; turn < buffer->quarter_turns; turn++) {
			SWAP(x, y);
			x = (turn % 2 ? buffer->width : buffer->height) - 1 - x;
		}
		for (int c = 0; c < 3; c++) {
			double expected =
				rgb[c] * (is_straight ? alpha : 1) + under[c] * (1 - alpha);
			double actual = drawn[y][left + x] >> (16 - 8 * c) & 255;
			if (fabs(actual - fmin(expected, 255)) > tolerance + (alpha < 1 ? 1.5 : 0))
				ck_abort_msg("at %d, %d: %g is not %g", x, y, actual, expected);
		}
	}
}

START_TEST(every_shape_has_its_colors)
{
	start(SCANSTAGE_FORMAT_XRGB8888, SCANSTAGE_FORMAT_XRGB8888);
	static const int sizes[][2] = { { 7, 5 }, { 12, 6 }, { 1, 1 }, { 6, 11 }, { 15, 14 } };
	for (int i = 0; i < 48; i++) {
		struct pixel_buffer shape = { .format = _i,
			                      .width = sizes[i % 5][0],
			                      .height = sizes[i % 5][1],
			                      .matrix = i % 3,
			                      .is_full_range = i & 8,
			                      .is_premultiplied = i & 16,
			                      .quarter_turns = i % 4,
			                      .is_mirrored = i & 4 };
		struct image *image = create_image(shape, i % 7 < 3 ? 1 : 13);
		/* As it is, smooth, and through a texture. */
		for (int way = 0; way < 3; way++) {
			struct draw_quad quad = quad_of(image);
			quad.smooth = way == 1;
			quad.repeat = way == 2 ? REPEAT_X : REPEAT_NONE;
			draw(quad, backdrop);
			assert_shown(image->buffer, 0, backdrop,
			             pixel_buffer_is_yuv(&shape) ? 0.6 : 0);
		}
		resource_unref(&image->resource);
	}
	stop();
}
END_TEST

START_TEST(textures_are_used_again)
{
	start(SCANSTAGE_FORMAT_XRGB8888, SCANSTAGE_FORMAT_XRGB8888);
	struct pixel_buffer shape = { .format = BUFFER_YUVA420, .width = 7, .height = 5 };
	size_t bytes = 0;
	for (int clip = 0; clip < 4; clip++) {
		struct image *left = create_image(shape, 1), *right = create_image(shape, 1);
		struct draw_quad quads[] = { quad_of(left), quad_of(right) };
		quads[1].placement.origin.x = 8;
		for (int frame = 0; frame < 4; frame++) {
			next_frame(frame % 2 ? left : right);
			draw_placed(quads, 2, backdrop, FLAT_PLACEMENT);
			assert_shown(left->buffer, 0, backdrop, 0.6);
			assert_shown(right->buffer, 8, backdrop, 0.6);
			/* Only a new frame is converted. */
			ck_assert_uint_eq(renderer_stats(renderer).target_switches, frame ? 2 : 3);
			bytes = bytes ? bytes : renderer_texture_bytes(renderer);
			ck_assert_uint_eq(renderer_texture_bytes(renderer), bytes);
			ck_assert_uint_eq(left->buffer->resource.references, 1);
		}
		renderer_shed(renderer);
		ck_assert_uint_eq(renderer_texture_bytes(renderer), 0);
		renderer_forget(renderer);
		draw_placed(quads, 2, backdrop, FLAT_PLACEMENT);
		assert_shown(left->buffer, 0, backdrop, 0.6);
		resource_unref(&left->resource);
		resource_unref(&right->resource);
	}
	stop();
}
END_TEST

START_TEST(a_lone_video_takes_one_pass)
{
	start(SCANSTAGE_FORMAT_RGB565,
	      _i & 1 ? SCANSTAGE_FORMAT_XRGB8888 : SCANSTAGE_FORMAT_RGB565);
	list.dither = _i & 2;
	struct image *image = create_image(
		(struct pixel_buffer){ .format = BUFFER_YUV420, .width = SIDE, .height = 10 }, 1);
	draw(quad_of(image), COLOR_BLACK);
	ck_assert_uint_eq(renderer_stats(renderer).draw_calls, 1);
	assert_shown(image->buffer, 0, COLOR_BLACK, list.dither ? 9 : 5);
	uint32_t through[SIDE][SIDE];
	memcpy(through, drawn, sizeof(drawn));

	/* With something else to draw, nearly every pixel stays as it is. */
	struct draw_quad quads[] = {
		quad_of(image), { FLAT_PLACEMENT, { 0, 12, 2, 2 }, .paint.color = COLOR_BLACK }
	};
	draw_placed(quads, 2, COLOR_BLACK, FLAT_PLACEMENT);
	ck_assert_uint_eq(renderer_stats(renderer).draw_calls, 3);
	int equal = 0;
	for (int i = 0; i < SIDE * 10; i++)
		equal += through[i / SIDE][i % SIDE] == drawn[i / SIDE][i % SIDE];
	ck_assert_int_gt(equal, SIDE * 10 * 8 / 10);

	struct affine turned = { .x.y = 1, .y.x = -1, .origin = { SIDE, 0, 1 } };
	draw_placed(quads, 1, COLOR_BLACK, turned);
	ck_assert_uint_eq(renderer_stats(renderer).draw_calls, 1);
	image->buffer->quarter_turns = 1;
	assert_shown(image->buffer, SIDE - 10, COLOR_BLACK, list.dither ? 9 : 5);
	resource_unref(&image->resource);
	stop();
}
END_TEST

START_TEST(a_buffer_that_cannot_be_read_costs_only_its_picture)
{
	start(SCANSTAGE_FORMAT_XRGB8888, SCANSTAGE_FORMAT_XRGB8888);
	struct pixel_buffer shape = { .format = BUFFER_NV12, .width = 8, .height = 8 };
	struct image *lost = create_image(shape, 1), *kept = create_image(shape, 1);
	free((void *)lost->buffer->data);
	lost->buffer->data = NULL;
	struct draw_quad quads[] = { quad_of(kept), quad_of(lost) };
	draw_placed(quads, 2, backdrop, FLAT_PLACEMENT);
	assert_shown(kept->buffer, 0, backdrop, 0.6);
	ck_assert(!renderer_is_starved(renderer));
	stop();
	resource_unref(&lost->resource);
	resource_unref(&kept->resource);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, every_shape_has_its_colors, 0, FORMATS);
	tcase_add_test(tests, textures_are_used_again);
	tcase_add_loop_test(tests, a_lone_video_takes_one_pass, 0, 4);
	tcase_add_test(tests, a_buffer_that_cannot_be_read_costs_only_its_picture);
}
