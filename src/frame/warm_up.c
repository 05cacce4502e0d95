#include "frame/warm_up.h"

#include <string.h>

#include "base/log.h"
#include "frame/timer.h"
#include "scene/effects/effect.h"
#include "scene/nodes/recolor.h"

/* How long the first frame may stay up, with every client waiting. */
#define LONGEST_START (5 * NS_PER_SECOND)
/* The picture counts as still after this long. */
#define STILLNESS (NS_PER_SECOND / 2)

/* Software that takes this long over one step would hold clients up for minutes in all. */
#define HOPELESS_STEP NS_PER_SECOND

#define DONE SIZE_MAX

static size_t count_effects(void)
{
	size_t count = 0;
	while (builtin_effect(count))
		count++;
	return count;
}

/* The renderer's own programs come last, since each is quick. Returns whether there is more. */
static bool take_step(struct compositor *compositor)
{
	size_t effects = count_effects(), step = compositor->warmed++;
	int64_t began = monotonic_now();
	struct error error;
	if (step < effects + RECOLOR_STEPS) {
		struct shader *shader = step < effects ? &builtin_effect(step)->shader
		                                       : recolor_shader(step - effects);
		if (!renderer_prepare_shader(compositor->renderer, shader, NULL, &error))
			log_bug("%s: %s", shader->file, error.message);
	} else if (!renderer_warm_up(compositor->renderer, step - effects - RECOLOR_STEPS)) {
		log_info("%s: all shaders are compiled", compositor->output->name);
		compositor->warmed = DONE;
	}
	if (renderer_is_software(compositor->renderer) && monotonic_now() - began > HOPELESS_STEP)
		compositor->warmed = DONE;
	return compositor->warmed != DONE;
}

static int on_timer(sd_event_source *timer, uint64_t now, void *data)
{
	struct warm_up *warm_up = data;
	struct compositor *compositor = warm_up->compositor;
	if (!compositor->output->is_stand_in && take_step(compositor))
		start_timer(warm_up->timer, 0);
	return 0;
}

bool warm_up_init(struct warm_up *warm_up, sd_event *loop, struct compositor *compositor,
                  struct scene_clock *clock, struct error *error)
{
	*warm_up = (struct warm_up){ .compositor = compositor, .clock = clock };
	int result = sd_event_add_time(loop, &warm_up->timer, CLOCK_MONOTONIC, UINT64_MAX, 1,
	                               on_timer, warm_up);
	if (result < 0)
		return error_set(error, "cannot make the shaders' timer: %s", strerror(-result));
	sd_event_source_set_priority(warm_up->timer, SD_EVENT_PRIORITY_IDLE);
	return true;
}

void warm_up_finish(struct warm_up *warm_up)
{
	sd_event_source_disable_unref(warm_up->timer);
}

void warm_up_note_frame(struct warm_up *warm_up, int64_t *deadline)
{
	struct compositor *compositor = warm_up->compositor;
	if (warm_up->clock->manual || compositor->warmed == DONE)
		return;
	/* Only once: a screen that lights up later must not freeze the others. */
	if (!*deadline)
		*deadline = monotonic_now() + LONGEST_START;
	if (monotonic_now() < *deadline) {
		while (take_step(compositor) && monotonic_now() < *deadline)
			continue;
		/* Or a stage that is made next would start that far in. */
		scene_clock_catch_up(warm_up->clock);
	}
	if (compositor->warmed != DONE)
		start_timer(warm_up->timer, STILLNESS);
}
