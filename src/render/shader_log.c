#include "render/shader_log.h"

#include <stdlib.h>
#include <string.h>

/* Mesa writes "0:LINE(COLUMN): error: ", and NVIDIA "0(LINE) : error C1008: ". 0 if neither. */
static long line_of(const char *entry)
{
	size_t digits = strspn(entry, "0123456789");
	bool has_place = digits > 0 && (entry[digits] == ':' || entry[digits] == '(');
	return has_place ? strtol(entry + digits + 1, NULL, 10) : 0;
}

/* What follows the entry's severity, or NULL if that is not an error. */
static const char *fault_in(const char *entry)
{
	const char *severity = strstr(entry, "error"), *warning = strstr(entry, "warning");
	if (!severity || (warning && warning < severity))
		return NULL;
	const char *colon = strchr(severity, ':');
	return colon ? colon + 1 + strspn(colon + 1, " ") : severity;
}

/* Only the first error is kept, as the others mostly follow from it. */
void shader_log_tidy(struct error *error)
{
	struct error log = *error;
	const char *entry, *fault = NULL;
	char *rest = log.message;
	while (!fault && (entry = strsep(&rest, "\n")))
		fault = fault_in(entry);

	long line = fault ? line_of(entry) : 0;
	if (!fault)
		error_format(error, "the driver refuses the shader: %s", log.message);
	else if (strstr(fault, "unresolved reference to function `effect'"))
		error_format(error, "the code must define the function vec4 effect(vec2 uv)");
	else if (line >= DECLARATIONS_LINE)
		error_format(error, "GLSL keeps a name in \"uniforms\" for itself: %s", fault);
	else if (line > 0)
		error_format(error, "line %ld: %s", line, fault);
	else
		error_format(error, "the shader does not link: %s", fault);
}
