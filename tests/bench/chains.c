/*
 * Pooled pages against the two usual ways to run chains of effects. All three draw the same draw
 * list with the same shaders and the same batch, and differ only in where the passes go.
 */
#include <stdlib.h>
#include <string.h>

#include "bench.h"
#include "render/canvas.h"
#include "render/drawer/pass.h"
#include "render/drawer/upload.h"
#include "render/drawer/views.h"
#include "render/egl.h"
#include "render/quad.h"
#include "scene/core/camera.h"
#include "scene/effects/effect.h"
#include "scene/emit/stage.h"
#include "scene/nodes/sprite.h"

#define WIDTH 640
#define HEIGHT 480
#define SPRITES 200
#define CHAIN_LENGTH 3
#define FRAME_TIME (NS_PER_SECOND / 60)
#define CANVAS ((struct rect){ 0, 0, WIDTH, HEIGHT })

static const char *const effect_names[CHAIN_LENGTH] = { "wave", "tint_pulse", "shine" };

struct method {
	void (*draw)(struct method *method);
	struct stage *stage;
	struct draw_list list;
	struct batch *batch;
	struct canvas canvas;
	struct pool_page targets[SPRITES][2]; /* of a baseline, made on first use */
	uint8_t pixels[WIDTH * HEIGHT * 4];
};

/* No two are alike, so none can stand in for another. */
static struct image *create_ball(unsigned short *seed)
{
	int size = 30 + (int)(nrand48(seed) % 5);
	struct image *image = image_create(size, size);
	uint8_t *pixel = image->pixels;
	for (int y = 0; y < size; y++)
		for (int x = 0; x < size; x++, pixel += 4)
			if (hypot(2 * x + 1 - size, 2 * y + 1 - size) < size)
				for (int i = 0; i < 4; i++)
					pixel[i] = i < 3 ? (uint8_t)nrand48(seed) : 255;
	return image;
}

static void add_effects(struct object *node)
{
	struct error error;
	for (size_t i = 0; i < CHAIN_LENGTH; i++)
		object_attach(object_create(object_type_find(effect_names[i], &error), ""), node,
		              node->effects.prev);
}

static struct stage *create_stage(void)
{
	unsigned short seed[3] = { 0 };
	struct stage *stage = object_create(&stage_type, "balls");
	stage->width = WIDTH;
	stage->height = HEIGHT;
	camera_make_automatic(object_add(&stage->object, &camera2d_type.base, AUTOMATIC_CAMERA));
	for (int i = 0; i < SPRITES; i++) {
		char name[16];
		snprintf(name, sizeof(name), "%d", i);
		struct sprite *sprite = object_add(&stage->object, &sprite_type.base, name);
		sprite->image.content = &create_ball(seed)->resource;
		sprite->node.x = floor(16 + erand48(seed) * (WIDTH - 64));
		sprite->node.y = floor(16 + erand48(seed) * (HEIGHT - 64));
		add_effects(&sprite->node.object);
	}
	return stage;
}

static void draw_pooled(struct method *method)
{
	/* All of it, as the baselines do. */
	damage_update(&method->canvas.damage, &method->list);
	damage_all(&method->canvas.damage);
	canvas_draw(&method->canvas, &method->list);
}

/* The pictures that lead up to a sprite's quad, from the first pass to the last. */
static void list_chain(const struct draw_list *list, const struct draw_quad *quad, size_t *pictures)
{
	const struct paint *paint = &quad->paint;
	for (int step = CHAIN_LENGTH - 1; step >= 0; step--) {
		pictures[step] = paint->index;
		paint = &list->passes.items[list->pictures.items[paint->index].pass].source;
	}
}

static void switch_to(struct method *method, struct texture *target, const struct color *background)
{
	batch_begin_target(method->batch, texture_framebuffer(target), target->width,
	                   target->height, background);
}

static void begin_baseline(struct method *method)
{
	drawer_begin_frame(&method->canvas.drawer, &method->list);
	texture_resize_bgra(&method->canvas.texture, WIDTH, HEIGHT);
}

/* Each sprite keeps a pair of targets of its own size, and the canvas is drawn once, at the end. */
static void draw_with_own_targets(struct method *method)
{
	struct drawer *drawer = &method->canvas.drawer;
	const struct draw_list *list = &method->list;
	begin_baseline(method);
	for (size_t i = 0; i < SPRITES; i++) {
		size_t pictures[CHAIN_LENGTH];
		list_chain(list, &list->quads.items[i], pictures);
		struct box largest = plan_slot(&drawer->plan, pictures[CHAIN_LENGTH - 1])->box;
		for (int step = 0; step < CHAIN_LENGTH; step++) {
			struct pool_page *target = &method->targets[i][step % 2];
			texture_resize(&target->texture, largest.width, largest.height);
			plan_slot(&drawer->plan, pictures[step])->page = target;
			switch_to(method, &target->texture, NULL);
			drawer_draw_picture(drawer, pictures[step]);
			batch_flush(method->batch);
		}
	}
	switch_to(method, &method->canvas.texture, &list->background);
	array_for_each(view, &list->views)
		drawer_draw_view(drawer, view, NULL);
	batch_flush(method->batch);
}

