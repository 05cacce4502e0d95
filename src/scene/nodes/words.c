#include "scene/nodes/words.h"

#include <string.h>

#include "base/alloc.h"
#include "scene/core/variables.h"
#include "text/markup.h"

static char *copy(const void *variables, const char *text)
{
	return xstrdup(text);
}

static char *expand(const void *variables, const char *text)
{
	return variables_expand(variables, text);
}

/* A stage that has left the scene keeps its values. */
bool words_update(struct words *words, const struct object *owner, const char *typed, bool literal,
                  bool markup)
{
	typed = typed ? typed : "";
	const struct variables *variables = variables_of(owner);
	if (!words->typed || words->literal != literal || words->markup != markup ||
	    strcmp(words->typed, typed) != 0) {
		free(words->typed);
		words->typed = xstrdup(typed);
		words->literal = literal;
		words->markup = markup;
	} else if (literal || !variables || variables->version == words->variables_version) {
		return false;
	}
	words->variables_version = variables ? variables->version : 0;
	markup_expand_func *show = literal ? copy : expand;
	char *shown = markup ? markup_expand(typed, show, variables) : show(variables, typed);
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
