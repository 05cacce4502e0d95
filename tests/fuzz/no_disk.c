/* Stands in for state/store.c. The saved state is the input, and what is written goes nowhere. */
#include "base/log.h"
#include "fuzz.h"
#include "state/record.h"
#include "state/store.h"

struct store *store_open(const char *folder, json_t **state, struct error *error)
{
	static char store;
	*state = json_incref(fuzzed_state);
	return (struct store *)&store;
}

void store_close(struct store *store)
{
}

const char *store_copies_folder(const struct store *store)
{
	return "/dev/null/copies";
}

const char *store_runtime_folder(const struct store *store)
{
	return NULL;
}

bool store_set_aside(struct store *store, const char *suffix, const char *why)
{
	log_error("the saved state %s", why);
	return true;
}

/* The next start must be able to read it. */
enum store_outcome store_write(struct store *store, const json_t *state, bool syncs,
                               struct error *error)
{
	REQUIRE(state);
	size_t index;
	json_t *request;
	json_array_foreach(json_object_get(state, "requests"), index, request) {
		struct record *record = record_from_json(request);
		REQUIRE(record);
		record_destroy(record);
	}
	return STORE_WRITTEN;
}
