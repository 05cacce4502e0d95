#include "tools/cli/complete/complete.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "client/frame_format.h"
#include "tools/cli/complete/candidates.h"
#include "tools/cli/complete/typed_line.h"
#include "tools/cli/value.h"

/* For what has no deadline of its own: a full backlog, or a folder on a dead server. */
#define LAST_RESORT_SECONDS 3

#define OWN_WORDS "events feed help marquee record run"
/* For when there is no daemon to ask. A test compares it with `describe`. */
#define KNOWN_METHODS \
	"acquire add animate batch count debug describe devices fade get get_many held identify " \
	"inject load objects outputs overlay play playlist pop power preload present project " \
	"punch push release remove reset schedule screenshot set set_many set_tile shake share " \
	"show stats step stop subscribe tile tiles transition tree unproject unshare vars volume"
#define METHODS_WITH_FILES \
	"load marquee overlay play playlist preload push record schedule screenshot show"
#define OPTIONS_WITH_VALUES \
	"--art --name --output --rate --seconds --shrink --socket --system --year"

struct completion {
	struct candidates candidates;
	json_t *description;
	const char *name;         /* the method, or NULL if it is still to come */
	ARRAY(const char *) bare; /* the words after it that are no KEY=VALUE */
	const char *option;       /* whose value the cursor is in */
	const char *socket_path;
};

static bool is_among(const char *word, const char *words)
{
	size_t length = word ? strlen(word) : 0;
	for (const char *at = words; length && (at = strstr(at, word)); at++)
		if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
			return true;
	return false;
}

static void read_words(struct completion *completion, const struct typed_line *line)
{
	for (size_t i = 1; i + 1 < line->words.count; i++) {
		const char *word = line->words.items[i], *option = completion->option;
		completion->option = is_among(word, OPTIONS_WITH_VALUES) ? word : NULL;
		if (is_among(option, "--socket"))
			completion->socket_path = word;
		else if (strncmp(word, "--socket=", strlen("--socket=")) == 0)
			completion->socket_path = word + strlen("--socket=");
		else if (option || word[0] == '-' || strchr(word, '='))
			continue;
		else if (!completion->name)
			completion->name = word;
		else
			*array_push(&completion->bare) = word;
	}
}

static json_t *described(const struct completion *completion, const char *section, const char *name)
{
	json_t *entries = json_object_get(completion->description, section);
	return name ? json_object_get(entries, name) : entries;
}

static json_t *method_part(const struct completion *completion, const char *key)
{
	return json_object_get(described(completion, "methods", completion->name), key);
}

/* Those of the object that the line names. The nodes of a set_many are mostly sprites. */
static json_t *find_properties(struct completion *completion)
{
	const char *type = completion->bare.count > 1 ? completion->bare.items[1] : "";
	if (is_among(completion->name, "set_many")) {
		type = "sprite";
	} else if (is_among(completion->name, "feed")) {
		type = "surface";
	} else if (!is_among(completion->name, "add") && completion->bare.count > 0) {
		json_t *params = json_pack("{ss}", "path", completion->bare.items[0]);
		type = field_type(candidates_ask(&completion->candidates, "get", params));
	}
	return json_object_get(described(completion, "types", type), "properties");
}

/* A new object, of the fields that may follow the first `length` bytes of a dotted key. */
static json_t *find_fields(struct completion *completion, const char *key, size_t length)
{
	json_t *fields = json_object();
	if (json_is_true(method_part(completion, "properties")) ||
	    is_among(completion->name, "feed"))
		json_object_update(fields, find_properties(completion));
	json_object_update(fields, method_part(completion, "params"));

	char *parents = xasprintf("%.*s", (int)length, key);
	for (char *rest = parents; strchr(rest, '.');) {
		const char *parent = strsep(&rest, ".");
		json_t *inner =
			is_among(parent, "to from")
				? find_properties(completion)
				: json_object_get(json_object_get(fields, parent), "fields");
		json_incref(inner);
		json_decref(fields);
		fields = inner;
	}
	free(parents);
	return fields;
}

static void add_values(struct completion *completion, const char *key, const json_t *field)
{
	struct candidates *candidates = &completion->candidates;
	const char *type = field_type(field),
		   *comma = strrchr(candidates->word + candidates->settled, ',');
	/* A name in place of an object is its type. */
	const json_t *kind = json_object_get(json_object_get(field, "fields"), "type");
	json_t *choice, *choices = json_object_get(kind ? kind : field, "choices");
	if (choices && comma)
		candidates->settled = (size_t)(comma + 1 - candidates->word);
	size_t i;
	json_array_foreach(choices, i, choice)
		candidates_add_word(candidates, json_string_value(choice), "");

	if (is_among(type, "boolean"))
		candidates_add_words(candidates, "true false");
	else if (is_among(type, "file palette") || !completion->description)
		candidates_add_files(candidates);
	else if (is_among(key, "path parent camera follow look_at"))
		candidates_add_objects(candidates);
	else if (is_among(key, "stage"))
		candidates_add_stages(candidates);
	else if (is_among(key, "output"))
		candidates_add_outputs(candidates);
	else if (is_among(key, "type") && is_among(completion->name, "add"))
		candidates_add_keys(candidates, described(completion, "types", NULL));
}

