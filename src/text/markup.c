#include "text/markup.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "text/template.h"

#define LONGEST_TAG 24

struct tag {
	size_t length; /* 0 if it is none */
	bool closes;
	struct color color;
};

struct marker {
	ARRAY(char) marked;
	ARRAY(struct color) open;
	size_t room; /* for what shows */
};

static bool read_color(struct color *color, const char *text)
{
	static const char *const names[][2] = {
		{ "black", "#000" },   { "white", "#fff" },   { "red", "#f00" },
		{ "green", "#0f0" },   { "blue", "#00f" },    { "yellow", "#ff0" },
		{ "cyan", "#0ff" },    { "magenta", "#f0f" }, { "orange", "#ffa500" },
		{ "gray", "#808080" }, { "grey", "#808080" }, { "purple", "#a020f0" },
		{ "pink", "#ffc0cb" }, { "gold", "#ffd700" },
	};
	for (size_t i = 0; i < LENGTH(names); i++)
		if (strcmp(text, names[i][0]) == 0)
			return color_parse(color, names[i][1]);
	return color_parse(color, text);
}

static const char *after_keyword(const char *text)
{
	return strncmp(text, "color", 5) == 0    ? text + 5
	       : strncmp(text, "colour", 6) == 0 ? text + 6
	                                         : text;
}

/* Letter case, spaces and quotes make no difference. */
static struct tag read_tag(const char *text)
{
	char body[LONGEST_TAG + 1] = "", *end = body;
	struct tag tag = { 0 };
	if (*text != '[' && *text != '<')
		return tag;
	size_t length = 1;
	for (; text[length] != (*text == '[' ? ']' : '>'); length++) {
		if (!text[length] || length > LONGEST_TAG)
			return tag;
		if (!strchr(" \"'", text[length]))
			*end++ = (char)tolower((unsigned char)text[length]);
	}
	tag.closes = *body == '/';
	const char *rest = after_keyword(body + tag.closes);
	if (tag.closes     ? !*rest
	    : rest == body ? color_parse(&tag.color, body)
	                   : *rest == '=' && read_color(&tag.color, rest + 1))
		tag.length = length + 1;
	return tag;
}

/* Takes over `shown`. */
static void put_shown(struct marker *marker, char *shown)
{
	size_t whole = strlen(shown), length = MIN(whole, marker->room);
	while (length > 0 && (shown[length] & 0xc0) == 0x80)
		length--;
	marker->room = length < whole ? 0 : marker->room - length;
	for (size_t i = 0; i < length; i++)
		if (shown[i] != MARK_COLOR && shown[i] != MARK_PLAIN)
			*array_push(&marker->marked) = shown[i];
	free(shown);
}

static void put_tag(struct marker *marker, struct tag tag)
{
	if (!tag.closes)
		*array_push(&marker->open) = tag.color;
	else if (marker->open.count)
		marker->open.count--;
	char mark[MARK_COLOR_DIGITS + 2] = { MARK_PLAIN };
	if (marker->open.count) {
		struct color color = marker->open.items[marker->open.count - 1];
		snprintf(mark, sizeof(mark), "%c%02x%02x%02x%02x", MARK_COLOR, color.r, color.g,
		         color.b, color.a);
	}
	for (const char *c = mark; *c; c++)
		*array_push(&marker->marked) = *c;
}

/* "<<" is too common as an arrow to be one wherever it stands. */
static bool is_escape(const char *text)
{
	return text[0] == text[1] && (*text == '[' || (*text == '<' && read_tag(text + 1).length));
}

char *markup_expand(const char *typed, markup_expand_func *expand, const void *data)
{
	struct marker marker = { .room = MAX_TEXT_LENGTH };
	char *stretch = xstrdup(typed);
	while (*typed) {
		struct tag tag = { 0 };
		char *end = stretch;
		while (*typed && !(tag = read_tag(typed)).length) {
			typed += is_escape(typed);
			*end++ = *typed++;
		}
		*end = '\0';
		put_shown(&marker, expand(data, stretch));
		if (tag.length)
			put_tag(&marker, tag);
		typed += tag.length;
	}
	free(stretch);
	array_finish(&marker.open);
	*array_push(&marker.marked) = '\0';
	return marker.marked.items;
}

struct color markup_color_at(const char *mark)
{
	char text[COLOR_TEXT_SIZE];
	snprintf(text, sizeof(text), "#%.*s", MARK_COLOR_DIGITS, mark + 1);
	struct color color = COLOR_WHITE;
	color_parse(&color, text);
	return color;
}
