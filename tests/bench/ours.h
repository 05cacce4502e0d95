#ifndef TESTS_BENCH_OURS_H
#define TESTS_BENCH_OURS_H

#include "frame/compositor.h"

/* Our compositor, in one process with what it is timed against. */

/* Prints a miss, and exits. */
_Noreturn void fail(const char *message);

/* On a headless output. */
void ours_init(struct compositor *ours, sd_event *loop, const struct screen_settings *settings);
/* Draws and shows a frame, and returns once its last pixel is drawn. */
void ours_draw(struct compositor *ours, struct stage *stage);
/* All that it shows, as packed rows of R, G and B bytes. The caller frees them. */
uint8_t *ours_read(struct compositor *ours);

#endif
