#ifndef ASSET_FORMATS_ARRIVAL_H
#define ASSET_FORMATS_ARRIVAL_H

#include "asset/access/stamp.h"
#include "base/resource.h"

/* How long a file that may be unfinished must be left alone to count as whole. */
#define MIN_QUIET_SECONDS 60

/* What a glance says of a file that nobody has named, and that may still be on its way. */
struct arrival {
	struct resource resource;
	struct file_stamp stamp;
	bool is_media; /* it starts as a picture or a video does */
	bool is_whole;
};

#endif
