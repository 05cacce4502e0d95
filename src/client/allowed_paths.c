#include "client/allowed_paths.h"

#include <endian.h>
#include <errno.h>
#include <expat.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/byte_escape.h"
#include "base/path.h"
#include "base/respell.h"

#define MAX_DOCUMENT_SIZE (128 << 20)
#define MAX_PATHS 1000000 /* links can make a folder endlessly deep */
#define GLB_JSON_OFFSET 20
#define WAVEFRONT_GAPS " \t\""

void allowed_paths_add(json_t *paths, const char *path)
{
	char *clean = path_clean(path);
	if (json_object_size(paths) < MAX_PATHS && !json_object_get(paths, clean))
		json_object_set_new_nocheck(paths, clean, json_string_nocheck(path));
	free(clean);
}

const char *allowed_paths_find(const json_t *paths, const char *path)
{
	char *clean = path_clean(path);
	const char *spelling = json_string_value(json_object_get(paths, clean));
	free(clean);
	return spelling;
}

static char *folder_key(const char *path, size_t length)
{
	char *folder = xasprintf("%.*s", (int)length, path), *clean = path_clean(folder);
	char *key = xasprintf("%s/", clean);
	free(clean);
	free(folder);
	return key;
}

void allowed_paths_add_folder(json_t *paths, const char *path)
{
	char *key = folder_key(path, strlen(path)), *spelling = xasprintf("%s/", path);
	if (json_object_size(paths) < MAX_PATHS && !json_object_get(paths, key))
		json_object_set_new_nocheck(paths, key, json_string_nocheck(spelling));
	free(spelling);
	free(key);
}

char *allowed_paths_find_in_folder(const json_t *paths, const char *path)
{
	const char *name = basename(path);
	char *key = folder_key(path, (size_t)(name - path));
	const char *folder = json_string_value(json_object_get(paths, key));
	free(key);
	return folder && path[0] == '/' && name[0] != '.' ? xasprintf("%s%s", folder, name) : NULL;
}

static const struct file_key file_keys[] = {
	{ "image", false }, { "atlas", true },     { "palette", false }, { "mask", false },
	{ "file", true },   { "font", true },      { "map", true },      { "folder", true },
	{ "model", true },  { "textures", false },
};

const struct file_key *file_key_find(const char *name)
{
	for (size_t i = 0; i < LENGTH(file_keys); i++)
		if (*name == *file_keys[i].name && strcmp(name, file_keys[i].name) == 0)
			return &file_keys[i];
	return NULL;
}

bool may_name_folder(const char *key, const char *value)
{
	return *value && (strcmp(key, "folder") == 0 || strcmp(key, "file") == 0 ||
	                  (strcmp(key, "image") == 0 && !*basename(value)));
}

int open_regular_file(const char *path, const char **cause)
{
	/* Merely opening a pipe or a device has effects, so look first. */
	struct stat file;
	int descriptor = -1;
	if (stat(path, &file) < 0 ||
	    (S_ISREG(file.st_mode) && (descriptor = open(path, REGULAR_FILE_FLAGS)) < 0)) {
		*cause = strerror(errno);
		return -1;
	}
	if (descriptor >= 0 && fstat(descriptor, &file) == 0 && S_ISREG(file.st_mode))
		return descriptor;
	if (descriptor >= 0)
		close(descriptor);
	*cause = S_ISDIR(file.st_mode) ? "a folder, not a regular file" : "not a regular file";
	return -1;
}

struct scan {
	json_t *paths;
	const char *owner;
	const char *text, *end;
};

static void add_beside(const struct scan *scan, const char *name,
                       void (*add)(json_t *paths, const char *path))
{
	int folder = name[0] == '/' ? 0 : (int)(basename(scan->owner) - scan->owner);
	char *path = xasprintf("%.*s%s", folder, scan->owner, name);
	add(scan->paths, path);
	free(path);
}

/* A map may have Windows' separators, and an atlas a whole path from the artist's machine. */
static void add_name(const struct scan *scan, const char *start, size_t length)
{
	if (length == 0 || length >= PATH_MAX)
		return;
	char *name = xasprintf("%.*s", (int)length, start);
	add_beside(scan, name, allowed_paths_add);
	for (char *c = name; (c = strchr(c, '\\'));)
		*c = '/';
	add_beside(scan, name, allowed_paths_add);
	if (name[0] == '/' || strstr(name, ":/"))
		add_beside(scan, basename(name), allowed_paths_add);
	free(name);
}

