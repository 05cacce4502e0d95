#ifndef DAEMON_BENCHMARK_SCENES_H
#define DAEMON_BENCHMARK_SCENES_H

#include "scene/core/stage.h"

/* What --benchmark plays. They need no files, and each changes with every refresh. */
extern const struct benchmark_scene {
	const char *name;                           /* NULL after the last */
	struct stage *(*create)(struct box canvas); /* the largest that suits the screen */
	bool crossfades;                            /* from the scene before, for all of its time */
} benchmark_scenes[];

#endif
