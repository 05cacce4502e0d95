#include "daemon/settings_ini.h"

#include <ctype.h>
#include <string.h>

#include "base/saved_text.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define SPACES " \t\v\f"

static char *normalise_name(char *text)
{
	char *out = text;
	for (const char *name = text + strspn(text, SPACES); *name; name++) {
		if (!strchr(SPACES, *name))
			*out++ = (char)(*name == '_' ? '-' : tolower((unsigned char)*name));
		else if (!strchr(SPACES, name[1]))
			*out++ = ' ';
	}
	*out = '\0';
	return text;
}

static bool is_blank_or_comment(const char *text)
{
	return strchr(";#", text[strspn(text, SPACES)]);
}

/* After a space. "#" needs a space after it too, or a colour or "Game #2.png" would be one. */
static bool starts_comment(const char *text)
{
	return (*text == ';' || (*text == '#' && strchr(SPACES, text[1]))) &&
	       strchr(SPACES, text[-1]);
}

static const char *cut_value(char *value, struct error *error)
{
	value += strspn(value, SPACES);
	if (*value != '"' && *value != '\'') {
		char *end = value;
		while (*end && !starts_comment(end))
			end++;
		*end = '\0';
		return text_trim(value, SPACES);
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

static bool parse_key(struct ini_line *line, char *text, struct error *error)
{
	char *sign = text;
	while (!strchr("=:", *sign) && !starts_comment(sign))
		sign++;
	if (sign == text || (*sign != '=' && *sign != ':'))
		return error_set(
			error,
			"\"%.60s\" is not \"key = value\"; if it is a comment, start it with #",
			text);
	line->value = cut_value(sign + 1, error);
	*sign = '\0';
	line->name = normalise_name(text);
	if (line->value && !*line->value)
		return error_set(error, "%s has no value; give it one, or remove the line",
		                 line->name);
	return line->value;
}

static bool parse_section(struct ini_line *line, char *text, struct error *error)
{
	char *closing = strchr(text, ']');
	if (!closing)
		return error_set(error, "the section's name lacks its ]");
	if (!is_blank_or_comment(closing + 1))
		return error_set(error, "a section's name needs a line of its own");
	*closing = '\0';
	line->name = normalise_name(text + 1);
	return true;
}

bool ini_parse_line(struct ini_line *line, char *text, struct error *error)
{
	*line = (struct ini_line){ .kind = INI_NOTHING };
	if (strlen(text) > MAX_SETTINGS_LINE)
		return error_set(error, "a line may be at most %d bytes long", MAX_SETTINGS_LINE);
	/* Text that is copied from a web page has no-break spaces, which nobody could spot. */
	for (char *space = text; (space = strstr(space, NO_BREAK_SPACE)); *space = ' ')
		memmove(space, space + 1, strlen(space));
	/* Not only on the first line: files get joined. */
	text += strspn(text, SPACES);
	text = text_trim(text + utf8_mark_length(text), SPACES);
	if (is_blank_or_comment(text))
		return true;
	line->kind = *text == '[' ? INI_SECTION : INI_KEY;
	return *text == '[' ? parse_section(line, text, error) : parse_key(line, text, error);
}
