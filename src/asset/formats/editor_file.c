#include "asset/formats/editor_file.h"

#include <string.h>
#include <unistd.h>

/* The file's size, then a mark. */
static bool is_aseprite(const char *start)
{
	return (unsigned char)start[3] < '\t' && memcmp(start + 4, "\xe0\xa5", 2) == 0;
}

/* Old projects have no header, and a level in a file of its own has no definitions. */
static bool is_ldtk(const char *start)
{
	return (strstr(start, "\"__header__\"") && strstr(start, "\"LDtk")) ||
	       (strstr(start, "\"jsonVersion\"") &&
	        (strstr(start, "\"defs\"") || strstr(start, "\"levels\"")));
}

bool check_not_editor_file(int descriptor, struct error *error)
{
	char start[4096] = { 0 };
	if (pread(descriptor, start, sizeof(start) - 1, 0) < 0)
		return true;
	if (is_aseprite(start))
		return error_set(error, "it is an Aseprite document; in Aseprite, use File > "
		                        "Export Sprite Sheet, for a PNG picture and a JSON atlas");
	if (is_ldtk(start))
		return error_set(error,
		                 "it is an LDtk file; in LDtk's project settings, turn on the "
		                 "export to Tiled, and use a level's TMX file as the map");
	return true;
}
