#include "client/template.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/byte_escape.h"

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
#define SPACES " \t\r\n"

struct writer {
	struct json_text *text;
	const char *at; /* in the format */
	char quote;     /* that opened the string we are in, or 0 */
	va_list arguments;
	struct error *error;
};

static void put(struct writer *writer, const char *bytes)
{
	json_text_add(writer->text, bytes);
}

/* Has printf write the next argument, and does not take it. */
static char *print_next(struct writer *writer, const char *conversion)
{
	va_list copy;
	va_copy(copy, writer->arguments);
	char *text;
	/* NOLINTNEXTLINE(clang-diagnostic-format-nonliteral): convert() has checked it. */
	if (vasprintf(&text, conversion, copy) < 0)
		abort();
	va_end(copy);
	return text;
}

static void put_printed(struct writer *writer, const char *conversion)
{
	char *bytes = print_next(writer, conversion), *text = bytes_escape(bytes);
	json_text_add_escaped(writer->text, text, strlen(text));
	free(text);
	free(bytes);
}

static bool convert_text(struct writer *writer, const char *conversion)
{
	va_list copy;
	va_copy(copy, writer->arguments);
	bool is_null = !va_arg(copy, const char *);
	va_end(copy);
	if (is_null && writer->quote)
		return error_set(writer->error, "%s inside a string was given NULL", conversion);

	if (is_null) {
		put(writer, "null");
	} else {
		put(writer, writer->quote ? "" : "\"");
		put_printed(writer, conversion);
		put(writer, writer->quote ? "" : "\"");
	}
	(void)va_arg(writer->arguments, const char *);
	return true;
}

static void convert_integer(struct writer *writer, const char *conversion)
{
	put_printed(writer, conversion);
	/* NOLINTBEGIN(bugprone-branch-clone): the types differ. */
	if (strstr(conversion, "ll") || strchr(conversion, 'j'))
		(void)va_arg(writer->arguments, long long);
	else if (strpbrk(conversion, "lzt"))
		(void)va_arg(writer->arguments, long);
	else
		(void)va_arg(writer->arguments, int);
	/* NOLINTEND(bugprone-branch-clone) */
}

static bool convert_real(struct writer *writer, const char *conversion)
{
	/* printf's six digits would move a sprite that is far from the origin. */
	put_printed(writer, writer->quote || strchr(conversion, '.') ? conversion : "%.17g");
	double value = va_arg(writer->arguments, double);
	return writer->quote || isfinite(value) ||
	       error_set(writer->error, "%s was given %g, which JSON has no number for", conversion,
	                 value);
}

static bool convert(struct writer *writer)
{
	const char *start = writer->at, *size = start + 1 + strspn(start + 1, "-+ 0123456789.");
	const char *letter = size + strspn(size, "hljzt");
	writer->at = *letter ? letter + 1 : letter;
	char conversion[16];
	int length =
		snprintf(conversion, sizeof(conversion), "%.*s", (int)(writer->at - start), start);
	/* Few digits, so that no width asks printf for gigabytes. */
	bool is_known = *letter && length < 10;

	if (strcmp(conversion, "%%") == 0)
		put(writer, "%");
	else if (strcmp(conversion, "%b") == 0)
		put(writer, va_arg(writer->arguments, int) ? "true" : "false");
	else if (is_known && *letter == 's' && size == letter)
		return convert_text(writer, conversion);
	else if (is_known && strchr("feg", *letter))
		return convert_real(writer, conversion);
	else if (is_known && strchr(writer->quote ? "diuxX" : "diu", *letter))
		convert_integer(writer, conversion);
	else
		return error_set(writer->error, "%s cannot stand here; use %%s, %%d, %%g or %%b",
		                 conversion);
	return true;
}

static void copy_in_string(struct writer *writer)
{
	const char *at = writer->at++;
	if (*at == writer->quote) {
		writer->quote = 0;
		put(writer, "\"");
	} else if (*at == '\\' && at[1]) {
		writer->at++;
		if (at[1] == '\'')
			put(writer, "'");
		else
			json_text_add_bytes(writer->text, at, 2);
	} else {
		json_text_add_escaped(writer->text, at, 1);
	}
}

static void copy_outside_string(struct writer *writer)
{
	const char *at = writer->at;
	size_t length = strspn(at, WORD_CHARACTERS);
	bool is_key = length > 0 && at[length + strspn(at + length, SPACES)] == ':';
	writer->at += MAX(length, 1);

	struct json_text *text = writer->text;
	size_t count = text->bytes.count;
	if (*at == ']' || *at == '}') {
		while (count > 0 && text->bytes.items[count - 1] == ' ')
			count--;
		if (count > 0 && text->bytes.items[count - 1] == ',')
			text->bytes.count = count - 1;
	}
	if (*at == '"' || *at == '\'') {
		writer->quote = *at;
		put(writer, "\"");
	} else if (strchr(SPACES, *at)) {
		put(writer, " ");
	} else {
		put(writer, is_key ? "\"" : "");
		json_text_add_bytes(writer->text, at, MAX(length, 1));
		put(writer, is_key ? "\"" : "");
	}
}

bool template_append(struct json_text *text, const char *format, va_list arguments,
                     struct error *error)
{
	struct writer writer = { .text = text, .at = format, .error = error };
	va_copy(writer.arguments, arguments);
	locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
	put(&writer, "");
	bool is_sound = true;
	while (is_sound && *writer.at) {
		if (*writer.at == '%')
			is_sound = convert(&writer);
		else if (writer.quote)
			copy_in_string(&writer);
		else
			copy_outside_string(&writer);
	}
	uselocale(before);
	freelocale(plain);
	va_end(writer.arguments);
	if (is_sound && writer.quote)
		is_sound = error_set(error, "a string has no closing quote");
	return is_sound || error_prefix(error, "in the format \"%s\"", format);
}
