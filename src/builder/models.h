#ifndef BUILDER_MODELS_H
#define BUILDER_MODELS_H

#include "server/transaction.h"

/* Gives `file` its model, which is read again with the files that it turns out to name. */
bool models_read(struct transaction *transaction, struct file_value *file);

#endif
