#ifndef RENDER_STATS_H
#define RENDER_STATS_H

#include <stddef.h>

struct render_stats {
	unsigned draw_calls, target_switches, vertices;
	double shaded; /* pixels, counted for the background and for each quad of each pass */
	size_t depth_bytes;
};

#endif
