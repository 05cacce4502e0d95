#ifndef STATE_RECORD_H
#define STATE_RECORD_H

#include "server/transaction.h"
#include "state/copier.h"

/* What a request has made. A later one takes its place if it has the same `output` and `name`. */
enum part {
	PART_STAGE, /* by `load` */
	PART_SHOWN, /* by `show` or `playlist` */
	PART_POWER,
	PART_OVERLAY,
	PART_SCHEDULE,
};

enum replay_state {
	REPLAY_DONE, /* or there was no need */
	REPLAY_DUE,
	REPLAY_RUNNING,
	REPLAY_FAILED,
};

enum copy_state {
	COPY_DONE,
	COPY_DUE,
	COPY_FAILED,
};

/* A request whose effect still holds, with what it takes to make it again. */
struct record {
	struct list link;
	enum part part;
	const char *method;
	json_t *params, *copies; /* workers read these, so they are replaced and never changed */
	char *folder;            /* where its relative paths start */
	uid_t user;              /* see file_access_set_user */
	bool is_trusted, is_scheduled;
	bool is_for_idle; /* a binding made it when nobody was there, and nobody has come since */
	bool has_ended;   /* a playlist, which has left its last item showing */

	int64_t made_at;
	struct stage *stage;     /* that a `load` has made; the record goes with it */
	uint64_t place, listing; /* hashes of a playlist's, as they were last noted */

	/* The saver's. */
	enum copy_state copy_state;
	struct file_access *access; /* to copy through, or NULL */
	struct copier *copier;

	/* The restore's. */
	enum replay_state replay_state;
	struct restore *restore;
	struct transaction *replay;
	uint64_t serial;
	bool has_failed, lacks_file;
};

#define record_for_each(item, records) list_for_each(struct record, item, records, link)

/* Takes over `params`. Returns NULL for a method whose effects are not kept. */
struct record *record_create(const char *method, json_t *params, const char *folder);
void record_destroy(struct record *record);

/* The text of a parameter, or "" if it has none. */
const char *record_text(const struct record *record, const char *key);
/* Takes over `value`. */
void record_set_param(struct record *record, const char *key, json_t *value);
void record_set_stage(struct record *record, struct stage *stage);
bool record_replaces(const struct record *record, const struct record *other);
/* NULL for a record of no screen, or of one that the settings no longer have. */
struct shell *record_shell(const struct record *record, const struct server *server);

json_t *record_to_json(const struct record *record);
/* NULL if it is damaged. */
struct record *record_from_json(json_t *json);

#endif
