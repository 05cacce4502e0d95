#include "base/table.h"

#include <stdio.h>

#include "base/util.h"
#include "unit.h"

START_TEST(a_zeroed_table_is_empty)
{
	struct table table = { 0 };
	ck_assert_ptr_null(table_get(&table, "hero"));
	table_remove(&table, "hero");
	ck_assert_uint_eq(table.count, 0);
	table_finish(&table);
}
END_TEST

START_TEST(putting_again_lets_go_of_the_old_key)
{
	struct table table = { 0 };
	char first[] = "hero", second[] = "hero";
	table_put(&table, first, first);
	table_put(&table, second, second);
	first[0] = 'z';
	ck_assert_ptr_eq(table_get(&table, "hero"), second);
	ck_assert_uint_eq(table.count, 1);
	table_finish(&table);
}
END_TEST

START_TEST(random_changes_match_an_array)
{
	char keys[120][8];
	void *expected[LENGTH(keys)] = { 0 };
	for (size_t i = 0; i < LENGTH(keys); i++)
		snprintf(keys[i], sizeof(keys[i]), "n%zu", i);

	struct table table = { 0 };
	uint64_t seed = 1;
	for (int step = 0; step < 3000; step++) {
		size_t chosen = unit_random(&seed) % LENGTH(keys);
		expected[chosen] = unit_random(&seed) % 2 ? keys[chosen] : NULL;
		if (expected[chosen])
			table_put(&table, keys[chosen], expected[chosen]);
		else
			table_remove(&table, keys[chosen]);

		size_t count = 0, wrong = 0;
		for (size_t i = 0; i < LENGTH(keys); i++) {
			count += expected[i] != NULL;
			wrong += table_get(&table, keys[i]) != expected[i];
		}
		ck_assert(wrong == 0 && table.count == count);
	}
	table_finish(&table);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, a_zeroed_table_is_empty);
	tcase_add_test(tests, putting_again_lets_go_of_the_old_key);
	tcase_add_test(tests, random_changes_match_an_array);
}
