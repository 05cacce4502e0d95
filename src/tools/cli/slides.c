#include "tools/cli/slides.h"

#include <string.h>

static bool set_word(json_t *object, const char *key, const char *word, struct error *error)
{
	return json_object_set_new(object, key, json_string(word)) == 0 ||
	       error_set(error, "\"%s\" is not UTF-8 text", word);
}

bool slides_fill(json_t *params, const struct arguments *arguments, const char *method,
                 struct error *error)
{
	if (arguments->slides.count == 0)
		return true;
	const char *first = arguments->slides.items[0];
	if (strcmp(method, "push") == 0)
		return set_word(params, key_for_slide(first), first, error);
	if (arguments->slides.count == 1 && strcmp(key_for_slide(first), "stage") != 0 &&
	    !has_picture_extension(first))
		return set_word(params, "file", first, error);

	json_t *items = json_array();
	json_object_set_new(params, "items", items);
	array_for_each(word, &arguments->slides) {
		json_t *item = json_object();
		json_array_append_new(items, item);
		if (!set_word(item, key_for_slide(*word), *word, error))
			return false;
	}
	return true;
}
