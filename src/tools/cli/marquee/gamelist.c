/*
 * EmulationStation accepts a bare "&", stray bytes and several roots, so people's lists have them.
 * Expat would stop at the first. This reads only the tags, and decodes only what it needs.
 */
#include "tools/cli/marquee/gamelist.h"

#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/path.h"
#include "base/saved_text.h"

#define MAX_FILE_SIZE (64 << 20)
#define MAX_VALUE 4096
#define SPACES " \t\r\n"
#define CDATA "<![CDATA["

/* Where each element's content starts, or NULL. */
struct fields {
	const char *path, *name, *marquee, *releasedate;
};

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

static const char *after(const char *text, const char *mark)
{
	const char *found = strstr(text, mark);
	return found ? found + strlen(mark) : strchr(text, '\0');
}

static char *put_utf8(char *out, unsigned long code)
{
	static const uint8_t leads[] = { 0, 0xc0, 0xe0, 0xf0 };
	int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	*out++ = (char)(leads[more] | code >> 6 * more);
	while (more--)
		*out++ = (char)(0x80 | (code >> 6 * more & 0x3f));
	return out;
}

/* Moves `*text` past the entity, and gives its character. Gives 0 if there is none. */
static unsigned long take_entity(const char **text)
{
	static const char *const names[] = { "&amp;", "&lt;", "&gt;", "&quot;", "&apos;" };
	for (size_t i = 0; i < LENGTH(names); i++) {
		if (starts_with(*text, names[i])) {
			*text += strlen(names[i]);
			return (unsigned long)"&<>\"'"[i];
		}
	}
	if (!starts_with(*text, "&#"))
		return 0;
	char *end;
	bool is_hex = (*text)[2] == 'x';
	unsigned long code = strtoul(*text + 2 + is_hex, &end, is_hex ? 16 : 10);
	if (*end != ';' || !code || code > 0x10ffff)
		return 0;
	*text = end + 1;
	return code;
}

/* The text up to the next tag, trimmed. It lies in `value`. */
static char *decode(char value[static MAX_VALUE], const char *text)
{
	char *out = value;
	for (bool is_literal = false; text && *text && out < value + MAX_VALUE - 4;) {
		const char *mark = is_literal ? "]]>" : CDATA;
		unsigned long code;
		if (*text == *mark && starts_with(text, mark)) {
			text += strlen(mark);
			is_literal = !is_literal;
		} else if (!is_literal && *text == '<') {
			break;
		} else if (!is_literal && *text == '&' && (code = take_entity(&text))) {
			out = put_utf8(out, code);
		} else {
			*out++ = *text++;
		}
	}
	*out = '\0';
	return text_trim(value, SPACES);
}

static char *resolve(const struct gamelist_query *query, char *path)
{
	for (char *slash = path; (slash = strchr(slash, '\\'));)
		*slash = '/';
	char *whole = path[0] == '/'            ? xstrdup(path)
	              : starts_with(path, "~/") ? xasprintf("%s%s", query->home, path + 1)
	                                        : xasprintf("%s/%s", query->roms, path);
	char *clean = path_clean(whole);
	free(whole);
	return clean;
}

