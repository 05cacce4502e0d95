#include "media/media.h"

struct media *media_open(int descriptor, enum media_kind kind, const atomic_bool *cancelled,
                         struct error *error)
{
	error_format(error, "video and sound need the package scanstage-media");
	return NULL;
}
