#ifndef BUILDER_UNIFORMS_H
#define BUILDER_UNIFORMS_H

#include <jansson.h>

#include "scene/effects/own_effect.h"

/* The values of a client's uniforms, as a JSON object by name. */

/* Adds the shader's "uniforms" and "textures" to `json`. */
void uniforms_report(const struct object *effect, json_t *json);

/* Also takes a list that holds booleans or lists. */
bool uniform_from_json(const struct property *parameter, json_t *json, union value *value,
                       struct error *error);

/* Whether `json` is a colour where there was a list, or the reverse, which takes a new type. */
bool uniform_changes_form(const struct property *parameter, const json_t *json);

/* The values of `effect` that still mean something to the new text `glsl`. */
json_t *uniforms_to_keep(const struct object *effect, struct glsl *glsl);

/* Declares those that the code does not, and marks the colours. */
bool uniforms_declare(struct glsl *glsl, json_t *values, struct error *error);

#endif
