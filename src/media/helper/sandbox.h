#ifndef MEDIA_HELPER_SANDBOX_H
#define MEDIA_HELPER_SANDBOX_H

#include <stdbool.h>

/*
 * For a decoder, before it reads its file. From then on it can only compute, read MEDIA_FILE, make
 * shared memory and talk on CHANNEL.
 *
 * Unless `broker` is -1, it can also use a hardware decoder or fonts. Its calls to open a file then
 * go to whoever reads that socket, which is closed: see devices.h.
 */
bool sandbox_enter(int broker);

#endif
