#ifndef COMMAND_SPRITES_H
#define COMMAND_SPRITES_H

#include "command/request.h"

/* Gives `file` a struct sheet_art, unless the atlas or its picture is still loading. */
bool sprites_read_atlas(struct request *request, struct file_value *file);
/* If `object` is a sprite, has the ends of its animations published. */
void sprites_listen(struct request *request, struct object *object);

#endif
