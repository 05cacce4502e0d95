#include "base/suggest.h"

#include <ctype.h>
#include <string.h>

#define MAX_NAME 40

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Counts insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
	size_t cost[MAX_NAME + 1][MAX_NAME + 1];
	for (size_t i = 0; i <= a_length; i++) {
		for (size_t j = 0; j <= b_length; j++) {
			if (i == 0 || j == 0) {
				cost[i][j] = i + j;
				continue;
			}
			size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
			best = MIN(best, MIN(cost[i - 1][j], cost[i][j - 1]) + 1);
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
	size_t typed_length = strnlen(suggestion->typed, MAX_NAME + 1), length = strlen(name);
	if (typed_length > MAX_NAME || length > MAX_NAME)
		return;
	size_t distance = edit_distance(suggestion->typed, typed_length, name, length);
	if (distance <= MAX(typed_length, length) / 3 &&
	    (!suggestion->best || distance < suggestion->distance)) {
		suggestion->best = name;
		suggestion->distance = distance;
	}
}

bool suggestion_append(const struct suggestion *suggestion, struct error *error)
{
	if (suggestion->best)
		error_format(error, "%s; did you mean \"%s\"?", error->message, suggestion->best);
	return suggestion->best;
}

bool suggest_among(const char *const *names, const char *typed, struct error *error)
{
	struct suggestion suggestion = { .typed = typed };
	for (; *names; names++)
		suggestion_offer(&suggestion, *names);
	return suggestion_append(&suggestion, error);
}
