#include "builder/preset_file.h"

#include <stdarg.h>
#include <stdio.h>

#include "asset/formats/text.h"
#include "base/choice.h"
#include "base/path.h"
#include "base/saved_text.h"
#include "draw/hash.h"

#define MAX_PRESET_REFERENCES 16
#define MAX_PRESET_KEYS 8192
#define BLANKS " \t"

struct reader {
	struct transaction *transaction;
	struct error *error;
	struct preset *preset;
	json_t *keys; /* each has its value, and the file that gives it */
	int references, parameter_lines;
	uint64_t hash;
	char key[128]; /* the last that was looked up */
};

/* Gives a copy with plain line ends, which is empty while the file loads. */
static char *read_text(struct reader *reader, const char *path)
{
	struct resource *content;
	if (!transaction_load(reader->transaction,
	                      &(struct asset_query){ .kind = ASSET_SHADER, .path = path },
	                      &content))
		return NULL;
	char *text = text_with_plain_line_ends(content ? text_from_resource(content) : "");
	reader->hash = hash_bytes(hash_bytes(reader->hash, path, strlen(path)), text, strlen(text));
	return text;
}

static const char *cut_value(char *value)
{
	value += strspn(value, BLANKS);
	bool is_quoted = *value == '"';
	value += is_quoted;
	value[strcspn(value, is_quoted ? "\"" : "#")] = '\0';
	if (!is_quoted && strstr(value, " //"))
		*strstr(value, " //") = '\0';
	return text_trim(value, BLANKS);
}

static void add_key(struct reader *reader, const char *key, const char *value, const char *owner)
{
	if (json_object_get(reader->keys, key))
		return;
	json_object_set_new_nocheck(
		reader->keys, key,
		json_pack("[oo]", json_string_nocheck(value), json_string_nocheck(owner)));
}

/* The first value of a key counts, and a file's own come before those that it refers to. */
static bool read_keys(struct reader *reader, const char *path)
{
	char *text = read_text(reader, path);
	ARRAY(char *) references = { 0 };
	bool ok = text;
	for (char *rest = text; ok && rest;) {
		char *line = text_trim(text_cut_line(&rest), BLANKS), *sign = strchr(line, '=');
		if (strncmp(line, "#reference", 10) == 0) {
			*array_push(&references) = path_beside(path, cut_value(line + 10));
			ok = ++reader->references <= MAX_PRESET_REFERENCES ||
			     error_set(reader->error, "#reference may lead to at most %d files",
			               MAX_PRESET_REFERENCES);
		} else if (sign && *line != '#') {
			*sign = '\0';
			add_key(reader, text_trim(line, BLANKS), cut_value(sign + 1), path);
			ok = json_object_size(reader->keys) <= MAX_PRESET_KEYS ||
			     error_set(reader->error, "a preset has at most %d keys",
			               MAX_PRESET_KEYS);
		}
	}
	for (size_t i = references.count; i-- > 0; free(references.items[i]))
		ok = ok && read_keys(reader, references.items[i]);
	array_finish(&references);
	free(text);
	return ok;
}

/* NULL if it is not given, or is empty. */
PRINTF_LIKE(2, 3) static const char *look_up(struct reader *reader, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(reader->key, sizeof(reader->key), format, arguments);
	va_end(arguments);
	const char *value =
		json_string_value(json_array_get(json_object_get(reader->keys, reader->key), 0));
	return value && *value ? value : NULL;
}

/* These four take what look_up has just given. */
static char *to_path(const struct reader *reader, const char *value)
{
	json_t *owner = json_array_get(json_object_get(reader->keys, reader->key), 1);
	return path_beside(json_string_value(owner), value);
}

static bool to_switch(const char *value, bool otherwise)
{
	return value ? choice_yes_or_no(value) == 1 : otherwise;
}

static enum preset_wrap to_wrap(const char *value)
{
	static const char *const names[] = { "clamp_to_border", "clamp_to_edge", "repeat",
		                             "mirrored_repeat", NULL };
	int choice = value ? choice_find(names, value) : -1;
	return choice < 0 ? PRESET_WRAP_BORDER : (enum preset_wrap)choice;
}

