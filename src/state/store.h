#ifndef STATE_STORE_H
#define STATE_STORE_H

#include <jansson.h>

#include "base/error.h"

#define STATE_VERSION 1

/*
 * The state's files. `state.json` and the copies that it names survive a power cut. Changes since
 * that was written are in a runtime folder, which is in RAM and survives only a crash. All calls
 * may block, and only one thread at a time may make them.
 */
struct store;

/*
 * Gives the latest `state`, or NULL if there is none; JSON's null if it cannot be parsed. Fails if
 * the folder must be left alone, but not if it is merely full or read-only.
 */
struct store *store_open(const char *folder, json_t **state, struct error *error);
void store_close(struct store *store);

/* These two never change. The second is NULL if there is no safe place. */
const char *store_copies_folder(const struct store *store);
const char *store_runtime_folder(const struct store *store);

/* Renames the state that was read to `state.json.SUFFIX`, and logs `why`. */
bool store_set_aside(struct store *store, const char *suffix, const char *why);

enum store_outcome {
	STORE_WRITTEN,
	STORE_SPARED, /* the disk has not been written to */
	STORE_FAILED,
};

/* To the runtime folder, and with `syncs` to the disk. Deletes the copies that nothing names. */
enum store_outcome store_write(struct store *store, const json_t *state, bool syncs,
                               struct error *error);

#endif
