#ifndef METHODS_TABLE_H
#define METHODS_TABLE_H

#include "server/method.h"

/* Every method, in the order that `describe` lists them. Ends with NULL. */
extern const struct method *const methods[];

#endif
