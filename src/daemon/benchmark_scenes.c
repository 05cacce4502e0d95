#include "daemon/benchmark_scenes.h"

#include "draw/logo.h"
#include "scene/nodes/sprite.h"
#include "scene/nodes/text.h"

#define WIDTH 320
#define HEIGHT 240
#define RIDGES 4
#define BALL_SIDE 16
#define PAN 120

static const struct color zenith = { 40, 24, 104, 255 }, horizon = { 255, 150, 110, 255 },
			  foreground = { 16, 12, 41, 255 };

static struct color blend(struct color from, struct color to, double share)
{
	return (struct color){ (uint8_t)(from.r + (to.r - from.r) * share),
		               (uint8_t)(from.g + (to.g - from.g) * share),
		               (uint8_t)(from.b + (to.b - from.b) * share), 255 };
}

/* Paints the sky, which is layer 0, or a ridge of hills that joins up with itself. */
static void paint_layer(struct image *image, int layer)
{
	struct color *pixels = (struct color *)image->pixels;
	struct color hill = blend(blend(horizon, zenith, 0.45), foreground, (layer - 1.0) / RIDGES);
	for (int x = 0; x < image->width; x++) {
		double turn = 2 * M_PI * x / image->width;
		double top = 0.38 + 0.11 * layer + 0.05 * sin((1 + layer % 2) * turn + layer) +
		             0.02 * sin((3 + layer) * turn);
		for (int y = layer ? (int)(top * image->height) : 0; y < image->height; y++) {
			double down = (double)y / image->height;
			pixels[y * image->width + x] =
				layer ? blend(hill, foreground, fmax(down - top, 0))
				      : blend(zenith, horizon, fmin(down * 1.8, 1));
		}
	}
}

/* NULL if there is no memory, which a sprite takes for no picture. */
static struct image *create_layers(int width, int height, int first, int last)
{
	struct image *image = image_create(width, height);
	for (int layer = first; image && layer <= last; layer++)
		paint_layer(image, layer);
	return image;
}

static struct image *create_ball(void)
{
	struct image *image = image_create(BALL_SIDE, BALL_SIDE);
	for (int y = 0; image && y < BALL_SIDE; y++)
		for (int x = 0; x < BALL_SIDE; x++)
			if (hypot(2 * x + 1 - BALL_SIDE, 2 * y + 1 - BALL_SIDE) < BALL_SIDE)
				((struct color *)image->pixels)[y * BALL_SIDE + x] =
					blend(COLOR_WHITE, zenith, hypot(x - 5, y - 5) / BALL_SIDE);
	return image;
}

/* Takes over the reference to `image`. */
static struct sprite *add_sprite(struct stage *stage, struct image *image)
{
	struct sprite *sprite = object_add(&stage->object, &sprite_type.base, NULL);
	sprite->image.content = (struct resource *)image;
	return sprite;
}

static void add_effect(struct object *owner, const char *type)
{
	struct error unused;
	object_attach(object_create(object_type_find(type, &unused), ""), owner,
	              owner->effects.prev);
}

/* For ever, at `speed` pixels a second. */
static void move(struct node *node, const char *axis, double from, double to, double speed,
                 bool comes_back)
{
	struct animation *animation = animation_create(&node->object, 1);
	animation->timing =
		(struct timing){ .lap = llround(fabs(to - from) / speed * NS_PER_SECOND),
		                 .repeat = REPEAT_FOR_EVER,
		                 .yoyo = comes_back };
	animation->channels[0].tween = (struct tween){
		.property = property_find(node_properties, axis),
		.from = { from },
		.to = { to },
		.has_from = true,
	};
	struct stage *stage = stage_of(&node->object);
	animation_queue(animation, stage);
	animations_run_due(stage);
}

static struct stage *create_scroller(struct box canvas)
{
	struct stage *stage = stage_create(&stage_type, "benchmark", WIDTH, HEIGHT);
	for (int layer = 0; layer <= RIDGES; layer++) {
		struct sprite *sprite =
			add_sprite(stage, create_layers(WIDTH, HEIGHT, layer, layer));
		sprite->repeat = layer ? REPEAT_X : REPEAT_NONE;
		if (layer)
			move(&sprite->node, "x", 0, -WIDTH, 15 * (1 << layer), false);
	}
	struct node *logo = &add_sprite(stage, logo_create())->node;
	logo->anchor[0] = 0.5;
	logo->x = WIDTH / 2.0;
	logo->y = 32;
	return stage;
}

static struct stage *create_crt(struct box canvas)
{
	struct stage *stage = create_scroller(canvas);
	add_effect(&stage->object, "crt");
	return stage;
}

static struct stage *create_balls(int width, int height, int count, const char *const *effects)
{
	struct stage *stage = stage_create(&stage_type, "benchmark", width, height);
	stage->background = foreground;
	struct image *ball = create_ball();
	unsigned short seed[3] = { 0 };
	for (int i = 0; i < count; i++) {
		struct node *node =
			&add_sprite(stage,
		                    image_from_resource(resource_ref((struct resource *)ball)))
				 ->node;
		node->tint = blend(horizon, (struct color){ 120, 230, 255, 255 }, erand48(seed));
		double left = i % 2 ? 0 : width - BALL_SIDE, top = erand48(seed) * height / 2;
		move(node, "x", left, width - BALL_SIDE - left, 150 + 200 * erand48(seed), true);
		move(node, "y", top, top + height / 2.0 - BALL_SIDE, 60 + 200 * erand48(seed),
		     true);
		for (const char *const *effect = effects; effect && *effect; effect++)
			add_effect(&node->object, *effect);
	}
	resource_unref((struct resource *)ball);
	return stage;
}

static struct stage *create_sprites(struct box canvas)
{
	return create_balls(WIDTH, HEIGHT, 1000, NULL);
}

static struct stage *create_effects(struct box canvas)
{
	return create_balls(WIDTH, HEIGHT, 50, (const char *[]){ "wave", "shine", "glow", NULL });
}

static struct stage *create_lone_sprite(struct box canvas)
{
	return create_balls(MAX(canvas.width, 4 * BALL_SIDE), MAX(canvas.height, 4 * BALL_SIDE), 1,
	                    NULL);
}

static struct stage *create_photograph(struct box canvas)
{
	struct stage *stage = stage_create(&stage_type, "benchmark", canvas.width, canvas.height);
	stage->dither = true;
	struct sprite *picture =
		add_sprite(stage, create_layers(canvas.width + PAN, canvas.height, 0, RIDGES));
	picture->smooth = true;
	move(&picture->node, "x", 0, -PAN, 20, true);
	struct text_node *caption = text_node_add(&stage->object, "caption", "Hills at dusk");
	caption->size = fmax(canvas.height / 18.0, 8);
	caption->node.x = caption->size;
	caption->node.y = canvas.height - 2 * caption->size;
	return stage;
}

const struct benchmark_scene benchmark_scenes[] = {
	{ .name = "Scrolling 320x240", .create = create_scroller },
	{ .name = "The same with crt", .create = create_crt },
	{ .name = "1,000 sprites", .create = create_sprites },
	{ .name = "50 sprites with 3 effects each", .create = create_effects },
	{ .name = "One sprite on a full-size stage", .create = create_lone_sprite },
	{ .name = "Panning photograph, dithered", .create = create_photograph },
	{ .name = "Full-size crossfade", .create = create_scroller, .crossfades = true },
	{ 0 },
};
