#include "tools/cli/complete/offer.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"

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

void offer_init(struct offer *offer, const char *word, const char *socket_path)
{
	*offer = (struct offer){ .word = word, .choices = json_object() };
	wire_init(&offer->line.wire);
	offer->is_online =
		!would_start_service(socket_path) && line_open(&offer->line, socket_path);
	offer->deadline = monotonic_now() + PATIENCE;
}

void offer_finish(struct offer *offer)
{
	line_close(&offer->line);
	json_decref(offer->choices);
}

json_t *offer_ask(struct offer *offer, const char *method, json_t *params)
{
	if (!offer->is_online) {
		json_decref(params);
		return NULL;
	}
	json_t *result = line_call(&offer->line, method, params, offer->deadline);
	offer->is_online = result || offer->line.status == EXIT_REFUSED;
	return result;
}

static bool add(struct offer *offer, const char *start, const char *end)
{
	char *choice = xasprintf("%.*s%s%s", (int)offer->settled, offer->word, start, end);
	bool fits = strncmp(choice, offer->word, strlen(offer->word)) == 0;
	for (const char *c = choice; fits && *c; c++)
		fits = !iscntrl((unsigned char)*c);
	if (fits)
		json_object_set_new_nocheck(offer->choices, choice, json_true());
	free(choice);
	return fits;
}

static bool add_name(struct offer *offer, const char *folder, const char *name)
{
	bool fits = name && add(offer, folder, name);
	offer->has_names |= fits;
	return fits;
}

void offer_word(struct offer *offer, const char *text, const char *suffix)
{
	if (text && !text[strspn(text, WORD_CHARACTERS)])
		add(offer, text, suffix);
}

void offer_words(struct offer *offer, const char *words)
{
	char *copy = xstrdup(words);
	for (char *rest = copy; rest;)
		add(offer, strsep(&rest, " "), "");
	free(copy);
}

void offer_keys(struct offer *offer, json_t *object)
{
	const char *key;
	json_t *value;
	json_object_foreach(object, key, value)
		offer_word(offer, key, "");
}

/* What has been typed of a path, up to and with its last slash. */
static char *typed_folder(const struct offer *offer)
{
	const char *path = offer->word + offer->settled, *slash = strrchr(path, '/');
	return xasprintf("%.*s", slash ? (int)(slash + 1 - path) : 0, path);
}

void offer_files(struct offer *offer)
{
	char *folder = typed_folder(offer);
	const char *home = strncmp(folder, "~/", 2) == 0 ? getenv("HOME") : NULL;
	char *path = xasprintf("%s%s.", home ? home : "", home ? folder + 1 : folder);
	bool wants_hidden = offer->word[offer->settled + strlen(folder)] == '.';
	DIR *listing = opendir(path);
	for (struct dirent *entry; listing && (entry = readdir(listing));)
		if (wants_hidden || entry->d_name[0] != '.')
			add_name(offer, folder, entry->d_name);
	if (listing)
		closedir(listing);
	free(path);
	free(folder);
}

/* Takes `result`, and offers the `key` of each item in its `list`. */
static void offer_listed(struct offer *offer, json_t *result, const char *list, const char *key,
                         const char *folder)
{
	size_t i;
	json_t *item, *items = json_object_get(result, list);
	json_array_foreach(items, i, item)
		add_name(offer, folder, json_string_value(json_object_get(item, key)));
	json_decref(result);
}

void offer_stages(struct offer *offer)
{
	offer_listed(offer, offer_ask(offer, "tree", NULL), "objects", "name", "");
}

void offer_outputs(struct offer *offer)
{
	offer_listed(offer, offer_ask(offer, "outputs", NULL), "outputs", "output", "");
}

static void offer_children(struct offer *offer, const char *folder)
{
	json_t *params = json_pack("{ss%}", "path", folder, strlen(folder) - 1);
	offer_listed(offer, offer_ask(offer, "get", params), "children", "name", folder);
}

void offer_objects(struct offer *offer)
{
	char *folder = typed_folder(offer);
	if (*folder)
		offer_children(offer, folder);
	else
		offer_stages(offer);
	free(folder);

	/* With its children beside it, the shell puts no space after an object that has some. */
	if (json_object_size(offer->choices) == 1) {
		const char *only = json_object_iter_key(json_object_iter(offer->choices));
		folder = xasprintf("%s/", only + offer->settled);
		offer_children(offer, folder);
		free(folder);
	}
}

/* Bash leaves these bare in a name that is no file, since it takes them to be meant for it. */
static bool has_expansion(const struct offer *offer)
{
	const char *choice;
	json_t *value;
	json_object_foreach(offer->choices, choice, value)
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

void offer_print(const struct offer *offer, const struct typed_line *line)
{
	bool we_quote = !line->is_in_quotes && has_expansion(offer);
	puts(we_quote ? "quoted" : offer->has_names ? "names" : "words");
	const char *choice;
	json_t *value;
	json_object_foreach(offer->choices, choice, value) {
		if (we_quote)
			print_quoted(choice + line->kept);
		else
			puts(choice + line->kept);
	}
}
