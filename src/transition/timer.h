#ifndef TRANSITION_TIMER_H
#define TRANSITION_TIMER_H

#include <scanstage/transition.h>

/* Kernels count progress, and how much of a picture shows, from 0 to this. */
#define TRANSITION_WHOLE 256U

#define TRANSITION_LONGEST_SIDE (1 << 28)

/* Eased progress from 0 to TRANSITION_WHOLE, rounded down. */
unsigned transition_position(const struct scanstage_transition *transition);

/* How much of the picture shows, from 0 to TRANSITION_WHOLE. */
unsigned transition_factor(const struct scanstage_transition *transition);

#endif
