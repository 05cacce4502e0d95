#include "base/loop.h"

#include <string.h>

#include "base/array.h"
#include "base/clock.h"

/* Longer, so that what a game sends for each frame is done in one piece. */
#define FIRST_SLICE (8 * NS_PER_MS)
#define SLICE (4 * NS_PER_MS)

struct work {
	void (*run)(void *data);
	void *data;
};

static ARRAY(struct work) queue;
static loop_guard *guard;
static void *guard_data;
static sd_event_source *fence; /* ranks just below frames; NULL outside loop_run */
static int64_t slice_end;      /* 0 unless work is running, and not yielding */

static int reach_fence(sd_event_source *source, void *data)
{
	return 0;
}

int loop_run(sd_event *loop, loop_guard *yield_guard, void *data)
{
	guard = yield_guard;
	guard_data = data;
	int result = sd_event_add_defer(loop, &fence, reach_fence, NULL);
	sd_event_source_set_priority(fence, SD_EVENT_PRIORITY_IMPORTANT + 1);
	while (result >= 0 && sd_event_get_state(loop) != SD_EVENT_FINISHED) {
		result = sd_event_run(loop, UINT64_MAX);
		for (size_t i = 0; i < queue.count; i++) {
			slice_end = monotonic_now() + FIRST_SLICE;
			queue.items[i].run(queue.items[i].data);
		}
		slice_end = 0;
		queue.count = 0;
	}
	if (result >= 0)
		sd_event_get_exit_code(loop, &result);
	fence = sd_event_source_unref(fence);
	array_finish(&queue);
	memset(&queue, 0, sizeof(queue));
	return result;
}

void loop_hand_off(void (*work)(void *data), void *data)
{
	if (fence)
		*array_push(&queue) = (struct work){ work, data };
	else
		work(data);
}

void loop_run_frames(void)
{
	sd_event *loop = sd_event_source_get_event(fence);
	sd_event_source_set_enabled(fence, SD_EVENT_ONESHOT);
	/* A loop that has been told to exit must outlast the work. */
	while (sd_event_source_get_enabled(fence, NULL) > 0 &&
	       sd_event_get_exit_code(loop, &(int){ 0 }) < 0 && sd_event_run(loop, 0) > 0)
		continue;
}

void loop_yield(void)
{
	int64_t began = monotonic_now();
	if (!slice_end || began < slice_end)
		return;
	slice_end = 0;
	guard(guard_data);
	/* Slow frames get only half the time, or the work might take for ever. */
	int64_t now = monotonic_now();
	slice_end = now + MAX(now - began, SLICE);
}
