#include "scene/nodes/words.h"

#include <string.h>

#include "base/alloc.h"
#include "scene/core/variables.h"

/* A stage that has left the scene keeps its values. */
bool words_update(struct words *words, const struct object *owner, const char *typed, bool literal)
{
	typed = typed ? typed : "";
	const struct variables *variables = variables_of(owner);
	if (!words->typed || words->literal != literal || strcmp(words->typed, typed) != 0) {
		free(words->typed);
		words->typed = xstrdup(typed);
		words->literal = literal;
	} else if (literal || !variables || variables->version == words->variables_version) {
		return false;
	}
	words->variables_version = variables ? variables->version : 0;
	char *shown = literal ? xstrdup(typed) : variables_expand(variables, typed);
	bool differs = !words->shown || strcmp(words->shown, shown) != 0;
	free(words->shown);
	words->shown = shown;
	return differs;
}

void words_finish(struct words *words)
{
	free(words->typed);
	free(words->shown);
}

bool words_check(const char *typed, struct error *error)
{
	return !typed || strlen(typed) <= MAX_TEXT_LENGTH ||
	       error_set(error, "\"text\" has %zu bytes, and may have at most %d", strlen(typed),
	                 MAX_TEXT_LENGTH);
}