static bool to_number(struct reader *reader, const char *value, double min, double max,
                      double *number)
{
	char *end;
	if (!value)
		return true;
	*number = strtod(value, &end);
	return (end > value && *end != ',' && *number >= min && *number <= max) ||
	       error_set(reader->error, "%s must be a number from %g to %g, not \"%s\"",
	                 reader->key, min, max, value);
}

static bool read_scale(struct reader *reader, int index, int axis, struct preset_pass *pass)
{
	static const char *const names[] = { "source", "viewport", "absolute", NULL };
	const char *name = look_up(reader, "scale_type%d", index);
	name = name ? name : look_up(reader, "scale_type_%c%d", "xy"[axis], index);
	int type = name ? choice_find(names, name) : SCALE_SOURCE;
	if (type < 0)
		return error_set(reader->error, "%s is source, viewport or absolute, not \"%s\"",
		                 reader->key, name);
	const char *value = look_up(reader, "scale%d", index);
	value = value ? value : look_up(reader, "scale_%c%d", "xy"[axis], index);
	double factor = 1;
	bool ok = !pass->is_scaled || to_number(reader, value, 0, MAX_PRESET_SIDE, &factor);
	pass->scales[axis] = (struct preset_scale){ (enum scale_type)type, (float)factor };
	return ok;
}

/* NAME "Description" initial minimum maximum. Of two with one name, the first counts. */
static bool read_parameter(struct reader *reader, const char *line)
{
	char name[64];
	static const char *const taken[] = { "type",       "name",     "file",       "padding",
		                             "animations", "uniforms", "parameters", NULL };
	if (++reader->parameter_lines > MAX_PRESET_KEYS)
		return error_set(reader->error,
		                 "a preset has at most %d lines of #pragma parameter",
		                 MAX_PRESET_KEYS);
	const char *quote = strchr(line, '"');
	quote = quote ? strchr(quote + 1, '"') : NULL;
	if (sscanf(line, " %63[^ \t\"]", name) != 1 || !quote)
		return true;
	for (const char *const *key = taken; *key; key++)
		if (strcmp(name, *key) == 0)
			return error_set(reader->error, "a parameter cannot be called \"%s\"",
			                 name);
	array_for_each(known, &reader->preset->parameters)
		if (strcmp(known->name, name) == 0)
			return true;
	if (reader->preset->parameters.count == MAX_PRESET_PARAMETERS)
		return error_set(reader->error, "a preset has at most %d parameters",
		                 MAX_PRESET_PARAMETERS);
	double numbers[3];
	char *end = (char *)quote + 1;
	for (size_t i = 0; i < LENGTH(numbers); i++, end += strcspn(end, BLANKS)) {
		double number = strtod(end, &end);
		numbers[i] = fabs(number) < 1e30 ? number : 0;
	}
	if (!to_number(reader, look_up(reader, "%s", name), -1e30, 1e30, numbers))
		return false;
	*array_push(&reader->preset->parameters) =
		(struct preset_parameter){ xstrdup(name), numbers[0],
		                           MIN(MIN(numbers[1], numbers[2]), numbers[0]),
		                           MAX(MAX(numbers[1], numbers[2]), numbers[0]) };
	return true;
}

static bool read_code(struct reader *reader, struct preset_pass *pass)
{
	pass->code = read_text(reader, pass->path);
	if (!pass->code || transaction_is_waiting(reader->transaction))
		return pass->code;
	if (!strstr(pass->code, "VERTEX"))
		return error_set(
			reader->error,
			"%s is neither a preset nor GLSL with VERTEX and FRAGMENT parts; "
			"slang and Cg cannot run, and effect(uv) needs the type \"shader\"",
			pass->path);
	bool ok = true;
	for (char *line = pass->code, *end; ok && *line; line = end + (*end != '\0')) {
		line += strspn(line, BLANKS);
		end = line + strcspn(line, "\n");
		char after = *end;
		*end = '\0';
		bool is_version = strncmp(line, "#version", 8) == 0;
		bool is_parameter = strncmp(line, "#pragma parameter", 17) == 0;
		if (is_version)
			pass->version = (int)strtol(line + 8, NULL, 10);
		ok = !is_parameter || read_parameter(reader, line + 17);
		if (is_version || is_parameter)
			memset(line, ' ', (size_t)(end - line));
		*end = after;
	}
	return ok;
}

