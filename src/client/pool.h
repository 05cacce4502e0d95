#ifndef CLIENT_POOL_H
#define CLIENT_POOL_H

#include <jansson.h>

#include "base/error.h"
#include "base/list.h"
#include "scanstage/client.h"

/* The buffers that the library has shared on one connection. Any surface may use any of them. */
struct pool {
	struct list buffers;          /* the one that was used last comes first */
	struct pool_buffer *borrowed; /* by the program; or NULL */
	int last_number;
};

void pool_init(struct pool *pool);
/* Leaves it as pool_init does. */
void pool_clear(struct pool *pool);
/* Returns whether the event is for the pool, and not for the program. */
bool pool_take_event(void *pool, const json_t *event);

/* The client's. */
struct pool *client_pool(struct scanstage *client);
struct error *client_error(struct scanstage *client);

#endif
