#include "daemon/settings_file.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/saved_text.h"
#include "base/suggest.h"
#include "daemon/settings_ini.h"
#include "daemon/settings_table.h"

#define MAX_FAULTS 20
#define MAX_OUTPUT_NAME 32

struct section {
	enum {
		SECTION_DAEMON,
		SECTION_OUTPUT,
		SECTION_INPUT
	} kind;
	size_t output;
	int player; /* 0 in [input] */
};

struct given_key {
	struct section section;
	const char *name;
	int line;
};

struct reader {
	struct settings *settings;
	const char *path;
	struct section section;        /* the one that is being read */
	bool skips_keys;               /* since that section was refused */
	ARRAY(struct given_key) given; /* sound keys only, so it stays short */
};

/* `line` is 0 for a fault of the whole file. */
static void add_fault(const struct reader *reader, int line, const struct error *error)
{
	struct settings *settings = reader->settings;
	if (settings->faults.count > MAX_FAULTS)
		return;
	struct error *fault = array_push(&settings->faults);
	if (settings->faults.count > MAX_FAULTS)
		error_format(fault, "%s: there are more faults from line %d on", reader->path,
		             line);
	else if (line)
		error_format(fault, "%s:%d: %s", reader->path, line, error->message);
	else
		error_format(fault, "%s: %s", reader->path, error->message);
}

static bool enter_output(struct reader *reader, const char *name, struct error *error)
{
	struct settings *settings = reader->settings;
	size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
	if (!length || name[length] || length > MAX_OUTPUT_NAME)
		return error_set(error,
		                 "an output needs a name of up to %d letters, digits and dashes, "
		                 "as in [output marquee]",
		                 MAX_OUTPUT_NAME);

	size_t index = 0;
	while (index < settings->output_count && strcmp(settings->outputs[index].name, name) != 0)
		index++;
	if (index == MAX_OUTPUTS)
		return error_set(error, "there may be at most %d outputs", MAX_OUTPUTS);
	if (index == settings->output_count)
		settings_add_output(settings, settings_keep(settings, xstrdup(name)));
	reader->section = (struct section){ SECTION_OUTPUT, .output = index };
	return true;
}

static bool enter_player(struct reader *reader, const char *number, struct error *error)
{
	int player = number[0] - '0';
	if (player < 1 || player > INPUT_PLAYERS || number[1])
		return error_set(error, "the players are [player 1] to [player %d]", INPUT_PLAYERS);
	reader->section = (struct section){ SECTION_INPUT, .player = player };
	return true;
}

/* What follows `word` in a section's name, or NULL if it starts with another. */
static const char *after_word(const char *name, const char *word)
{
	size_t length = strlen(word);
	if (strncmp(name, word, length) != 0 || isalpha((unsigned char)name[length]))
		return NULL;
	return name + length + strspn(name + length, " -:.");
}

static bool enter_section(struct reader *reader, const char *name, struct error *error)
{
	const char *output = after_word(name, "output"), *player = after_word(name, "player");
	if (output)
		return enter_output(reader, output, error);
	if (player)
		return enter_player(reader, player, error);
	bool is_input = strcmp(name, "input") == 0;
	reader->section = (struct section){ .kind = is_input ? SECTION_INPUT : SECTION_DAEMON };
	return is_input || strcmp(name, "scanstage") == 0 ||
	       error_set(error,
	                 "there is no section [%s]; choose from [scanstage], [output NAME], "
	                 "[input] and [player N]",
	                 name);
}

static const struct setting *find_setting(const char *name)
{
	for (size_t i = 0; i < setting_count; i++)
		if (strcmp(setting_table[i].name, name) == 0)
			return &setting_table[i];
	return NULL;
}

static bool refuse_key(const char *name, struct error *error)
{
	struct suggestion suggestion = { .typed = name + strspn(name, "-") };
	for (size_t i = 0; i < setting_count; i++)
		suggestion_offer(&suggestion, setting_table[i].name);
	error_format(error, "there is no key \"%s\"", name);
	if (!suggestion_append(&suggestion, error))
		error_format(error, "%s; `scanstaged --help` lists them", error->message);
	return false;
}

static char *resolve(const struct reader *reader, const struct setting *setting, const char *value)
{
	if (!setting->is_path || value[0] == '/' || setting_find_word(setting, value) >= 0)
		return xstrdup(value);
	const char *slash = strrchr(reader->path, '/');
	char *path = xasprintf("%.*s%s", slash ? (int)(slash + 1 - reader->path) : 0, reader->path,
	                       value);
	if (!setting->is_name || access(path, F_OK) == 0 || !setting->is_name(value))
		return path;
	free(path);
	return xstrdup(value);
}

static bool has_flag(const struct settings *settings, const struct setting *setting)
{
	return settings->flags_given >> (setting - setting_table) & 1;
}

