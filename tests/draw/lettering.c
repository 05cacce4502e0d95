#include <stdbool.h>
#include <string.h>

#include "draw/logo.h"
#include "draw/pixel_font.h"
#include "unit.h"

static bool look_alike(const char *one_text, const char *other_text)
{
	struct image *one = pixel_font_render(one_text), *other = pixel_font_render(other_text);
	bool alike = one->width == other->width && one->height == other->height &&
	             memcmp(one->pixels, other->pixels, one->resource.bytes) == 0;
	resource_unref(&one->resource);
	resource_unref(&other->resource);
	return alike;
}

static uint8_t alpha_at(const struct image *image, int x, int y)
{
	return image->pixels[4 * (y * image->width + x) + 3];
}

START_TEST(text_is_as_wide_as_its_longest_line)
{
	struct image *text = pixel_font_render("a\n|bc\n");
	ck_assert_int_eq(text->width, 3 * PIXEL_FONT_ADVANCE);
	ck_assert_int_eq(text->height, 3 * PIXEL_FONT_LINE_HEIGHT);
	ck_assert_int_eq(alpha_at(text, 2, 0), 0);
	ck_assert_int_eq(alpha_at(text, 2, PIXEL_FONT_LINE_HEIGHT), 0xff);
	resource_unref(&text->resource);
	ck_assert(look_alike("", " "));
}
END_TEST

START_TEST(every_printable_character_has_its_own_glyph)
{
	for (char one[2] = " "; one[0] < 0x7f; one[0]++) {
		ck_assert(!look_alike(one, "é"));
		for (char other[2] = " "; other[0] < one[0]; other[0]++)
			ck_assert_msg(!look_alike(one, other), "%s looks like %s", one, other);
	}
}
END_TEST

START_TEST(any_other_character_is_one_box)
{
	ck_assert(look_alike("é日🎮.", "\t\t\t."));
	ck_assert(look_alike("a\x80z\xe6", "a\tz\t"));
}
END_TEST

START_TEST(the_logo_is_not_cut_off_at_its_sides)
{
	struct image *logo = logo_create();
	int covered = 0;
	for (int y = 0; y < logo->height; y++) {
		ck_assert_int_eq(alpha_at(logo, 0, y), 0);
		ck_assert_int_eq(alpha_at(logo, logo->width - 1, y), 0);
		for (int x = 0; x < logo->width; x++)
			covered += alpha_at(logo, x, y) != 0;
	}
	ck_assert_int_gt(covered, LOGO_WIDTH * LOGO_HEIGHT / 3);
	resource_unref(&logo->resource);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, text_is_as_wide_as_its_longest_line);
	tcase_add_test(tests, every_printable_character_has_its_own_glyph);
	tcase_add_test(tests, any_other_character_is_one_box);
	tcase_add_test(tests, the_logo_is_not_cut_off_at_its_sides);
}
