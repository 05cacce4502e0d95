#include "tools/cli/batch.h"

#include <string.h>
#include <unistd.h>

#include "tools/cli/value.h"

/* Far past the 4 MiB of a request, since indentation is not sent. */
#define MAX_BATCH_TEXT (32 << 20)

static json_t *read_requests(struct error *error)
{
	char *text = xcalloc(MAX_BATCH_TEXT + 2, 1);
	size_t length = fread(text, 1, MAX_BATCH_TEXT + 1, stdin);
	json_t *requests = NULL;
	if (ferror(stdin))
		error_format(error, "cannot be read");
	else if (length > MAX_BATCH_TEXT)
		error_format(error, "longer than %d MiB; send it in parts", MAX_BATCH_TEXT >> 20);
	else if (strlen(text) != length)
		error_format(error, "holds zero bytes, as UTF-16 does; save it as UTF-8");
	else
		requests = value_from_json(text, error);
	free(text);
	return requests;
}

bool batch_fill(json_t *params, struct arguments *arguments, struct error *error)
{
	struct argument *given = arguments_find(arguments, "requests");
	if (given && strcmp(given->text, "-") != 0) {
		given->form = ARGUMENT_JSON;
		return true;
	}
	if (!given && isatty(STDIN_FILENO))
		return error_set(error,
		                 "batch needs a JSON list, as an argument or on standard input");
	if (given)
		arguments_remove(arguments, given);
	return json_object_set_new(params, "requests", read_requests(error)) == 0 ||
	       error_prefix(error, "standard input");
}