static void add_in_any_case(json_t *paths, const char *path)
{
	char *respelt = respell_path(AT_FDCWD, path);
	allowed_paths_add(paths, path);
	if (respelt)
		allowed_paths_add(paths, respelt);
	free(respelt);
}

/* A model's files are also looked for beside it, and in any letter case. */
static void add_model_name(const struct scan *scan, const char *start, size_t length)
{
	if (length == 0 || length >= PATH_MAX)
		return;
	char *name = xasprintf("%.*s", (int)length, start), *slashed = path_beside("", name);
	add_beside(scan, slashed, add_in_any_case);
	add_beside(scan, basename(slashed), add_in_any_case);
	free(slashed);
	free(name);
}

/* An atlas need not name its picture. */
static void add_namesakes(const struct scan *scan)
{
	for (size_t i = 0; i < LENGTH(namesake_extensions); i++) {
		char *path = path_with_extension(scan->owner, namesake_extensions[i]);
		allowed_paths_add(scan->paths, path);
		free(path);
	}
}

/* String by string, so that a file with a mistake in it still yields its names. */
static void scan_json(const struct scan *scan)
{
	char before[16] = ""; /* enough of the last string to tell a key */
	for (const char *at = scan->text; (at = memchr(at, '"', (size_t)(scan->end - at)));) {
		const char *start = at++;
		while (at < scan->end && *at != '"' && *at != '\n')
			at += *at == '\\' ? 2 : 1;
		if (at++ >= scan->end)
			return;
		json_t *name = json_loadb(start, (size_t)(at - start), JSON_DECODE_ANY, NULL);
		char *bytes = bytes_unescape(name ? json_string_value(name) : "");
		add_name(scan, bytes, strlen(bytes));
		if (strcmp(before, "uri") == 0) {
			char *path = path_from_uri(bytes);
			add_model_name(scan, path, strlen(path));
			free(path);
		}
		if (strcmp(bytes, "frames") == 0)
			add_namesakes(scan);
		if (may_name_folder(before, bytes))
			add_beside(scan, bytes, allowed_paths_add_folder);
		snprintf(before, sizeof(before), "%s", bytes);
		free(bytes);
		json_decref(name);
	}
}

static void add_first_attribute(void *scan, const char *element, const char **attributes)
{
	add_name(scan, attributes[1], strlen(attributes[1]));
}

/* Expat is given one value at a time, since BMFont's XML is often not well-formed. */
static void add_unescaped(const struct scan *scan, const char *value, size_t length, char quote)
{
	char *element = xasprintf("<a b=%c%.*s%c/>", quote, (int)length, value, quote);
	XML_Parser parser = XML_ParserCreate("UTF-8");
	if (!parser)
		abort();
	XML_SetUserData(parser, (void *)scan);
	XML_SetStartElementHandler(parser, add_first_attribute);
	XML_Parse(parser, element, (int)strlen(element), true);
	XML_ParserFree(parser);
	free(element);
}

/* XML, and BMFont's text, whose values may go without quotes. */
static void scan_attributes(const struct scan *scan)
{
	for (const char *at = scan->text; (at = strchr(at, '='));) {
		at += 1 + strspn(at + 1, " \t");
		const char *ends = *at == '"' ? "\"\n" : *at == '\'' ? "'\n" : NULL;
		at += ends != NULL;
		size_t length = strcspn(at, ends ? ends : " \t\r\n");
		add_name(scan, at, length);
		if (ends && memchr(at, '&', length))
			add_unescaped(scan, at, length, ends[0]);
		at += length;
	}
}

/* BMFont's binary form. The first page's name follows the high byte of a small length. */
static void scan_strings(const struct scan *scan)
{
	for (const char *at = scan->text; at < scan->end; at += strlen(at) + 1)
		add_name(scan, at, strlen(at));
}

/* Its JSON follows a header, which ends with that chunk's length and type. */
static void scan_glb(const struct scan *scan)
{
	struct scan json = *scan;
	uint32_t length;
	if (scan->end - scan->text < GLB_JSON_OFFSET)
		return;
	memcpy(&length, scan->text + GLB_JSON_OFFSET - 8, sizeof(length));
	json.text += GLB_JSON_OFFSET;
	json.end = json.text + MIN(le32toh(length), (size_t)(scan->end - json.text));
	scan_json(&json);
}

