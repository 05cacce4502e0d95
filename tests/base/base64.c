#include "base/base64.h"

#include <stdlib.h>
#include <string.h>

#include "base/util.h"
#include "unit.h"

/* RFC 4648's, and the two digits that are no letter or number. */
static const struct {
	const char *bytes, *text;
} vectors[] = {
	{ "", "" },
	{ "f", "Zg==" },
	{ "fo", "Zm8=" },
	{ "foo", "Zm9v" },
	{ "foob", "Zm9vYg==" },
	{ "foobar", "Zm9vYmFy" },
	{ "\xfb\xff", "+/8=" },
};

static void assert_decodes(const char *text, const char *expected)
{
	size_t size;
	uint8_t *bytes = base64_decode(text, strlen(text), &size);
	ck_assert_uint_eq(size, strlen(expected));
	ck_assert_mem_eq(bytes, expected, size);
	free(bytes);
}

START_TEST(vectors_go_both_ways)
{
	size_t length;
	const char *bytes = vectors[_i].bytes;
	char *text = base64_encode((const uint8_t *)bytes, strlen(bytes), &length);
	ck_assert_str_eq(text, vectors[_i].text);
	ck_assert_uint_eq(length, strlen(text));
	assert_decodes(text, bytes);
	free(text);
}
END_TEST

START_TEST(only_space_and_padding_are_passed_over)
{
	assert_decodes("\r\n Zm9v\tYg\n", "foob");
	size_t size;
	ck_assert_ptr_null(base64_decode("Zm!v", 4, &size));
	ck_assert_ptr_null(base64_decode("Zm\0v", 4, &size));
	ck_assert_ptr_null(base64_decode("Zm\xc3\xa9", 4, &size));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, vectors_go_both_ways, 0, LENGTH(vectors));
	tcase_add_test(tests, only_space_and_padding_are_passed_over);
}
