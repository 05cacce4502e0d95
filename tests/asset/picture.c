#include <math.h>

#include "fixture.h"

static uint8_t *random_pixels(uint64_t *seed, int width, int height)
{
	size_t size = 4 * (size_t)width * (size_t)height;
	uint8_t *pixels = xcalloc(size, 1);
	for (size_t i = 0; i < size; i++)
		pixels[i] = (uint8_t)unit_random(seed);
	return pixels;
}

static double overlap(int source, int stored, double ratio)
{
	return fmax(0, fmin(source + 1, (stored + 1) * ratio) - fmax(source, stored * ratio));
}

static double area_mean(const struct image *image, const uint8_t *pixel, int to_x, int to_y,
                        int channel)
{
	double across = (double)image->width / image->stored_width;
	double down = (double)image->height / image->stored_height, sum = 0;
	for (int y = 0; y < image->height; y++) {
		double weight = overlap(y, to_y, down);
		for (int x = 0; x < image->width; x++, pixel += 4)
			if (weight > 0)
				sum += round(pixel[channel] *
				             (channel < 3 ? pixel[3] / 255.0 : 1)) *
				       weight * overlap(x, to_x, across);
	}
	return sum / across / down;
}

static void assert_refused(const char *path, const char *cause)
{
	struct outcome outcome;
	start(&outcome, path, 0, 0);
	await(&outcome);
	ck_assert_ptr_null(outcome.image);
	ck_assert_ptr_eq(strstr(outcome.error.message, path), outcome.error.message);
	assert_contains(outcome.error.message, cause);
}

static size_t make_sample(uint8_t *bytes, size_t room)
{
	uint64_t seed = 1;
	uint8_t *pixels = random_pixels(&seed, 4, 4);
	write_png("sample.png", 4, 4, pixels, PNG_INTERLACE_NONE);
	free(pixels);
	FILE *file = fopen("sample.png", "re");
	ck_assert_ptr_nonnull(file);
	size_t size = fread(bytes, 1, room, file);
	fclose(file);
	return size;
}

START_TEST(each_stored_pixel_is_the_rounded_mean_of_its_area)
{
	uint64_t seed = (uint64_t)_i;
	int width = 1 + (int)(unit_random(&seed) % 30), height = 1 + (int)(unit_random(&seed) % 30);
	int fit = 1 + (int)(unit_random(&seed) % 36);
	uint8_t *pixels = random_pixels(&seed, width, height);
	write_png("a.png", width, height, pixels, _i % 2);
	struct image *image = load("a.png", fit, fit);
	ck_assert(image->width == width && image->height == height);
	ck_assert_int_eq(MAX(image->stored_width, image->stored_height),
	                 MIN(fit, MAX(width, height)));

	double worst = 0;
	for (int i = 0; i < 4 * image->stored_width * image->stored_height; i++) {
		int x = i / 4 % image->stored_width, y = i / 4 / image->stored_width;
		worst = fmax(worst, fabs(image->pixels[i] - area_mean(image, pixels, x, y, i % 4)));
	}
	ck_assert_double_le(worst, 0.501);
	release(image);
	free(pixels);
}
END_TEST

static const struct {
	int width, height, fit_width, fit_height, stored_width, stored_height;
} sizes[] = {
	{ 2048, 2048, 0, 0, 2048, 2048 }, { 2097152, 2, 0, 0, 2097152, 2 },
	{ 2049, 2049, 0, 0, 2049, 2049 }, { 8192, 2048, 8192, 0, 4096, 1024 },
	{ 640, 400, 320, 240, 320, 200 }, { 640, 400, 0, 100, 160, 100 },
	{ 1, 100000, 1, 1, 1, 1 },
};

START_TEST(the_stored_size_keeps_the_shape_and_stays_opaque)
{
	write_black_png("a.png", sizes[_i].width, sizes[_i].height);
	struct image *image = load("a.png", sizes[_i].fit_width, sizes[_i].fit_height);
	ck_assert_int_eq(image->stored_width, sizes[_i].stored_width);
	ck_assert_int_eq(image->stored_height, sizes[_i].stored_height);
	size_t wrong = 0;
	for (size_t i = 0; i < 4 * (size_t)image->stored_width * (size_t)image->stored_height; i++)
		wrong += image->pixels[i] != (i % 4 == 3 ? 255 : 0);
	ck_assert_uint_eq(wrong, 0);
	release(image);
}
END_TEST

START_TEST(oversized_pictures_are_refused_from_the_header)
{
	write_black_png("large.png", 16000, 8001);
	ck_assert_int_eq(truncate("large.png", 50), 0);
	assert_refused("large.png", "16000x8001 is too large: a picture has up to 128 million");
	write_black_png("sheet.png", 8192, 8193);
	assert_refused("sheet.png", "8192x8193 is too large: a sheet has up to 8192x8192");
	write_black_png("long.png", 4194305, 1);
	assert_refused("long.png", "4194305x1 is too long");
}
END_TEST

START_TEST(other_files_are_not_pictures)
{
	write_file("empty.png", "", 0);
	assert_refused("empty.png", "the file is empty");
	write_file("page.png", "<html>", 6);
	assert_refused("page.png", "not a supported picture: it is a web page");
	assert_refused("missing.png", "No such file");
}
END_TEST

START_TEST(a_file_cut_anywhere_is_truncated)
{
	uint8_t bytes[512];
	for (size_t size = make_sample(bytes, sizeof(bytes)) - 1; size >= 4; size--) {
		write_file("cut.png", bytes, size);
		assert_refused("cut.png", "truncated");
	}
}
END_TEST

START_TEST(a_flipped_bit_anywhere_is_noticed)
{
	uint8_t bytes[512];
	size_t size = make_sample(bytes, sizeof(bytes));
	for (size_t i = 0; i < size; i++) {
		bytes[i] ^= 0x10;
		write_file("damaged.png", bytes, size);
		assert_refused("damaged.png", i < 4 ? "not a supported" : "PNG picture");
		bytes[i] ^= 0x10;
	}
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, start_loader, stop_loader);
	tcase_add_loop_test(tests, each_stored_pixel_is_the_rounded_mean_of_its_area, 0, 60);
	tcase_add_loop_test(tests, the_stored_size_keeps_the_shape_and_stays_opaque, 0,
	                    LENGTH(sizes));
	tcase_add_test(tests, oversized_pictures_are_refused_from_the_header);
	tcase_add_test(tests, other_files_are_not_pictures);
	tcase_add_test(tests, a_file_cut_anywhere_is_truncated);
	tcase_add_test(tests, a_flipped_bit_anywhere_is_noticed);
}