/* `setting` is the table's row of that name, or NULL. */
static bool apply_key(struct reader *reader, const struct setting *setting, const char *name,
                      const char *value, struct error *error)
{
	const struct section *section = &reader->section;
	if (!setting && section->kind == SECTION_INPUT)
		return input_settings_apply(&reader->settings->input, section->player, name, value,
		                            error);
	if (!setting)
		return refuse_key(name, error);
	if (section->kind == SECTION_INPUT ||
	    (section->kind == SECTION_OUTPUT && !setting->per_output))
		return error_set(
			error, "%s does not belong in this section; move it to [scanstage]", name);
	if (section->output == 0 && has_flag(reader->settings, setting))
		return true;

	if (setting->is_path && strncmp(value, "~/", 2) == 0)
		return error_set(error,
		                 "%s starts with ~, which only a shell knows; write the whole path",
		                 name);
	value = settings_keep(reader->settings, resolve(reader, setting, value));
	return setting_apply(setting, reader->settings, section->output, value, error) ||
	       error_set(error, "%s %s", name, error->message);
}

/* [scanstage] and [output main] are one place. */
static bool is_same_place(const struct section *a, const struct section *b)
{
	return (a->kind == SECTION_INPUT) == (b->kind == SECTION_INPUT) && a->output == b->output &&
	       a->player == b->player;
}

static bool read_key(struct reader *reader, const char *name, const char *value, int line,
                     struct error *error)
{
	for (size_t i = 0; i < reader->given.count; i++) {
		const struct given_key *key = &reader->given.items[i];
		if (is_same_place(&key->section, &reader->section) && strcmp(key->name, name) == 0)
			return error_set(error,
			                 "%s is given on line %d already; remove one of the two",
			                 name, key->line);
	}
	const struct setting *setting = find_setting(name);
	if (!apply_key(reader, setting, name, value, error))
		return false;
	if (!setting || !setting->is_list)
		*array_push(&reader->given) = (struct given_key){ reader->section, name, line };
	return true;
}

static bool read_line(struct reader *reader, char *text, int number, struct error *error)
{
	struct ini_line line;
	bool ok = ini_parse_line(&line, text, error);
	if (line.kind == INI_KEY)
		return reader->skips_keys ||
		       (ok && read_key(reader, line.name, line.value, number, error));
	if (line.kind == INI_SECTION) {
		ok = ok && enter_section(reader, line.name, error);
		reader->skips_keys = !ok;
	}
	return ok;
}

static bool read_lines(struct reader *reader, const char *text, size_t size, struct error *error)
{
	if (size > MAX_SETTINGS_SIZE)
		return error_set(error, "a settings file may be at most %d KiB long",
		                 MAX_SETTINGS_SIZE >> 10);
	if (memchr(text, '\0', size))
		return error_set(error,
		                 "the file holds zero bytes, as UTF-16 does; save it as UTF-8");
	char *rest = settings_keep(reader->settings, xasprintf("%.*s", (int)size, text));
	for (int number = 1; rest; number++)
		if (!read_line(reader, text_cut_line(&rest), number, error))
			add_fault(reader, number, error);
	return true;
}

static const struct named_output *find_rival(const struct settings *settings, size_t index)
{
	const char *connector = settings->outputs[index].screen.output.name;
	if (strcmp(connector, "auto") == 0 || strcmp(connector, "headless") == 0)
		return NULL;
	for (size_t i = 0; i < index; i++)
		if (strcasecmp(settings->outputs[i].screen.output.name, connector) == 0)
			return &settings->outputs[i];
	return NULL;
}

static void drop_outputs_that_share(struct reader *reader)
{
	struct settings *settings = reader->settings;
	for (size_t i = settings->output_count - 1; i > 0; i--) {
		struct named_output *output = &settings->outputs[i];
		const struct named_output *rival = find_rival(settings, i);
		if (!rival)
			continue;
		struct error error;
		error_format(
			&error,
			"the outputs %s and %s are both on %s; give each a connector of its own",
			rival->name, output->name, rival->screen.output.name);
		add_fault(reader, 0, &error);
		memmove(output, output + 1, (--settings->output_count - i) * sizeof(*output));
	}
}

void settings_read_text(struct settings *settings, const char *path, const char *text, size_t size)
{
	struct reader reader = { .settings = settings, .path = path };
	struct error error;
	if (!read_lines(&reader, text, size, &error))
		add_fault(&reader, 0, &error);
	drop_outputs_that_share(&reader);
	array_finish(&reader.given);
}

void settings_read_file(struct settings *settings, const char *path)
{
	char *text = xcalloc(1, MAX_SETTINGS_SIZE + 1);
	FILE *file = fopen(path, "re");
	size_t size = file ? fread(text, 1, MAX_SETTINGS_SIZE + 1, file) : 0;
	if (file && !ferror(file))
		settings_read_text(settings, path, text, size);
	else
		error_format(array_push(&settings->faults), "%s: cannot read the settings: %s",
		             path, strerror(errno));
	if (file)
		fclose(file);
	free(text);
	/* The line that was left out, or the file that could not be read, may have refused them. */
	if (settings->faults.count && !has_flag(settings, find_setting("client-shaders")))
		settings->refuses_shaders = true;
}
