#include "scene/animation/motion.h"

#include "scene/core/camera.h"

void stage_advance(struct stage *stage, int64_t duration)
{
	stage->time += duration;
	stage->changed |= duration > 0 && stage->has_motion_in_view;
	if (stage->next_step && stage->next_step <= stage->time) {
		stage->changed = true;
		stage->next_step = 0;
	}
	animations_advance(stage);
	cameras_advance(stage, duration);
}

bool stage_is_moving(const struct stage *stage)
{
	return timeline_is_gliding(&stage->timeline) || cameras_are_moving(stage) ||
	       stage->has_motion_in_view;
}

int64_t stage_time_until_due(const struct stage *stage)
{
	int64_t due = timeline_next_due(&stage->timeline);
	if (stage->next_step)
		due = MIN(due, stage->next_step);
	return due == NEVER ? NEVER : due - stage->time;
}
