#include "tools/cli/complete/candidates.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "client/client.h"

#define PATIENCE NS_PER_SECOND
#define SHOW_UNIT "timeout 1 systemctl show -p Listen -p SubState scanstage.socket 2>/dev/null"
#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

/* A socket unit is "listening" until its service starts, and "running" from then on. */
static bool would_start_service(const char *socket_path)
{
	FILE *unit = popen(SHOW_UNIT, "re"); /* NOLINT(cert-env33-c): a constant */
	if (!unit)
		return false;
	char text[1024] = { 0 }, *address = xasprintf("Listen=%s (", socket_path);
	bool would = fread(text, 1, sizeof(text) - 1, unit) > 0 && strstr(text, address) &&
	             strstr(text, "SubState=listening");
	free(address);
	pclose(unit);
	return would;
}

void candidates_init(struct candidates *candidates, const char *word, const char *socket_path)
{
	*candidates = (struct candidates){ .word = word, .choices = json_object() };
	connection_init(&candidates->connection, socket_path);
	if (!would_start_service(client_socket_path(candidates->connection.client)))
		connection_open(&candidates->connection);
	candidates->deadline = monotonic_now() + PATIENCE;
}

void candidates_finish(struct candidates *candidates)
{
	connection_finish(&candidates->connection);
	json_decref(candidates->choices);
}

json_t *candidates_ask(struct candidates *candidates, const char *method, json_t *params)
{
	enum scanstage_status status = candidates->connection.status;
	if (status == SCANSTAGE_OK || status == SCANSTAGE_REFUSED)
		return connection_call(&candidates->connection, method, params,
		                       candidates->deadline);
	json_decref(params);
	return NULL;
}

static bool add(struct candidates *candidates, const char *start, const char *end)
{
	char *choice =
		xasprintf("%.*s%s%s", (int)candidates->settled, candidates->word, start, end);
	bool fits = strncmp(choice, candidates->word, strlen(candidates->word)) == 0;
	for (const char *c = choice; fits && *c; c++)
		fits = !iscntrl((unsigned char)*c);
	if (fits)
		json_object_set_new_nocheck(candidates->choices, choice, json_true());
	free(choice);
	return fits;
}

static bool add_name(struct candidates *candidates, const char *folder, const char *name)
{
	bool fits = name && add(candidates, folder, name);
	candidates->has_names |= fits;
	return fits;
}

void candidates_add_word(struct candidates *candidates, const char *text, const char *suffix)
{
	if (text && !text[strspn(text, WORD_CHARACTERS)])
		add(candidates, text, suffix);
}

void candidates_add_words(struct candidates *candidates, const char *words)
{
	char *copy = xstrdup(words);
	for (char *rest = copy; rest;)
		add(candidates, strsep(&rest, " "), "");
	free(copy);
}

void candidates_add_keys(struct candidates *candidates, json_t *object)
{
	const char *key;
	json_t *value;
	json_object_foreach(object, key, value)
		candidates_add_word(candidates, key, "");
}

/* What has been typed of a path, up to and with its last slash. */
static char *typed_folder(const struct candidates *candidates)
{
	const char *path = candidates->word + candidates->settled, *slash = strrchr(path, '/');
	return xasprintf("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

void candidates_add_files(struct candidates *candidates)
{
	char *folder = typed_folder(candidates);
	const char *home = strncmp(folder, "~/", 2) == 0 ? getenv("HOME") : NULL;
	char *path = xasprintf("%s%s.", home ? home : "", home ? folder + 1 : folder);
	bool wants_hidden = candidates->word[candidates->settled + strlen(folder)] == '.';
	DIR *listing = opendir(path);
	for (struct dirent *entry; listing && (entry = readdir(listing));)
		if (wants_hidden || entry->d_name[0] != '.')
			add_name(candidates, folder, entry->d_name);
	if (listing)
		closedir(listing);
	free(path);
	free(folder);
}

/* Adds the `key` of each item in the `list` of `result`. */
static void add_listed(struct candidates *candidates, json_t *result, const char *list,
                       const char *key, const char *folder)
{
	size_t i;
	json_t *item, *items = json_object_get(result, list);
	json_array_foreach(items, i, item)
		add_name(candidates, folder, json_string_value(json_object_get(item, key)));
}

void candidates_add_stages(struct candidates *candidates)
{
	add_listed(candidates, candidates_ask(candidates, "tree", NULL), "objects", "name", "");
}

void candidates_add_outputs(struct candidates *candidates)
{
	add_listed(candidates, candidates_ask(candidates, "outputs", NULL), "outputs", "output",
	           "");
}

static void add_children(struct candidates *candidates, const char *folder)
{
	json_t *params = json_pack("{ss%}", "path", folder, strlen(folder) - 1);
	add_listed(candidates, candidates_ask(candidates, "get", params), "children", "name",
	           folder);
}

void candidates_add_objects(struct candidates *candidates)
{
	char *folder = typed_folder(candidates);
	if (*folder)
		add_children(candidates, folder);
	else
		candidates_add_stages(candidates);
	free(folder);

	/* With its children beside it, the shell puts no space after an object that has some. */
	if (json_object_size(candidates->choices) == 1) {
		const char *only = json_object_iter_key(json_object_iter(candidates->choices));
		folder = xasprintf("%s/", only + candidates->settled);
		add_children(candidates, folder);
		free(folder);
	}
}

/* Bash leaves these bare in a name that is no file, since it takes them to be meant for it. */
static bool has_expansion(const struct candidates *candidates)
{
	const char *choice;
	json_t *value;
	json_object_foreach(candidates->choices, choice, value)
		if (strpbrk(choice, "$`"))
			return true;
	return false;
}

static void print_quoted(const char *text)
{
	for (const char *c = text; *c; c++) {
		bool is_home = c == text && strncmp(c, "~/", 2) == 0;
		if (isascii(*c) && !strchr(WORD_CHARACTERS "/", *c) && !is_home)
			putchar('\\');
		putchar(*c);
	}
	putchar('\n');
}

void candidates_print(const struct candidates *candidates, const struct typed_line *line)
{
	bool we_quote = !line->is_in_quotes && has_expansion(candidates);
	puts(we_quote ? "quoted" : candidates->has_names ? "names" : "words");
	const char *choice;
	json_t *value;
	json_object_foreach(candidates->choices, choice, value) {
		if (we_quote)
			print_quoted(choice + line->kept);
		else
			puts(choice + line->kept);
	}
}
