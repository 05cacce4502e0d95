#ifndef SHELL_GROUP_H
#define SHELL_GROUP_H

#include "shell/shell.h"

/* Gives each of the server's screens a shell, and keeps them up with the scene and the screens. */
struct shell_group *shell_group_create(struct server *server);
/* Once no transaction is left. Takes NULL. */
void shell_group_destroy(struct shell_group *group);

/* An entry of the list that `outputs` gives. */
json_t *shell_to_json(const struct shell *shell);

#endif
