#ifndef FUZZ_H
#define FUZZ_H

#include <jansson.h>
#include <stdbool.h>

#include "asset/decoder.h"

#define FUZZ_FOLDER SOURCE_FOLDER "/tests/fuzz"

struct target {
	const char *name;
	/* Returns whether the input was taken without a refusal. Aborts on any fault. */
	bool (*run)(const uint8_t *bytes, size_t size);
};

extern const struct target targets[]; /* ends with zeroes */

void targets_init(void);
/* Runs one input, and aborts if that leaves a descriptor open. */
bool target_run(const struct target *target, const uint8_t *bytes, size_t size);

bool fuzz_text(const uint8_t *bytes, size_t size);
bool fuzz_lease(const uint8_t *bytes, size_t size);
bool fuzz_media(const uint8_t *bytes, size_t size);
bool fuzz_decoded(const uint8_t *bytes, size_t size);
/* Ends the last decoder of a video. */
void media_hang_up(void);

/* If it is set, a daemon starts from this saved state. */
extern json_t *fuzzed_state;

/* Unlike assert, it is never compiled out. */
#define REQUIRE(condition) \
	((condition) ? (void)0 : fail_requirement(#condition, __FILE__, __LINE__))
_Noreturn void fail_requirement(const char *condition, const char *file, int line);

/*
 * All that the code under test can open. Only a path's last part counts: "input" is a file in
 * memory, and any other is looked for in fixtures/. The folder "names/" lists what "input" names.
 */

void files_init(void);
/* Fills "input". The descriptor is borrowed. */
int files_set_input(const uint8_t *bytes, size_t size);
/* A sealed memfd with its bytes, which can also serve as a buffer. The caller closes it. */
int files_copy_fixture(const char *name);
/* Whether "input" decodes, which is far quicker to ask than a daemon. */
bool files_input_decodes(const struct asset_decoder *decoder, enum asset_kind kind);

/* The kernel picks the socket's name, which is in no file system. Neither end blocks. */
int listen_unnamed(int type);
int connect_to(int listener, int type);

/*
 * Starts a daemon in this process, sends it `bytes` over its socket, lets time pass and stops it.
 * Returns whether it refused nothing.
 */
bool daemon_serve(const void *bytes, size_t size, bool with_second_output);

#endif
