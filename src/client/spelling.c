#include "client/spelling.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/respell.h"

/* As the daemon words it, whatever our locale. */
#define MISSING ": No such file or directory"

char *spelling_explain(const char *cause, const char *path)
{
	char *respelt = respell_path(AT_FDCWD, path);
	char *text = respelt && access(respelt, R_OK) == 0 ? respell_explain(cause, path, respelt)
	                                                   : xstrdup(cause);
	free(respelt);
	return text;
}

char *spelling_explain_refusal(const char *message)
{
	const char *end = strstr(message, MISSING), *start = message;
	if (!end || strcmp(end, MISSING) != 0)
		return xstrdup(message);
	for (const char *next; (next = strstr(start, ": ")) && next < end;)
		start = next + 2;
	char *path = xasprintf("%.*s", (int)(end - start), start);
	char *text = spelling_explain(message, path);
	free(path);
	return text;
}
