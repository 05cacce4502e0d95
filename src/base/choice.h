#ifndef BASE_CHOICE_H
#define BASE_CHOICE_H

#include <stdbool.h>
#include <strings.h>

/* The index of `word`, in any letter case, among `names`, which end with NULL; or -1. */
static inline int choice_find(const char *const *names, const char *word)
{
	for (int i = 0; names[i]; i++)
		if (strcasecmp(names[i], word) == 0)
			return i;
	return -1;
}

/* 1 for any way to say yes, 0 for no, or -1. */
static inline int choice_yes_or_no(const char *word)
{
	static const char *const names[] = { "no", "yes", "false", "true", "off",
		                             "on", "0",   "1",     NULL };
	int choice = choice_find(names, word);
	return choice < 0 ? choice : choice % 2;
}

#endif
