#include "tools/cli/slides.h"

#include <string.h>
#include <sys/stat.h>

#include "tools/cli/value.h"

static const char *key_for_item(const char *word)
{
	struct stat status;
	bool is_folder =
		stat(word, &status) == 0 ? S_ISDIR(status.st_mode) : *word && !*basename(word);
	return is_folder ? "folder" : key_for_slide(word);
}

void slides_fill(json_t *params, const struct arguments *arguments, const char *method)
{
	if (arguments->slides.count == 0)
		return;
	const char *first = arguments->slides.items[0];
	if (strcmp(method, "push") == 0 || strcmp(method, "overlay") == 0) {
		json_object_set_new(params, key_for_slide(first), value_from_bytes(first));
	} else if (arguments->slides.count == 1 && strcmp(key_for_item(first), "stage") != 0 &&
	           !has_picture_extension(first)) {
		json_object_set_new(params, "file", value_from_bytes(first));
	} else {
		json_t *items = json_array();
		json_object_set_new(params, "items", items);
		array_for_each(word, &arguments->slides)
			json_array_append_new(items, json_pack("{so}", key_for_item(*word),
			                                       value_from_bytes(*word)));
	}
}
