#ifndef TOOLS_CLI_BACKGROUND_H
#define TOOLS_CLI_BACKGROUND_H

#include "base/error.h"
#include "scanstage/client.h"

/*
 * Opens the files that `words` name, takes a place in the queue, and ends the process with status
 * 0. It returns only in a child that has left the terminal, once that child's turn has come and it
 * is connected; or at once, with false. The child ends by itself if it takes too long, or if it is
 * a `show` and a later one for its output comes while it waits. A `show` waits for
 * `settle_ms` at least.
 */
bool background_connect(struct scanstage *client, char *const *words, int settle_ms,
                        struct error *error);

#endif
