#ifndef MEDIA_FILE_H
#define MEDIA_FILE_H

#include "media/decoder.h"
#include "media/media.h"

/* What media.c shares with streams. */
struct media_file {
	struct media media;
	int descriptor;
	struct timeline timeline;
	int64_t first_frame_end; /* at the earliest */
	size_t decoder_memory;
	struct decoder *spare; /* that probed it and is idle at the second frame; or NULL */
};

#endif
