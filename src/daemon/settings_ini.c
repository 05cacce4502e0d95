#include "daemon/settings_ini.h"

#include <ctype.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "base/saved_text.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define SPACES " \t\v\f"

/*
 * inih gets one unindented line at a time, since it would take an indented key for more of the last
 * value, tells of only the first faulty line, and never mentions an empty section.
 */
struct parser {
	const struct ini_listener *listener;
	const char *next, *end;
	char buffer[MAX_SETTINGS_LINE + 1], *line;
	int number;
	bool skips_keys;
	struct error error;
};

static char *trim(char *text)
{
	text += strspn(text, SPACES);
	for (char *end = strchr(text, '\0'); end > text && strchr(SPACES, end[-1]);)
		*--end = '\0';
	return text;
}

static void normalise_name(char *out, const char *name)
{
	for (name += strspn(name, SPACES); *name; name++) {
		if (!strchr(SPACES, *name))
			*out++ = (char)(*name == '_' ? '-' : tolower((unsigned char)*name));
		else if (!strchr(SPACES, name[1]))
			*out++ = ' ';
	}
	*out = '\0';
}

static bool is_blank_or_comment(const char *text)
{
	return strchr(";#", text[strspn(text, SPACES)]);
}

/* After a space. "#" needs a space after it too, or a colour or "Game #2.png" would be one. */
static bool starts_comment(const char *text)
{
	return strchr(SPACES, text[-1]) &&
	       (*text == ';' || (*text == '#' && strchr(SPACES, text[1])));
}

/* inih's own value would end at 200 bytes, and at a ";" even between quotes. */
static const char *cut_value(char *line, struct error *error)
{
	char *value = strpbrk(line, "=:") + 1;
	value += strspn(value, SPACES);
	if (*value != '"' && *value != '\'') {
		char *end = value;
		while (*end && !starts_comment(end))
			end++;
		*end = '\0';
		return trim(value);
	}
	char *closing = strchr(value + 1, *value);
	if (!closing || !is_blank_or_comment(closing + 1)) {
		error_format(error,
		             "a value that starts with %c must end with it, and hold no other",
		             *value);
		return NULL;
	}
	*closing = '\0';
	return value + 1;
}

static int on_key(void *data, const char *section, const char *key, const char *short_value)
{
	struct parser *parser = data;
	if (!*key)
		return false;
	char name[sizeof(parser->buffer)];
	normalise_name(name, key);
	const char *value = cut_value(parser->line, &parser->error);
	if (value && !*value)
		return error_set(&parser->error, "%s has no value; give it one, or remove the line",
		                 name);
	return value && parser->listener->key(parser->listener->data, name, value, parser->number,
	                                      &parser->error);
}

static char *give_line(char *buffer, int size, void *data)
{
	const char **line = data;
	if (!*line)
		return NULL;
	snprintf(buffer, (size_t)size, "%s", *line);
	*line = NULL;
	return buffer;
}

static bool parse_key(struct parser *parser)
{
	const char *line = parser->line;
	error_format(&parser->error,
	             "\"%.60s\" is not \"key = value\"; if it is a comment, start it with #", line);
	return ini_parse_stream(give_line, (void *)&line, on_key, parser) == 0;
}

static bool parse_section(struct parser *parser)
{
	parser->skips_keys = true;
	char *closing = strchr(parser->line, ']');
	if (!closing)
		return error_set(&parser->error, "the section's name lacks its ]");
	if (!is_blank_or_comment(closing + 1))
		return error_set(&parser->error, "a section's name needs a line of its own");
	*closing = '\0';
	normalise_name(parser->line, parser->line + 1);
	parser->skips_keys =
		!parser->listener->section(parser->listener->data, parser->line, &parser->error);
	return !parser->skips_keys;
}

/* Text that is copied from a web page has no-break spaces, which nobody could spot. */
static void copy_with_plain_spaces(char *out, const char *text, const char *end)
{
	while (text < end) {
		bool is_no_break = end - text >= 2 && memcmp(text, NO_BREAK_SPACE, 2) == 0;
		*out++ = (char)(is_no_break ? ' ' : *text);
		text += is_no_break ? 2 : 1;
	}
	*out = '\0';
}

static bool parse_line(struct parser *parser)
{
	const char *start = parser->next, *end = start;
	while (end < parser->end && *end != '\r' && *end != '\n')
		end++;
	bool is_crlf = parser->end - end >= 2 && memcmp(end, "\r\n", 2) == 0;
	parser->next = end + (end < parser->end) + is_crlf;
	parser->number++;

	if (end - start > MAX_SETTINGS_LINE)
		return error_set(&parser->error, "a line may be at most %d bytes long",
		                 MAX_SETTINGS_LINE);
	copy_with_plain_spaces(parser->buffer, start, end);
	/* Not only on the first line: files get joined. */
	parser->line = trim(parser->buffer + utf8_mark_length(parser->buffer));
	if (is_blank_or_comment(parser->line))
		return true;
	if (parser->line[0] == '[')
		return parse_section(parser);
	return parser->skips_keys || parse_key(parser);
}

bool settings_ini_parse(const char *text, size_t size, const struct ini_listener *listener,
                        struct error *error)
{
	if (memchr(text, '\0', size))
		return error_set(error,
		                 "the file holds zero bytes, as UTF-16 does; save it as UTF-8");
	struct parser parser = { .listener = listener, .next = text, .end = text + size };
	while (parser.next < parser.end)
		if (!parse_line(&parser))
			listener->fault(listener->data, parser.number, &parser.error);
	return true;
}
