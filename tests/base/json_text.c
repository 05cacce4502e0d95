/* Jansson is the oracle: whatever the text, the values, errors and output must be its own. */
#include "base/json_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "unit.h"

static const char *const samples[] = {
	"{\"id\":1,\"method\":\"set\",\"params\":{\"path\":\"s/n0\",\"x\":-40.25,\"y\":0}}",
	" [ true , false,null,\t{ } ,[\r\n] ,\"\", {\"\":0} ] ",
	"[0,-0,0.0,-0.0,0.1,0.0001,0.00009,1e3,1E-7,2.5e+30,999999999.999999,1000000000.5]",
	"[123456789012345,1234567890123456,0.12345678901234,0.30000000000000004,1e308]",
	"[9223372036854775807,-9223372036854775808]",
	"[9223372036854775808]",
	"[\"caf\xc3\xa9\",\"\\u00e9\\ud83d\\ude00\",\"\\\"\\\\\\/\\b\\f\\n\\r\\t\\u001f\x7f\"]",
	"[\"a\\u0000b\"]",
	"{\"a\":1,\"b\":{\"a\":2},\"c\xc3\xa9\":3,\"\\u0064\\n\":4}",
	"{\"a\":1,\"a\":2}",
	"\"alone\"",
	" -12.5e1 ",
};

static void assert_writes_alike(const json_t *value)
{
	char *ours = json_write(value, JSON_SHORT), *exact = json_write(value, JSON_EXACT);
	char *theirs = json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
	ck_assert_str_eq(ours, theirs);
	json_t *again = json_loads(exact, JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
	ck_assert_msg(json_equal(value, again), "%s", exact);
	json_decref(again);
	free(ours);
	free(exact);
	free(theirs);
}

static void assert_reads_alike(const char *text, size_t length, size_t flags)
{
	/* With no zero after it, so that a sanitizer sees a read past the end. */
	char *bytes = memcpy(xcalloc(MAX(length, 1), 1), text, length);
	json_error_t our_fault, their_fault;
	json_t *ours = json_read(bytes, length, flags, &our_fault);
	json_t *theirs = json_loadb(bytes, length, flags, &their_fault);
	ck_assert_msg(theirs ? json_equal(ours, theirs)
	                     : !ours && strcmp(our_fault.text, their_fault.text) == 0,
	              "%.*s", (int)length, text);
	if (ours)
		assert_writes_alike(ours);
	json_decref(ours);
	json_decref(theirs);
	free(bytes);
}

START_TEST(samples_and_their_mutations)
{
	static const char marks[] = "{}[]\",:\\ -+.eE0019tu\n\0\xc3\xff";
	static const size_t flags[] = { 0, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, JSON_ALLOW_NUL,
		                        JSON_DECODE_INT_AS_REAL };
	size_t length = strlen(samples[_i]);
	for (size_t cut = 0; cut <= length; cut++)
		for (size_t i = 0; i < LENGTH(flags); i++)
			assert_reads_alike(samples[_i], cut, flags[i]);
	uint64_t seed = 1;
	for (size_t round = 0; round < 2000; round++) {
		char *text = xstrdup(samples[_i]);
		for (size_t changes = 0; changes <= round % 3; changes++) {
			size_t place = unit_random(&seed) % length;
			text[place] = marks[unit_random(&seed) % (sizeof(marks) - 1)];
		}
		assert_reads_alike(text, length, flags[round % LENGTH(flags)]);
		free(text);
	}
}
END_TEST

START_TEST(numbers_of_every_size_and_length)
{
	uint64_t seed = 1;
	for (int round = 0; round < 5000; round++) {
		char text[64];
		double number = unit_random_between(&seed, -1, 1) * pow(10, round % 23 - 6);
		int length = snprintf(text, sizeof(text), "[%.*f]", round % 18, number);
		assert_reads_alike(text, (size_t)length, 0);
	}
}
END_TEST

START_TEST(deep_lists_and_long_keys)
{
	static const int sizes[] = { 255, 256, 257, JSON_PARSER_MAX_DEPTH + 1 };
	size_t size = (size_t)sizes[_i];
	char *deep = memset(xcalloc(2, size), '[', size);
	char *keyed = xasprintf("{\"%*s\":1}", sizes[_i], "");
	memset(deep + size, ']', size);
	assert_reads_alike(deep, 2 * size, 0);
	assert_reads_alike(keyed, strlen(keyed), 0);
	free(deep);
	free(keyed);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, samples_and_their_mutations, 0, LENGTH(samples));
	tcase_add_test(tests, numbers_of_every_size_and_length);
	tcase_add_loop_test(tests, deep_lists_and_long_keys, 0, 4);
}
