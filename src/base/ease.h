#ifndef BASE_EASE_H
#define BASE_EASE_H

/* An easing is an index into `ease_names`. Only those that code treats apart have a constant. */
enum {
	EASE_LINEAR,
	EASE_STEP, /* stays at the start until the end */
};

/* Ends with NULL. */
extern const char *const ease_names[];

/* Exactly 0 up to `progress` 0, and exactly 1 from 1. In between, some easings overshoot. */
double ease(int easing, double progress);

#endif
