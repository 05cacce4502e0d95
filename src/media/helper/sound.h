#ifndef MEDIA_HELPER_SOUND_H
#define MEDIA_HELPER_SOUND_H

#include "media/protocol.h"

void sound_probe(void);
void sound_run(const struct job *job);

#endif
