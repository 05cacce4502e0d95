#ifndef COMMAND_METHOD_H
#define COMMAND_METHOD_H

#include <jansson.h>

#include "scene/core/property.h"

struct display;
struct request;
struct server;

struct method {
	const char *name, *help;
	const char *result; /* what the answer holds, in words; NULL if it is always empty */
	const struct property *params[4]; /* tables over one struct; ends with NULL */
	size_t params_size;
	const char *positional[3];         /* what bare words stand for on a command line */
	bool takes_properties;             /* other keys are an object's properties */
	const struct property *other_keys; /* or they are free names, each like this */
	bool batchable;                    /* does nothing but change objects */
	/*
	 * Puts what it has to say in the request's `result`, or in its `error` and returns false.
	 */
	bool (*run)(struct request *request, const void *params, json_t *json);
};

/*
 * The table of a method that acts on a screen. It has no member in the method's struct:
 * method_call reads it, and request_display gives the result.
 */
extern const struct property output_params[];

extern const struct method outputs_method, power_method, release_method, acquire_method;
extern const struct method preload_method;
extern const struct method playlist_method, push_method, pop_method;
extern const struct method shake_method, fade_method, project_method, unproject_method;
extern const struct method inject_method, devices_method;
extern const struct method debug_method, tree_method;
extern const struct method get_many_method, identify_method;
extern const struct method animate_method, set_many_method, vars_method;
extern const struct method objects_method, tile_method, set_tile_method;
extern const struct method add_method, set_method, get_method, remove_method, batch_method,
	load_method, show_method, transition_method, step_method, screenshot_method, stats_method,
	subscribe_method, describe_method;

/* Ends with NULL. */
extern const struct method *const methods[];

const struct method *method_find(const char *name, struct error *error);
/* The display that "output" names in a method's parameters, or else the main one. */
struct display *method_find_display(const struct server *server, json_t *json, struct error *error);
/* Checks the parameters, which may be NULL, against the method's tables, and runs it. */
bool method_call(const struct method *method, struct request *request, json_t *json);

/* Checks the keys around a call: `method`, `params` and, on a line of its own, JSON-RPC's. */
bool call_check_envelope(json_t *call, bool is_line, struct error *error);

#endif
