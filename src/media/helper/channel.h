#ifndef MEDIA_HELPER_CHANNEL_H
#define MEDIA_HELPER_CHANNEL_H

#include <stdnoreturn.h>
#include <unistd.h>

#include "media/protocol.h"

/* A decoder's only descriptors. It lives for one job, so it frees nothing at its end. */
#define MEDIA_FILE STDIN_FILENO
#define CHANNEL STDOUT_FILENO

extern int64_t media_file_size; /* when the job began */

/* Says that the decoder has started. A pipe for samples takes no replies, and gets none. */
void channel_open(const struct job *job);
/* `descriptor` may be -1. */
void channel_send(const struct reply *reply, int descriptor);
/* As REPLY_BYTES. They are held back until a packet is full, or until channel_flush. */
void channel_write(const void *bytes, size_t size);
void channel_flush(void);
/* For each step of long work, so that it is not taken for a hang. */
void channel_show_progress(void);

noreturn void fail(enum failure failure);
/* Fails for lack of memory if it is NULL. */
void *need(void *pointer) __attribute__((returns_nonnull));

#endif
