#include <glob.h>

#include "fixture.h"

/* NAME.rgba holds straight 8-bit RGBA. Files of 16 bits, named *16.png, may be 1 away from it. */
static void check_picture(const char *path)
{
	struct image *image = load(path, 0, 0);
	char *answer_path = xasprintf("%.*s.rgba", (int)strlen(path) - 4, path);
	FILE *answer = fopen(answer_path, "re");
	ck_assert_ptr_nonnull(answer);

	int worst = 0;
	size_t at = 0, size = 4 * (size_t)image->stored_width * (size_t)image->stored_height;
	for (uint8_t pixel[4]; fread(pixel, 4, 1, answer) == 1; at += 4) {
		for (size_t i = 0; i < 4 && at < size; i++) {
			int expected = i < 3 ? (2 * pixel[i] * pixel[3] + 255) / 510 : pixel[i];
			worst = MAX(worst, abs(image->pixels[at + i] - expected));
		}
	}
	ck_assert_uint_eq(at, size);
	ck_assert_msg(worst <= (strstr(path, "16.png") ? 1 : 0), "%s: off by %d", path, worst);
	fclose(answer);
	free(answer_path);
	release(image);
}

static char *corpus;

START_TEST(every_picture_matches_its_answer)
{
	glob_t found;
	ck_assert_int_eq(chdir(corpus), 0);
	ck_assert_int_eq(glob("png/*.png", 0, NULL, &found), 0);
	file_access_unref(files);
	files = file_access_create(corpus);
	for (size_t i = 0; i < found.gl_pathc; i++)
		check_picture(found.gl_pathv[i]);
	globfree(&found);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	const char *folder = getenv("SCANSTAGE_CORPUS");
	if (!folder || !*folder) {
		puts("1..0 # SKIP SCANSTAGE_CORPUS names no folder");
		exit(EXIT_SUCCESS);
	}
	corpus = realpath(folder, NULL);
	if (!corpus) {
		perror(folder);
		exit(EXIT_FAILURE);
	}
	tcase_add_checked_fixture(tests, start_loader, stop_loader);
	tcase_add_test(tests, every_picture_matches_its_answer);
}
