#ifndef SHELL_CONTENT_H
#define SHELL_CONTENT_H

#include "server/transaction.h"

/* What a path in the settings, or given to `--check`, has turned out to be. */
enum content {
	CONTENT_UNKNOWN,  /* the transaction waits */
	CONTENT_STAGE,    /* or anything else, so that to load it says what is wrong */
	CONTENT_PLAYLIST, /* a file of one, or a folder */
	CONTENT_PICTURE,  /* or a video */
};

enum content content_detect(struct transaction *transaction, const char *path);

#endif
