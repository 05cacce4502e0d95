#include "tools/cli/arguments.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "tools/cli/value.h"

#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

struct parser {
	struct arguments *arguments;
	const char *name;
	const json_t *params, *positional;
};

struct argument *arguments_find(const struct arguments *arguments, const char *key)
{
	for (size_t i = 0; i < arguments->list.count; i++)
		if (strcmp(arguments->list.items[i].key, key) == 0)
			return &arguments->list.items[i];
	return NULL;
}

void arguments_remove(struct arguments *arguments, struct argument *argument)
{
	free(argument->key);
	const struct argument *last = &arguments->list.items[--arguments->list.count];
	memmove(argument, argument + 1, (size_t)(last - argument) * sizeof(*argument));
}

bool has_picture_extension(const char *word)
{
	static const char *const extensions[] = { ".png",  ".jpg",  ".jpeg", ".gif",  ".bmp",
		                                  ".webp", ".apng", ".heic", ".heif", ".avif",
		                                  ".svg",  ".svgz", ".mp4",  ".m4v",  ".mov",
		                                  ".mkv",  ".webm", ".avi" };
	const char *extension = strrchr(word, '.');
	for (size_t i = 0; extension && i < LENGTH(extensions); i++)
		if (strcasecmp(extension, extensions[i]) == 0)
			return true;
	return false;
}

bool is_stage_file_name(const char *word)
{
	const char *extension = strrchr(word, '.');
	return extension && strcasecmp(extension, ".json") == 0;
}

static bool looks_like_file(const char *word)
{
	struct stat status;
	return strchr(word, '/') || has_picture_extension(word) || is_stage_file_name(word) ||
	       (stat(word, &status) == 0 && !S_ISDIR(status.st_mode));
}

const char *key_for_slide(const char *word)
{
	return is_stage_file_name(word) ? "file" : looks_like_file(word) ? "image" : "stage";
}

static bool is_method(const struct parser *parser, const char *name)
{
	return strcmp(parser->name, name) == 0;
}

static bool has_type(const struct parser *parser, const char *key, const char *type)
{
	return strcmp(field_type(json_object_get(parser->params, key)), type) == 0;
}

static bool takes_many(const struct parser *parser, const char *key)
{
	return has_type(parser, key, "list") ||
	       (has_type(parser, key, "file") &&
	        json_object_get(json_object_get(parser->params, key), "max_count"));
}

static const char *next_for_show(const struct arguments *arguments, const char *word)
{
	if (arguments_find(arguments, "stage") || arguments_find(arguments, "file"))
		return NULL;
	if (arguments_find(arguments, "image"))
		return "image";
	return key_for_slide(word);
}

/* The parameter that `word` would fill if it were bare, or NULL. */
static const char *next_positional(const struct parser *parser, const char *word)
{
	const struct arguments *arguments = parser->arguments;
	if (is_method(parser, "show"))
		return next_for_show(arguments, word);
	for (size_t i = 0; i < json_array_size(parser->positional); i++) {
		const char *key = json_string_value(json_array_get(parser->positional, i));
		if (key && (!arguments_find(arguments, key) || takes_many(parser, key)))
			return key;
	}
	return NULL;
}

static bool wants_slide(const struct parser *parser)
{
	return is_method(parser, "playlist") ||
	       ((is_method(parser, "push") || is_method(parser, "overlay")) &&
	        parser->arguments->slides.count == 0);
}

static bool wants_file(const struct parser *parser, const char *word)
{
	if (wants_slide(parser))
		return true;
	if (is_method(parser, "screenshot"))
		return !parser->arguments->own;
	const char *key = next_positional(parser, word);
	return key && has_type(parser, key, "file");
}

/* Tells a=b.png from image=b.png. */
static bool is_file_name(const struct parser *parser, const char *word)
{
	char *key = xasprintf("%.*s", (int)strcspn(word, ".:="), word);
	bool is_parameter = json_object_get(parser->params, key);
	free(key);
	return !is_parameter && wants_file(parser, word) && looks_like_file(word);
}

static bool take_assignment(struct parser *parser, const char *word)
{
	size_t length = strspn(word, KEY_CHARACTERS);
	bool is_json = word[length] == ':';
	const char *sign = word + length + is_json;
	if (length == 0 || *sign != '=' || is_file_name(parser, word))
		return false;
	*array_push(&parser->arguments->list) = (struct argument){
		.key = xasprintf("%.*s", (int)length, word),
		.text = sign + 1,
		.form = is_json ? ARGUMENT_JSON : ARGUMENT_TYPED,
	};
	return true;
}

json_t *key_parts_in(char *const *words)
{
	json_t *parts = json_array();
	for (; *words; words++) {
		if (!strchr(*words, '='))
			continue;
		const char *part = *words, *end = part + strspn(part, KEY_CHARACTERS);
		for (size_t length; part < end; part += length + 1) {
			length = MIN(strcspn(part, "."), (size_t)(end - part));
			json_array_append_new(parts, json_stringn(part, length));
		}
	}
	return parts;
}

static bool take_bare_word(struct parser *parser, const char *word)
{
	struct arguments *arguments = parser->arguments;
	if (wants_slide(parser)) {
		*array_push(&arguments->slides) = word;
		return true;
	}
	if (is_method(parser, "push") || is_method(parser, "overlay"))
		return false;
	const char *key = is_method(parser, "screenshot") ? NULL : next_positional(parser, word);
	if (key) {
		*array_push(&arguments->list) = (struct argument){
			.key = xstrdup(key),
			.text = word,
			.form = takes_many(parser, key) ? ARGUMENT_ITEMS : ARGUMENT_TYPED,
		};
		return true;
	}
	if (arguments->own || !(is_method(parser, "screenshot") || is_method(parser, "get")))
		return false;
	arguments->own = word;
	return true;
}

bool arguments_init(struct arguments *arguments, const char *name, const json_t *method,
                    char *const *words, struct error *error)
{
	*arguments = (struct arguments){ 0 };
	struct parser parser = {
		.arguments = arguments,
		.name = name,
		.params = json_object_get(method, "params"),
		.positional = json_object_get(method, "positional"),
	};
	for (; *words; words++)
		if (!take_assignment(&parser, *words) && !take_bare_word(&parser, *words))
			return error_set(error,
			                 "\"%s\" is one word too many; write KEY=VALUE, or see "
			                 "`scanstage help %s`",
			                 *words, name);
	return true;
}

void arguments_finish(struct arguments *arguments)
{
	array_for_each(argument, &arguments->list)
		free(argument->key);
	array_finish(&arguments->list);
	array_finish(&arguments->slides);
}