static bool is_same_file(const char *one, const char *other)
{
	struct stat a, b;
	return strcmp(one, other) == 0 || (stat(one, &a) == 0 && stat(other, &b) == 0 &&
	                                   a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

static bool is_wanted(const struct gamelist_query *query, const struct fields *fields)
{
	char value[MAX_VALUE], *path = decode(value, fields->path);
	if (!strstr(path, strrchr(query->rom, '/') + 1))
		return false;
	path = resolve(query, path);
	bool is_same = is_same_file(path, query->rom);
	free(path);
	return is_same;
}

static bool is_tag(const char *text, const char *name)
{
	return *text == *name && starts_with(text, name) && strchr(SPACES ">", text[strlen(name)]);
}

/* Of two entries for one game, the later counts. */
static struct fields scan(const struct gamelist_query *query, const char *text)
{
	struct fields fields = { 0 }, found = { 0 };
	while ((text = strchr(text, '<'))) {
		const char *tag = text + 1, **field = NULL;
		text = tag;
		if (*tag == '!') {
			text = after(tag, starts_with(tag, "!--")       ? "-->"
			                  : starts_with(tag - 1, CDATA) ? "]]>"
			                                                : ">");
		} else if (*tag == '/') {
			if (!is_tag(tag + 1, "game") && !is_tag(tag + 1, "folder"))
				continue;
			if (fields.path && is_wanted(query, &fields))
				found = fields;
			fields = (struct fields){ 0 };
		} else if (is_tag(tag, "game") || is_tag(tag, "folder")) {
			fields = (struct fields){ 0 };
		} else if ((field = is_tag(tag, "path")          ? &fields.path
		                    : is_tag(tag, "name")        ? &fields.name
		                    : is_tag(tag, "marquee")     ? &fields.marquee
		                    : is_tag(tag, "releasedate") ? &fields.releasedate
		                                                 : NULL)) {
			text = after(tag, ">");
			*field = *field ? *field : text;
		}
	}
	return found;
}

/* NULL stands for UTF-8. */
static const char *encoding_of(const char *text)
{
	if (starts_with(text, "\xff\xfe") || starts_with(text, "\xfe\xff"))
		return "UTF-16";
	char *declaration = xasprintf("%.*s", (int)strcspn(text, ">"), text);
	bool is_latin = strcasestr(declaration, "iso-8859-1") ||
	                strcasestr(declaration, "latin1") ||
	                strcasestr(declaration, "windows-1252");
	free(declaration);
	return is_latin ? "WINDOWS-1252" : NULL;
}

/* As much of it as can be converted. NULL if there is no need, or no way. */
static char *to_utf8(const char *text, size_t size)
{
	const char *encoding = encoding_of(text);
	if (!encoding)
		return NULL;
	iconv_t converter = iconv_open("UTF-8//IGNORE", encoding);
	if ((intptr_t)converter == -1)
		return NULL;
	size_t room = 3 * size;
	char *converted = xcalloc(room + 1, 1), *in = (char *)text, *out = converted;
	iconv(converter, &in, &size, &out, &room);
	iconv_close(converter);
	return converted;
}

bool gamelist_find(struct gamelist_entry *entry, const struct gamelist_query *query,
                   const char *text, size_t size)
{
	char *converted = to_utf8(text, size), buffer[MAX_VALUE], *value;
	struct fields fields = scan(query, converted ? converted : text);
	*entry = (struct gamelist_entry){ 0 };
	value = decode(buffer, fields.name);
	if (*value)
		entry->name = xstrdup(value);
	value = decode(buffer, fields.marquee);
	if (*value)
		entry->marquee = resolve(query, value);
	/* An unknown date is saved as year 0, or as the start of 1970. */
	value = decode(buffer, fields.releasedate);
	if (strspn(value, "0123456789") >= 4 && *value != '0' && !starts_with(value, "19700101T"))
		entry->year = xasprintf("%.4s", value);
	free(converted);
	return fields.path;
}

bool gamelist_find_in_file(struct gamelist_entry *entry, const struct gamelist_query *query,
                           const char *path)
{
	int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (file < 0)
		return false;
	struct stat status;
	bool is_found = false;
	if (fstat(file, &status) == 0 && status.st_size <= MAX_FILE_SIZE) {
		char *text = xcalloc((size_t)status.st_size + 1, 1);
		pages_populate(text, (size_t)status.st_size);
		ssize_t size = read(file, text, (size_t)status.st_size);
		is_found = size > 0 && gamelist_find(entry, query, text, (size_t)size);
		free(text);
	}
	close(file);
	return is_found;
}

void gamelist_entry_finish(struct gamelist_entry *entry)
{
	free(entry->name);
	free(entry->year);
	free(entry->marquee);
}
