#ifndef COMMAND_RELOAD_H
#define COMMAND_RELOAD_H

#include "command/request.h"

/*
 * Loads a stage again whenever its file, or one that this names, is saved. Both functions are for
 * a request that has just read the file at `path`, and take the files that it has asked for since
 * its `files.asks` was `first_ask`.
 */

/* Lasts for as long as `stage`, or what a reload puts in its place, is in the scene. */
void reload_on_save(struct request *request, uint64_t first_ask, const char *path,
                    struct stage *stage);
/* For a file that could not be loaded. Once it can, it is shown if `stand_in` still is. */
void reload_until_sound(struct request *request, uint64_t first_ask, const char *path,
                        struct stage *stand_in);

/* Ends those whose stage has gone. The journal must be empty. */
void reloads_prune(struct server *server);
void reloads_finish(struct server *server);

#endif
