#ifndef OUTPUT_SPARE_H
#define OUTPUT_SPARE_H

#include "output/backend.h"

/*
 * A connector that no screen has, to be leased. It is taken and shows black from the first lease
 * on, and gets back what it showed before at the end.
 */
struct spare {
	struct output_slot slot;
	char name[32];         /* a connector's, or "auto" */
	struct output *output; /* may be NULL */
};

/* Whether some card has a connector of that name. */
bool spare_exists(const char *name);
/* Finds a connector with a monitor that comes before the output's own on its card. */
bool spare_find_before(const struct output_slot *slot, const struct output *output,
                       char name[static 32]);

struct spare *spare_create(struct output_backend *backend, const char *name);
/* Takes NULL. */
void spare_destroy(struct spare *spare);

void spare_set_loan(struct spare *spare, enum output_loan loan);
/* As output_lease. */
int spare_lease(struct spare *spare, dev_t card, struct error *error);

#endif
