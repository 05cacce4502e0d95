#ifndef SCENE_EFFECTS_GLSL_TOKEN_H
#define SCENE_EFFECTS_GLSL_TOKEN_H

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* A word, a number or one other character. Empty at the end of the text. */
struct token {
	char *at;
	size_t length;
};

static inline struct token token_from(char *at)
{
	for (;;) {
		at += strspn(at, " \t\n\v\f");
		if (strncmp(at, "//", 2) == 0) {
			at += strcspn(at, "\n");
		} else if (strncmp(at, "/*", 2) == 0) {
			char *end = strstr(at + 2, "*/");
			at = end ? end + 2 : at + strlen(at);
		} else {
			size_t length = strspn(at, WORD);
			return (struct token){ at, length ? length : *at != '\0' };
		}
	}
}

static inline struct token next(struct token token)
{
	return token_from(token.at + token.length);
}

static inline bool is(struct token token, const char *text)
{
	return strlen(text) == token.length && memcmp(token.at, text, token.length) == 0;
}

static inline bool is_same(struct token a, struct token b)
{
	return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

#endif
