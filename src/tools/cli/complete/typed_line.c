#include "tools/cli/complete/typed_line.h"

#include <string.h>

static bool is_escape(const char *at, char quote)
{
	return at[0] == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$`", at[1])));
}

void typed_line_init(struct typed_line *line, const char *text, const char *breaks)
{
	*line = (struct typed_line){ .storage = xcalloc(strlen(text) + 1, 1) };
	char *word = line->storage, *end = word, quote = 0;
	size_t quote_start = 0;
	for (const char *at = text + strspn(text, " \t\n"); *at; at++) {
		if (is_escape(at, quote)) {
			*end++ = *++at;
		} else if (!quote && *at == '\\') {
			break; /* the start of an escape that the choices share */
		} else if (*at == quote) {
			quote = 0;
		} else if (!quote && strchr("'\"", *at)) {
			quote = *at;
			quote_start = (size_t)(end - word);
		} else if (!quote && strchr(" \t\n", *at)) {
			at += strspn(at + 1, " \t\n");
			*array_push(&line->words) = word;
			word = ++end;
			line->kept = 0;
		} else {
			*end++ = *at;
			if (!quote && strchr("=:", *at) && strchr(breaks, *at))
				line->kept = (size_t)(end - word);
		}
	}
	*array_push(&line->words) = word;
	line->is_in_quotes = quote;
	if (quote)
		line->kept = quote_start;
}

void typed_line_finish(struct typed_line *line)
{
	array_finish(&line->words);
	free(line->storage);
}
