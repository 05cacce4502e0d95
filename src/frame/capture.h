#ifndef FRAME_CAPTURE_H
#define FRAME_CAPTURE_H

#include "frame/compositor.h"
#include "frame/still.h"

/* Takes stills in the viewer's format. Each reuses `*still` if it has the right shape. Slow. */

/* As small as a plane that scales would allow. It is black if memory has run out. */
void capture_composition(struct compositor *compositor, struct composition composition,
                         struct still **still);
/* Of the frame that is on the screen. */
bool capture_screen(struct compositor *compositor, struct still **still, struct error *error);
/* Frees the buffer that capture_composition keeps for the next, unless it is small. */
void capture_finish(struct compositor *compositor);

#endif
