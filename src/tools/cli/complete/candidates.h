#ifndef TOOLS_CLI_COMPLETE_CANDIDATES_H
#define TOOLS_CLI_COMPLETE_CANDIDATES_H

#include "tools/cli/complete/typed_line.h"
#include "tools/connection.h"

/* What the word at the cursor may become, and the daemon that is asked about it. */
struct candidates {
	const char *word;
	size_t settled;  /* bytes of it, such as "KEY=", that come before each choice */
	json_t *choices; /* a set of whole words */
	bool has_names;  /* which others chose, so the shell must quote them */
	struct connection connection;
	int64_t deadline;
};

/* Goes without the daemon if none listens, or if asking would start it. */
void candidates_init(struct candidates *candidates, const char *word, const char *socket_path);
void candidates_finish(struct candidates *candidates);

/* As connection_call. NULL if the daemon is absent, slow or refuses. */
json_t *candidates_ask(struct candidates *candidates, const char *method, json_t *params);

/* Each of these adds what fits the word so far. */
void candidates_add_word(struct candidates *candidates, const char *text, const char *suffix);
/* `words` has spaces between them. */
void candidates_add_words(struct candidates *candidates, const char *words);
void candidates_add_keys(struct candidates *candidates, json_t *object);
void candidates_add_files(struct candidates *candidates);
void candidates_add_stages(struct candidates *candidates);
void candidates_add_objects(struct candidates *candidates);
void candidates_add_outputs(struct candidates *candidates);

/*
 * Prints a line for each choice, after one that says what they are: "names" for bash to quote,
 * "quoted" ones, or "words" that need no quotes.
 */
void candidates_print(const struct candidates *candidates, const struct typed_line *line);

#endif
