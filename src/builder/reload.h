#ifndef BUILDER_RELOAD_H
#define BUILDER_RELOAD_H

#include "builder/stage_file.h"

/*
 * As load_stage_file. It builds the stage again whenever its file is changed, and swaps in the
 * contents of any other file that is saved. That lasts as long as the stage, or what a reload puts
 * in its place, is in the scene.
 */
bool load_and_watch(struct transaction *transaction, const char *path, const char *name,
                    struct stage **stage);
/* Tells the log and the clients how a reload went. `failure` and `stage` may be NULL. */
void reload_report(struct server *server, const char *path, const struct stage *stage,
                   const struct error *failure);
/* The rights with which the stage's file is read again, or NULL if it is not watched. */
struct file_access *reload_access(const struct server *server, const struct stage *stage);

/* Ends those whose stage has gone. The journal must be empty. */
void reloads_prune(struct server *server);
void reloads_finish(struct server *server);

#endif