static bool read_pass(struct reader *reader, int index)
{
	const char *file = look_up(reader, "shader%d", index);
	if (!file)
		return error_set(reader->error, "%s is missing", reader->key);
	struct preset_pass *pass = array_push(&reader->preset->passes);
	*pass = (struct preset_pass){ .path = to_path(reader, file) };
	const char *alias = look_up(reader, "alias%d", index);
	pass->alias = alias ? xstrdup(alias) : NULL;
	pass->input.is_linear = to_switch(look_up(reader, "filter_linear%d", index), false);
	pass->input.has_mipmaps = to_switch(look_up(reader, "mipmap_input%d", index), false);
	pass->input.wrap = to_wrap(look_up(reader, "wrap_mode%d", index));
	pass->is_float = to_switch(look_up(reader, "float_framebuffer%d", index), false);
	pass->is_srgb = to_switch(look_up(reader, "srgb_framebuffer%d", index), false);
	pass->is_scaled = look_up(reader, "scale_type%d", index) ||
	                  look_up(reader, "scale_type_x%d", index) ||
	                  look_up(reader, "scale_type_y%d", index);
	double modulus = 0;
	if (!to_number(reader, look_up(reader, "frame_count_mod%d", index), 0, 1e9, &modulus))
		return false;
	pass->frame_count_mod = (int)modulus;
	return read_scale(reader, index, 0, pass) && read_scale(reader, index, 1, pass) &&
	       read_code(reader, pass);
}

static bool read_texture(struct reader *reader, const char *name)
{
	if (reader->preset->textures.count == MAX_PRESET_TEXTURES)
		return error_set(reader->error, "a preset has at most %d textures",
		                 MAX_PRESET_TEXTURES);
	const char *file = look_up(reader, "%s", name);
	if (!file)
		return error_set(reader->error, "the texture %s has no file", name);
	char *path = to_path(reader, file);
	struct resource *content = NULL;
	struct asset_query query = { .kind = ASSET_IMAGE, .path = path, .is_data = true };
	bool ok = transaction_load(reader->transaction, &query, &content);
	free(path);
	struct preset_texture *texture = array_push(&reader->preset->textures);
	*texture = (struct preset_texture){ xstrdup(name),
		                            .image = image_from_resource(resource_ref(content)) };
	texture->sampling.is_linear = to_switch(look_up(reader, "%s_linear", name), true);
	texture->sampling.has_mipmaps = to_switch(look_up(reader, "%s_mipmap", name), false);
	texture->sampling.wrap = to_wrap(look_up(reader, "%s_wrap_mode", name));
	reader->hash = hash_word(reader->hash, content ? texture->image->serial : 0);
	return ok;
}

static bool read_preset(struct reader *reader, const char *path)
{
	if (!reader->references && !look_up(reader, "shaders") && !look_up(reader, "shader0")) {
		json_object_clear(reader->keys);
		add_key(reader, "shaders", "1", "");
		add_key(reader, "shader0", path, "");
	}
	if (look_up(reader, "imports"))
		return error_set(reader->error, "imports needs an emulator's memory");
	double count = 1, feedback = -1;
	bool ok = to_number(reader, look_up(reader, "shaders"), 1, MAX_PRESET_PASSES, &count) &&
	          to_number(reader, look_up(reader, "feedback_pass"), -1, 1e9, &feedback);
	reader->preset->feedback_pass = ok && feedback < floor(count) ? (int)feedback : -1;
	for (int i = 0; ok && i < (int)count; i++)
		ok = read_pass(reader, i);
	const char *list = look_up(reader, "textures");
	char *names = xstrdup(list ? list : ""), *rest = names;
	for (char *name; ok && (name = strsep(&rest, "; \t"));)
		ok = !*name || read_texture(reader, name);
	free(names);
	return ok;
}

bool preset_file_read(struct transaction *transaction, const char *path, struct preset *preset,
                      uint64_t *hash)
{
	struct reader reader = { transaction, &transaction->error, preset, .keys = json_object() };
	bool ok = read_keys(&reader, path) &&
	          (transaction_is_waiting(transaction) || read_preset(&reader, path));
	json_decref(reader.keys);
	*hash = reader.hash;
	return ok;
}