static void add_assignments(struct completion *completion)
{
	struct candidates *candidates = &completion->candidates;
	size_t length = strcspn(candidates->word, "=");
	const char *dot = memrchr(candidates->word, '.', length), *name;
	size_t start = dot ? (size_t)(dot + 1 - candidates->word) : 0;
	json_t *fields = find_fields(completion, candidates->word, start), *field;
	if (candidates->word[length]) {
		char *key = xasprintf("%.*s", (int)(length - start), candidates->word + start);
		candidates->settled = length + 1;
		add_values(completion, key, json_object_get(fields, key));
		free(key);
	} else {
		candidates->settled = start;
		json_object_foreach(fields, name, field)
			if (!json_is_true(json_object_get(field, "read_only")))
				candidates_add_word(candidates, name,
				                    is_among(name, "to from") ? "." : "=");
	}
	candidates->settled = 0;
	json_decref(fields);
}

static void add_bare_words(struct completion *completion)
{
	struct candidates *candidates = &completion->candidates;
	const char *name = completion->name;
	size_t position = completion->bare.count;
	const char *key =
		json_string_value(json_array_get(method_part(completion, "positional"), position));
	if (is_among(name, "events subscribe"))
		candidates_add_keys(candidates, described(completion, "events", NULL));
	else if (is_among(name, "get") && position == 1)
		candidates_add_keys(candidates, find_properties(completion));
	else if (key)
		add_values(completion, key,
		           json_object_get(method_part(completion, "params"), key));
	if (is_among(name, "playlist"))
		candidates_add_stages(candidates);
	if (is_among(name, METHODS_WITH_FILES) && position == 0)
		candidates_add_files(candidates);
}

static bool is_empty(const struct candidates *candidates)
{
	return json_object_size(candidates->choices) == 0;
}

static void add_arguments(struct completion *completion)
{
	struct candidates *candidates = &completion->candidates;
	if (!strchr(candidates->word, '='))
		add_bare_words(completion);
	if (is_empty(candidates))
		add_assignments(completion);
	if (is_empty(candidates) && is_among(completion->name, METHODS_WITH_FILES))
		candidates_add_files(candidates);
}

static void add_feed_arguments(struct completion *completion)
{
	const struct frame_format *format;
	if (completion->bare.count == 0)
		candidates_add_objects(&completion->candidates);
	else if (completion->bare.count == 2)
		for (size_t i = 0; (format = frame_format_at(i)); i++)
			candidates_add_words(&completion->candidates, format->names);
	else if (completion->bare.count > 2)
		add_assignments(completion);
}

static void add_commands(struct completion *completion)
{
	candidates_add_words(&completion->candidates, OWN_WORDS);
	if (completion->description)
		candidates_add_keys(&completion->candidates,
		                    described(completion, "methods", NULL));
	else
		candidates_add_words(&completion->candidates, KNOWN_METHODS);
}

static const char *options_of(const char *name)
{
	if (is_among(name, "record"))
		return "--follow --help --json --output --quiet --rate --seconds --shrink --socket";
	if (is_among(name, "marquee"))
		return "--art --end --help --name --output --socket --start --system --year";
	if (is_among(name, "feed"))
		return "--help --rate --socket";
	if (is_among(name, "run"))
		return "--help --output --socket";
	return "--help --json --no-wait --socket --version";
}

static void add_all(struct completion *completion)
{
	struct candidates *candidates = &completion->candidates;
	if (completion->option) {
		if (is_among(completion->option, "--art --socket"))
			candidates_add_files(candidates);
		else if (is_among(completion->option, "--output"))
			candidates_add_outputs(candidates);
	} else if (candidates->word[0] == '-') {
		candidates_add_words(candidates, options_of(completion->name));
	} else if (!completion->name) {
		add_commands(completion);
	} else if (is_among(completion->name, "help")) {
		add_commands(completion);
		candidates_add_keys(candidates, described(completion, "types", NULL));
		candidates_add_keys(candidates, described(completion, "events", NULL));
	} else if (is_among(completion->name, "feed")) {
		add_feed_arguments(completion);
	} else {
		add_arguments(completion);
	}
}

void complete_line(const char *text, const char *breaks)
{
	signal(SIGALRM, _exit);
	alarm(LAST_RESORT_SECONDS);
	struct typed_line line;
	typed_line_init(&line, text, breaks);
	struct completion completion = { 0 };
	read_words(&completion, &line);
	const char *word = line.words.items[line.words.count - 1];

	if (is_among(completion.name, "run") && completion.bare.count > 0) {
		puts("default");
	} else if (is_among(completion.name, "run") && !completion.option && word[0] != '-') {
		puts("programs");
	} else {
		candidates_init(&completion.candidates, word, completion.socket_path);
		completion.description =
			json_incref(candidates_ask(&completion.candidates, "describe", NULL));
		add_all(&completion);
		candidates_print(&completion.candidates, &line);
		json_decref(completion.description);
		candidates_finish(&completion.candidates);
	}
	array_finish(&completion.bare);
	typed_line_finish(&line);
}
