#include "frame/warm_up.h"

#include "base/log.h"
#include "base/timer.h"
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

static void warm_next_effect(struct compositor *compositor)
{
	size_t effects = count_effects(), step = compositor->warmed++;
	if (step == effects + RECOLOR_STEPS) {
		log_info("%s: all shaders are compiled", compositor->output->name);
		compositor->warmed = DONE;
		return;
	}
	struct shader *shader =
		step < effects ? &builtin_effect(step)->shader : recolor_shader(step - effects);
	struct error error;
	if (!renderer_prepare_shader(compositor->renderer, shader, NULL, &error))
		log_bug("%s: %s", shader->file, error.message);
}

/* The renderer's own programs come first, since most stages need them. Returns if there is more. */
static bool take_step(struct compositor *compositor)
{
	int64_t began = monotonic_now();
	if (!renderer_warm_up(compositor->renderer, compositor->warmed_own++))
		warm_next_effect(compositor);
	if (renderer_is_software(compositor->renderer) && monotonic_now() - began > HOPELESS_STEP)
		compositor->warmed = DONE;
	return compositor->warmed != DONE;
}

static int on_timer(sd_event_source *timer, uint64_t now, void *data)
{
	struct compositor *compositor = data;
	if (!compositor->output->is_stand_in && take_step(compositor))
		start_timer(timer, 0);
	return 0;
}

sd_event_source *warm_up_add_timer(sd_event *loop, struct compositor *compositor)
{
	sd_event_source *timer = add_timer(loop, on_timer, compositor);
	sd_event_source_set_priority(timer, SD_EVENT_PRIORITY_IDLE);
	return timer;
}

void warm_up_note_frame(struct compositor *compositor, sd_event_source *timer,
                        struct scene_clock *clock, int64_t *deadline)
{
	if (clock->manual || compositor->warmed == DONE)
		return;
	/* Only once: a screen that lights up later must not freeze the others. */
	if (!*deadline)
		*deadline = monotonic_now() + LONGEST_START;
	if (monotonic_now() < *deadline) {
		while (take_step(compositor) && monotonic_now() < *deadline)
			continue;
		/* Or a stage that is made next would start that far in. */
		scene_clock_catch_up(clock);
	}
	if (compositor->warmed != DONE)
		start_timer(timer, STILLNESS);
}
