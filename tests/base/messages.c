#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "unit.h"

START_TEST(context_goes_in_front_and_stays_text)
{
	struct error error;
	ck_assert(!error_set(&error, "no \"%s\"", "%s%n"));
	ck_assert(!error_prefix(&error, "requests[%d]", 2));
	ck_assert_str_eq(error.message, "requests[2]: no \"%s%n\"");
}
END_TEST

START_TEST(a_message_that_just_fits_is_kept_whole)
{
	struct error error;
	int longest = sizeof(error.message) - 1;
	error_format(&error, "%0*d", longest, 7);
	ck_assert_uint_eq(strlen(error.message), longest);
	ck_assert_ptr_null(strstr(error.message, "..."));
	error_format(&error, "%0*d", longest + 1, 7);
	ck_assert_ptr_nonnull(strstr(error.message, "0...0"));
}
END_TEST

static const char *end_of(const char *text, const char *like)
{
	return text + strlen(text) - strlen(like);
}

/* Each padding puts the two cuts at another byte of a character. */
START_TEST(a_long_message_loses_its_middle_between_characters)
{
	char name[4001], *end = name;
	while (end < name + sizeof(name) - 1)
		end = stpcpy(end, "\xf0\x9f\x91\xbe");
	struct error error;
	error_format(&error, "file%*s%s%*sis missing", _i, "", name, _i, "");

	ck_assert_mem_eq(error.message, "file", 4);
	ck_assert_ptr_nonnull(strstr(error.message, "..."));
	ck_assert_str_eq(end_of(error.message, "is missing"), "is missing");
	ck_assert_ptr_nonnull(setlocale(LC_CTYPE, "C.UTF-8"));
	ck_assert_uint_ne(mbstowcs(NULL, error.message, 0), (size_t)-1);
}
END_TEST

START_TEST(the_cause_outlasts_any_amount_of_context)
{
	struct error error;
	error_format(&error, "the cause");
	for (int i = 0; i < 100; i++)
		error_add_context(&error, "level %0100d", i);
	ck_assert_str_eq(end_of(error.message, ": the cause"), ": the cause");
}
END_TEST

static const struct {
	const char *typed, *meant;
} typos[] = {
	{ "widht", "width" },   { "WIDTH", "width" },
	{ "heigt", "height" },  { "colour", "color" },
	{ "alpho", "alpha" },   { "flipy", "flip_y" }, /* the nearest */
	{ "flip_z", "flip_x" },                        /* the first of equals */
	{ "w", NULL },          { "", NULL },
	{ "opacity", NULL },    { "width_of_the_thing_that_is_far_too_long_to_be_a_name", NULL },
};

START_TEST(only_a_close_name_is_suggested)
{
	static const char *const names[] = { "x",     "width",  "height", "color",
		                             "alpha", "flip_x", "flip_y" };
	struct suggestion suggestion = { .typed = typos[_i].typed };
	for (size_t i = 0; i < LENGTH(names); i++)
		suggestion_offer(&suggestion, names[i]);
	ck_assert_pstr_eq(suggestion.best, typos[_i].meant);
}
END_TEST

START_TEST(a_suggestion_is_added_only_if_there_is_one)
{
	struct error error = { "no stage" };
	struct suggestion suggestion = { .typed = "titel" };
	ck_assert(!suggestion_append(&suggestion, &error));
	suggestion_offer(&suggestion, "title");
	ck_assert(suggestion_append(&suggestion, &error));
	ck_assert_str_eq(error.message, "no stage; did you mean \"title\"?");
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, context_goes_in_front_and_stays_text);
	tcase_add_test(tests, a_message_that_just_fits_is_kept_whole);
	tcase_add_loop_test(tests, a_long_message_loses_its_middle_between_characters, 0, 4);
	tcase_add_test(tests, the_cause_outlasts_any_amount_of_context);
	tcase_add_loop_test(tests, only_a_close_name_is_suggested, 0, LENGTH(typos));
	tcase_add_test(tests, a_suggestion_is_added_only_if_there_is_one);
}
