#include "command/allowance.h"

#include <string.h>

#include "command/display.h"

#define MAX_CHANGES 1500000
/* Up to here the journal is small, so a daemon that is out of memory still moves its sprites. */
#define FREE_CHANGES 65536
#define CHANGE_BYTES 200
#define BIRTHS_IN_CHANGE 8
#define ITEMS_IN_CHANGE 16
#define SHORT_TEXT 256
#define LIST_BYTES 16384

bool request_may_keep(struct request *request, size_t bytes)
{
	return memory_guard_allows(asset_loader_memory(request->server->loader), bytes,
	                           &request->error);
}

bool request_may_change(struct request *request, size_t changes)
{
	size_t total = request->server->scene->work += changes;
	if (total > MAX_CHANGES)
		return error_set(&request->error, "a request may make at most %d changes; split it",
		                 MAX_CHANGES);
	return total <= FREE_CHANGES || request_may_keep(request, changes * CHANGE_BYTES);
}

bool request_may_examine(struct request *request, const struct object *object)
{
	size_t changes = object->type->weigh ? object->type->weigh(object) / ITEMS_IN_CHANGE : 0;
	return changes == 0 || request_may_change(request, changes);
}

bool request_may_set(struct request *request, const struct property *property, const json_t *json)
{
	switch (property->type) {
	case PROPERTY_INTEGER:
		return strcmp(property->name, "burst") != 0 ||
		       request_may_change(request,
		                          (size_t)json_number_value(json) / BIRTHS_IN_CHANGE);
	case PROPERTY_BINDING:
		return json_is_null(json) || request_may_keep(request, MEMORY_UNKNOWN);
	case PROPERTY_RECORDS:
	case PROPERTY_LIST:
		return json_array_size(json) == 0 || request_may_keep(request, LIST_BYTES);
	default:
		return json_string_length(json) <= SHORT_TEXT ||
		       request_may_keep(request, json_string_length(json));
	}
}

bool request_may_draw(struct request *request, const char *path, struct image *image)
{
	if (!image || image->has_fitted)
		return true;
	image->has_fitted =
		screen_check_image(request_display(request)->screen, image, &request->error);
	return image->has_fitted || error_prefix(&request->error, "%s", path);
}

bool request_may_resize(struct request *request, const struct stage *stage)
{
	display_for_each(display, request->server) {
		const struct stage *shown = screen_stage(display->screen);
		shown = shown ? stage_bottom(shown) : NULL;
		if (shown && strcmp(shown->object.name, stage->object.name) == 0 &&
		    !screen_check_canvas(display->screen, stage, &request->error))
			return false;
	}
	return true;
}
