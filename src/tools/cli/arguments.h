#ifndef TOOLS_CLI_ARGUMENTS_H
#define TOOLS_CLI_ARGUMENTS_H

#include <jansson.h>

#include "base/array.h"
#include "base/error.h"

struct argument {
	char *key;        /* may be dotted */
	const char *text; /* part of a word */
	enum {
		ARGUMENT_TYPED, /* key=text, or a bare word */
		ARGUMENT_JSON,  /* key:=text */
		ARGUMENT_ITEMS, /* one of the bare words that together fill a list */
	} form;
};

/* The words after a method's name, each matched with the parameter it is for. */
struct arguments {
	ARRAY(struct argument) list;
	ARRAY(const char *) slides; /* the bare words of playlist and push */
	/* The word that is for the command itself: screenshot's file, or get's property. */
	const char *own;
};

/*
 * `method` is the entry for `name` in the daemon's description, and `words` ends with NULL. Call
 * arguments_finish whether or not this succeeds.
 */
bool arguments_init(struct arguments *arguments, const char *name, const json_t *method,
                    char *const *words, struct error *error);
void arguments_finish(struct arguments *arguments);

struct argument *arguments_find(const struct arguments *arguments, const char *key);
void arguments_remove(struct arguments *arguments, struct argument *argument);

/* A new list of every name that the words could use as a key, or as part of a dotted one. */
json_t *key_parts_in(char *const *words);

/* Or a video's, since that goes wherever a picture does. */
bool has_picture_extension(const char *word);
bool is_stage_file_name(const char *word);
/* "file", "image" or "stage", by what the word looks like. */
const char *key_for_slide(const char *word);

#endif
