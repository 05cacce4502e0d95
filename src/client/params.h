#ifndef CLIENT_PARAMS_H
#define CLIENT_PARAMS_H

#include <jansson.h>

#include "client/template.h"

/* The parameters that a client is writing. Zeroed, there are none. */
struct params {
	struct json_text text;
	char *text_mistake;
	json_t *batch;
	char *batch_mistake;
	char *taken_batch;
};

struct scanstage;
struct params *client_params(struct scanstage *client);

void params_finish(struct params *params);

/* Reads the `params` of a request, which may be NULL, or a mistake that scanstage_format met. */
json_t *params_parse(const char *text, struct error *error);

#endif
