#ifndef MEDIA_HELPER_VIDEO_H
#define MEDIA_HELPER_VIDEO_H

#include <stdnoreturn.h>

#include "media/protocol.h"

noreturn void video_run(const struct job *job, int cores, bool may_use_hardware);

#endif
