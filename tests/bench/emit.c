/* The daemon's own share of a frame: placing, culling and sorting nodes under a 3D camera. */
#include <stdlib.h>

#include "bench.h"
#include "scene/core/camera.h"
#include "scene/core/node.h"
#include "scene/emit/stage.h"

#define FEW 1000
#define MANY 10000

struct crowd {
	struct stage *stage;
	struct draw_list list;
	unsigned short seed[3];
};

static void add_billboard(struct crowd *crowd, int number)
{
	char name[16];
	snprintf(name, sizeof(name), "%d", number);
	struct rect_node *rect = object_add(&crowd->stage->object, &rect_type.base, name);
	rect->width = rect->height = 8;
	rect->node.billboard = BILLBOARD_FULL;
	rect->node.x = erand48(crowd->seed) * 320;
	rect->node.y = erand48(crowd->seed) * 240;
	rect->node.z = 50 + erand48(crowd->seed) * 900;
}

static void crowd_init(struct crowd *crowd, int count)
{
	*crowd = (struct crowd){ .stage = object_create(&stage_type, "crowd") };
	crowd->stage->width = 320;
	crowd->stage->height = 240;
	camera_make_automatic(
		object_add(&crowd->stage->object, &camera3d_type.base, AUTOMATIC_CAMERA));
	for (int i = 0; i < count; i++)
		add_billboard(crowd, i);
}

static void crowd_finish(struct crowd *crowd)
{
	draw_list_finish(&crowd->list);
	object_unref(&crowd->stage->object);
}

static void emit(void *data)
{
	struct crowd *crowd = data;
	struct outlook outlooks[MAX_STACK];
	stack_emit(&(struct stack){ .stages = { crowd->stage } }, &crowd->list, outlooks);
}

int main(void)
{
	struct crowd few, many;
	crowd_init(&few, FEW);
	crowd_init(&many, MANY);
	struct bench_job jobs[] = { { .run = emit, .data = &few }, { .run = emit, .data = &many } };
	bench_measure(jobs, LENGTH(jobs), 100);

	bool met = bench_at_most("stack_emit, 10,000 nodes over 1,000", &jobs[1], &jobs[0],
	                         MANY * log(MANY) / (FEW * log(FEW)));
	if (few.list.drawn != FEW || many.list.drawn != MANY) {
		puts("MISS  some nodes were culled, so the ratio means nothing");
		met = false;
	}
	crowd_finish(&few);
	crowd_finish(&many);
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
