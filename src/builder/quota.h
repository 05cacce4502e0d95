/* What one transaction may cost. Each of these sets its error if it returns false. */
#ifndef BUILDER_QUOTA_H
#define BUILDER_QUOTA_H

#include <jansson.h>

#include "base/memory.h"
#include "server/transaction.h"

/* Counts work that it is about to do, in changes to one property. */
bool quota_spend(struct transaction *transaction, size_t changes);
/* The same for going through the long lists that the object may have. */
bool quota_spend_on(struct transaction *transaction, const struct object *object);
/* Whether it may leave about `bytes` more behind. */
bool quota_has_memory(struct transaction *transaction, size_t bytes);
/* Charges what a burst, a binding, a list or a long text costs beyond one change. */
bool quota_spend_on_value(struct transaction *transaction, const struct property *property,
                          const json_t *json);

#endif
