#include "server/binding.h"

#include "base/alloc.h"

static void binding_destroy(struct resource *resource)
{
	struct binding *binding = binding_from_resource(resource);
	json_decref(binding->json);
	json_decref(binding->by_trigger);
	file_access_unref(binding->access);
	array_for_each(sound, &binding->sounds)
		resource_unref(*sound);
	array_finish(&binding->sounds);
	free(binding->folder);
	free(binding);
}

struct binding *binding_create(json_t *json)
{
	struct binding *binding = xcalloc(1, sizeof(*binding));
	binding->resource = (struct resource){ .references = 1, .destroy = binding_destroy };
	binding->json = json_incref(json);
	return binding;
}
