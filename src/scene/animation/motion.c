#include "scene/animation/motion.h"

#include "scene/animation/animation.h"
#include "scene/core/camera.h"

void stage_advance(struct stage *stage, int64_t duration)
{
	stage->time += duration;
	animations_advance(stage);
	cameras_advance(stage, duration);
}

bool stage_is_moving(const struct stage *stage)
{
	return timeline_is_gliding(&stage->timeline) || cameras_are_moving(stage);
}

int64_t stage_time_until_due(const struct stage *stage)
{
	int64_t due = timeline_next_due(&stage->timeline);
	return due == NEVER ? NEVER : due - stage->time;
}
