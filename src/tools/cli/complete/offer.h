#ifndef TOOLS_CLI_COMPLETE_OFFER_H
#define TOOLS_CLI_COMPLETE_OFFER_H

#include "tools/cli/complete/typed_line.h"
#include "tools/cli/line.h"

/* What the word at the cursor may become, and the daemon that is asked about it. */
struct offer {
	const char *word;
	size_t settled;  /* bytes of it, such as "KEY=", that come before each choice */
	json_t *choices; /* a set of whole words */
	bool has_names;  /* which others chose, so the shell must quote them */
	struct line line;
	bool is_online;
	int64_t deadline;
};

/* Goes without the daemon if none listens, or if asking would start it. */
void offer_init(struct offer *offer, const char *word, const char *socket_path);
void offer_finish(struct offer *offer);

/* Takes `params`. NULL if the daemon is absent, slow or refuses. */
json_t *offer_ask(struct offer *offer, const char *method, json_t *params);

/* Each of these adds what fits the word so far. */
void offer_word(struct offer *offer, const char *text, const char *suffix);
/* `words` has spaces between them. */
void offer_words(struct offer *offer, const char *words);
void offer_keys(struct offer *offer, json_t *object);
void offer_files(struct offer *offer);
void offer_stages(struct offer *offer);
void offer_objects(struct offer *offer);
void offer_outputs(struct offer *offer);

/*
 * Prints a line for each choice, after one that says what they are: "names" for bash to quote,
 * "quoted" ones, or "words" that need no quotes.
 */
void offer_print(const struct offer *offer, const struct typed_line *line);

#endif
