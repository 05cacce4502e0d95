#include "tools/cli/complete/complete.h"

#include <string.h>
#include <unistd.h>

#include "base/socket_path.h"
#include "tools/cli/complete/offer.h"
#include "tools/cli/complete/typed_line.h"
#include "tools/cli/value.h"

/* For what has no deadline of its own: a full backlog, or a folder on a dead server. */
#define LAST_RESORT_SECONDS 3

#define OWN_WORDS "events help record run"
/* For when there is no daemon to ask. A test compares it with `describe`. */
#define KNOWN_METHODS \
	"acquire add animate batch debug describe devices fade get get_many identify inject " \
	"load objects outputs playlist pop power preload project push release remove " \
	"screenshot set set_many set_tile shake show stats step subscribe tile transition " \
	"tree unproject vars"
#define METHODS_WITH_FILES "load playlist preload push record screenshot show"
#define OPTIONS_WITH_VALUES "--output --rate --seconds --shrink --socket"

struct completion {
	struct offer offer;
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
	json_t *object = NULL;
	if (is_among(completion->name, "set_many")) {
		type = "sprite";
	} else if (!is_among(completion->name, "add") && completion->bare.count > 0) {
		object = offer_ask(&completion->offer, "get",
		                   json_pack("{ss}", "path", completion->bare.items[0]));
		type = field_type(object);
	}
	json_t *properties = json_object_get(described(completion, "types", type), "properties");
	json_decref(object);
	return properties;
}

/* A new object, of the fields that may follow the first `length` bytes of a dotted key. */
static json_t *find_fields(struct completion *completion, const char *key, size_t length)
{
	json_t *fields = json_object();
	if (json_is_true(method_part(completion, "properties")))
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

static void offer_values(struct completion *completion, const char *key, const json_t *field)
{
	struct offer *offer = &completion->offer;
	const char *type = field_type(field), *comma = strrchr(offer->word + offer->settled, ',');
	/* A name in place of an object is its type. */
	const json_t *kind = json_object_get(json_object_get(field, "fields"), "type");
	json_t *choice, *choices = json_object_get(kind ? kind : field, "choices");
	if (choices && comma)
		offer->settled = (size_t)(comma + 1 - offer->word);
	size_t i;
	json_array_foreach(choices, i, choice)
		offer_word(offer, json_string_value(choice), "");

	if (is_among(type, "boolean"))
		offer_words(offer, "true false");
	else if (is_among(type, "file palette") || !completion->description)
		offer_files(offer);
	else if (is_among(key, "path parent camera follow look_at"))
		offer_objects(offer);
	else if (is_among(key, "stage"))
		offer_stages(offer);
	else if (is_among(key, "output"))
		offer_outputs(offer);
	else if (is_among(key, "type") && is_among(completion->name, "add"))
		offer_keys(offer, described(completion, "types", NULL));
}

static void offer_assignments(struct completion *completion)
{
	struct offer *offer = &completion->offer;
	size_t length = strcspn(offer->word, "=");
	const char *dot = memrchr(offer->word, '.', length), *name;
	size_t start = dot ? (size_t)(dot + 1 - offer->word) : 0;
	json_t *fields = find_fields(completion, offer->word, start), *field;
	if (offer->word[length]) {
		char *key = xasprintf("%.*s", (int)(length - start), offer->word + start);
		offer->settled = length + 1;
		offer_values(completion, key, json_object_get(fields, key));
		free(key);
	} else {
		offer->settled = start;
		json_object_foreach(fields, name, field)
			if (!json_is_true(json_object_get(field, "read_only")))
				offer_word(offer, name, is_among(name, "to from") ? "." : "=");
	}
	offer->settled = 0;
	json_decref(fields);
}

static void offer_bare_words(struct completion *completion)
{
	struct offer *offer = &completion->offer;
	const char *name = completion->name;
	size_t position = completion->bare.count;
	const char *key =
		json_string_value(json_array_get(method_part(completion, "positional"), position));
	if (is_among(name, "events subscribe"))
		offer_keys(offer, described(completion, "events", NULL));
	else if (is_among(name, "get") && position == 1)
		offer_keys(offer, find_properties(completion));
	else if (key)
		offer_values(completion, key,
		             json_object_get(method_part(completion, "params"), key));
	if (is_among(name, "playlist"))
		offer_stages(offer);
	if (is_among(name, METHODS_WITH_FILES) && position == 0)
		offer_files(offer);
}

static bool is_empty(const struct offer *offer)
{
	return json_object_size(offer->choices) == 0;
}

static void offer_arguments(struct completion *completion)
{
	struct offer *offer = &completion->offer;
	if (!strchr(offer->word, '='))
		offer_bare_words(completion);
	if (is_empty(offer))
		offer_assignments(completion);
	if (is_empty(offer) && is_among(completion->name, METHODS_WITH_FILES))
		offer_files(offer);
}

static void offer_commands(struct completion *completion)
{
	offer_words(&completion->offer, OWN_WORDS);
	if (completion->description)
		offer_keys(&completion->offer, described(completion, "methods", NULL));
	else
		offer_words(&completion->offer, KNOWN_METHODS);
}

static const char *options_of(const char *name)
{
	if (is_among(name, "record"))
		return "--follow --help --json --output --quiet --rate --seconds --shrink --socket";
	if (is_among(name, "run"))
		return "--help --output --socket";
	return "--help --json --no-wait --socket --version";
}

static void offer_all(struct completion *completion)
{
	struct offer *offer = &completion->offer;
	if (completion->option) {
		if (is_among(completion->option, "--socket"))
			offer_files(offer);
		else if (is_among(completion->option, "--output"))
			offer_outputs(offer);
	} else if (offer->word[0] == '-') {
		offer_words(offer, options_of(completion->name));
	} else if (!completion->name) {
		offer_commands(completion);
	} else if (is_among(completion->name, "help")) {
		offer_commands(completion);
		offer_keys(offer, described(completion, "types", NULL));
		offer_keys(offer, described(completion, "events", NULL));
	} else {
		offer_arguments(completion);
	}
}

void complete_line(const char *text, const char *breaks)
{
	signal(SIGALRM, _exit);
	alarm(LAST_RESORT_SECONDS);
	struct typed_line line;
	typed_line_init(&line, text, breaks);
	char *usual_socket = default_socket_path();
	struct completion completion = { .socket_path = usual_socket };
	read_words(&completion, &line);
	const char *word = line.words.items[line.words.count - 1];

	if (is_among(completion.name, "run") && completion.bare.count > 0) {
		puts("default");
	} else if (is_among(completion.name, "run") && !completion.option && word[0] != '-') {
		puts("programs");
	} else {
		offer_init(&completion.offer, word, completion.socket_path);
		completion.description = offer_ask(&completion.offer, "describe", NULL);
		offer_all(&completion);
		offer_print(&completion.offer, &line);
		json_decref(completion.description);
		offer_finish(&completion.offer);
	}
	array_finish(&completion.bare);
	free(usual_socket);
	typed_line_finish(&line);
}