/* Runs the pass that makes `picture` over the whole target, with the sprite at `corner`. */
static void cover_target(struct method *method, size_t picture, struct vec3 corner,
                         struct pool_page *target)
{
	struct drawer *drawer = &method->canvas.drawer;
	const struct draw_pass *pass =
		&method->list.passes.items[method->list.pictures.items[picture].pass];
	struct plan_slot *slot = plan_slot(&drawer->plan, picture);
	slot->page = target;
	slot->box.x = (int)corner.x - pass->padding;
	slot->box.y = (int)corner.y - pass->padding;

	switch_to(method, target ? &target->texture : &method->canvas.texture, NULL);
	drawer_use_pass(drawer, pass,
	                (struct batch_state){ .blend = target ? BLEND_REPLACE : BLEND_NORMAL });
	struct textured_quad quad = { .placement = &FLAT_PLACEMENT,
		                      .shape = CANVAS,
		                      .texels = { -corner.x, -corner.y, WIDTH, HEIGHT },
		                      .unit = { 1, 1 },
		                      .color = COLOR_WHITE };
	quad_emit(method->batch, &quad, &FLAT_VOLUME(CANVAS));
	batch_flush(method->batch);
}

/* Two canvas-sized targets take turns, and each sprite's last pass is blended onto the canvas. */
static void draw_ping_pong(struct method *method)
{
	const struct draw_list *list = &method->list;
	struct pool_page *pair = method->targets[0];
	begin_baseline(method);
	texture_resize(&pair[0].texture, WIDTH, HEIGHT);
	texture_resize(&pair[1].texture, WIDTH, HEIGHT);
	switch_to(method, &method->canvas.texture, &list->background);
	array_for_each(quad, &list->quads) {
		size_t pictures[CHAIN_LENGTH];
		list_chain(list, quad, pictures);
		for (int step = 0; step < CHAIN_LENGTH; step++)
			cover_target(method, pictures[step], quad->placement.origin,
			             step < CHAIN_LENGTH - 1 ? &pair[step % 2] : NULL);
	}
}

static void draw_frame(void *data)
{
	struct method *method = data;
	method->stage->time += FRAME_TIME;
	struct outlook outlooks[MAX_STACK];
	stack_emit(&(struct stack){ .stages = { method->stage } }, &method->list, outlooks);
	method->batch->stats = (struct render_stats){ 0 };
	method->draw(method);
	glFinish();
}

static void take_picture(struct method *method, const char *name)
{
	method->stage->time = NS_PER_SECOND / 3;
	draw_frame(method);
	glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, method->pixels);
	printf("      %s: %u target switches, %u draw calls\n", name,
	       method->batch->stats.target_switches, method->batch->stats.draw_calls);
}

static bool looks_the_same(const struct method *method, const struct method *baseline)
{
	size_t lit = 0, wrong = 0;
	for (size_t i = 0; i < sizeof(method->pixels); i += 4) {
		lit += method->pixels[i] > 0;
		wrong += memcmp(method->pixels + i, baseline->pixels + i, 4) != 0;
	}
	bool same = lit > WIDTH * HEIGHT / 4 && wrong <= lit / 1000;
	if (!same)
		printf("MISS  %zu of %zu lit pixels differ from a baseline's\n", wrong, lit);
	return same;
}

static bool compare(struct method *pooled, struct method *own, struct method *ping_pong)
{
	take_picture(pooled, "pooled pages");
	take_picture(own, "a target per sprite");
	take_picture(ping_pong, "canvas-sized ping-pong");
	bool met = looks_the_same(pooled, own) && looks_the_same(pooled, ping_pong);

	struct bench_job jobs[] = {
		{ .run = draw_frame, .data = pooled, .wall_time = true },
		{ .run = draw_frame, .data = own, .wall_time = true },
		{ .run = draw_frame, .data = ping_pong, .wall_time = true },
	};
	bench_measure(jobs, 2, 100);
	bench_measure(jobs + 2, 1, 1); /* it takes seconds */
	met &= bench_at_least("chains, a target per sprite over pooled pages", &jobs[1], jobs, 3);
	met &= bench_at_least("chains, canvas-sized ping-pong over pooled pages", &jobs[2], jobs,
	                      20);
	return met;
}

static void method_finish(struct method *method)
{
	for (size_t i = 0; i < SPRITES; i++)
		for (size_t k = 0; k < LENGTH(method->targets[i]); k++)
			texture_finish(&method->targets[i][k].texture);
	canvas_finish(&method->canvas);
	draw_list_finish(&method->list);
}

int main(void)
{
	static struct method methods[3];
	methods[0].draw = draw_pooled;
	methods[1].draw = draw_with_own_targets;
	methods[2].draw = draw_ping_pong;

	struct error error;
	struct egl egl = { 0 };
	if (!egl_init(&egl, NULL, false, &error)) {
		printf("MISS  %s\n", error.message);
		return EXIT_FAILURE;
	}
	struct batch batch;
	batch_init(&batch);
	struct stage *stage = create_stage();
	bool ready = true;
	for (size_t i = 0; i < LENGTH(methods); i++) {
		methods[i].stage = stage;
		methods[i].batch = &batch;
		ready &= canvas_init(&methods[i].canvas, &egl, &batch, &error);
	}
	if (!ready)
		printf("MISS  %s\n", error.message);
	bool met = ready && compare(&methods[0], &methods[1], &methods[2]);

	for (size_t i = 0; i < LENGTH(methods); i++)
		method_finish(&methods[i]);
	object_unref(&stage->object);
	batch_finish(&batch);
	egl_finish(&egl);
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
