#ifndef BUILDER_SPRITES_H
#define BUILDER_SPRITES_H

#include "server/transaction.h"

/* As build_read_file, for the `image` among the `settings` that `object` is being given. */
bool sprites_read_image(struct transaction *transaction, const struct object *object,
                        const json_t *settings, struct file_value *file);
/* Gives `file` a struct sheet_art, unless the atlas or one of its parts is still loading. */
bool sprites_read_atlas(struct transaction *transaction, struct file_value *file);
/* If `object` is a sprite, has the ends of its animations published. */
void sprites_listen(struct transaction *transaction, struct object *object);

#endif