/* OBJ and MTL. A name may have spaces, and may follow options or other names. */
static void scan_wavefront(const struct scan *scan)
{
	for (const char *at = scan->text; *(at += strspn(at, "\xef\xbb\xbf \t\r\n"));) {
		const char *end = at + strcspn(at, "\r\n"), *last = end;
		bool has_names = end - at < PATH_MAX && (strncasecmp(at, "mtllib", 6) == 0 ||
		                                         strncasecmp(at, "map_Kd", 6) == 0);
		while (last > at && strchr(WAVEFRONT_GAPS, last[-1]))
			last--;
		while (has_names && (at += strcspn(at, WAVEFRONT_GAPS "\r\n")) < last) {
			at += strspn(at, WAVEFRONT_GAPS);
			add_model_name(scan, at, strcspn(at, WAVEFRONT_GAPS "\r\n"));
			add_model_name(scan, at, (size_t)(last - at));
		}
		at = end;
	}
}

/* RetroArch's presets, whose comments can come first. */
static void scan_preset(const struct scan *scan)
{
	regex_t mark;
	if (regcomp(&mark, "^[^[:alnum:]#]*(shaders[ \t]*=|#reference)",
	            REG_EXTENDED | REG_NEWLINE | REG_NOSUB) != 0)
		return;
	bool is_preset = regexec(&mark, scan->text, 0, NULL, 0) == 0;
	regfree(&mark);
	for (const char *at = scan->text; is_preset && (at = strpbrk(at, "=#"));) {
		size_t sign = *at == '=' ? 1 : strncmp(at, "#reference", 10) == 0 ? 10 : 0;
		at += sign ? sign + strspn(at + sign, " \t") : 1;
		bool is_quoted = *at == '"';
		size_t length = sign ? strcspn(at + is_quoted, "\"#\r\n") : 0;
		const char *comment = is_quoted ? NULL : memmem(at, length, " //", 3);
		length = comment ? (size_t)(comment - at) : length;
		while (length && strchr(" \t", at[is_quoted + length - 1]))
			length--;
		add_name(scan, at + is_quoted, length);
		at += length;
	}
}

static void scan_text(const struct scan *scan)
{
	scan_preset(scan);
	scan_wavefront(scan);
}

typedef void scan_func(const struct scan *scan);

static scan_func *choose_scanner(int descriptor)
{
	char head[512] = { 0 };
	ssize_t length = pread(descriptor, head, sizeof(head) - 1, 0);
	if (length < 0)
		return NULL;
	const char *start = head + strspn(head, "\xef\xbb\xbf \t\r\n");
	if (*start == '{')
		return scan_json;
	if (*start == '<' || strncmp(start, "info", 4) == 0 || strncmp(start, "common", 6) == 0)
		return scan_attributes;
	if (strncmp(head, "glTF", 4) == 0)
		return scan_glb;
	if (strncmp(head, "BMF", 3) == 0)
		return scan_strings;
	return strlen(head) == (size_t)length ? scan_text : NULL;
}

void allowed_paths_add_named(json_t *paths, const char *path, int descriptor)
{
	struct stat file;
	scan_func *scanner = choose_scanner(descriptor);
	if (!scanner || fstat(descriptor, &file) < 0 || file.st_size > MAX_DOCUMENT_SIZE)
		return;
	char *text = xcalloc((size_t)file.st_size + 1, 1);
	ssize_t length = pread(descriptor, text, (size_t)file.st_size, 0);
	if (length > 0)
		scanner(&(struct scan){ paths, path, text, text + length });
	free(text);
}

json_t *allowed_paths_explore(json_t *roots)
{
	json_t *paths = json_copy(roots), *spelling;
	const char *clean, *cause;
	/* Jansson keeps the order of insertion, so the loop comes to what it adds. */
	json_object_foreach(paths, clean, spelling) {
		int descriptor = open_regular_file(json_string_value(spelling), &cause);
		if (descriptor < 0)
			continue;
		allowed_paths_add_named(paths, json_string_value(spelling), descriptor);
		close(descriptor);
	}
	return paths;
}
