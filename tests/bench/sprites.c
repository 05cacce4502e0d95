/* Moving sprites against SDL2 and bare GLES 2.0: the same picture, to the last pixel drawn. */
#include <stdlib.h>

#include "bare.h"
#include "bench.h"
#include "render/gl.h"
#include "render/texture.h"
#include "rivals.h"
#include "scene/nodes/sprite.h"

#define WIDTH 640
#define HEIGHT 480
#define SPRITES 10000
#define SIDE 16
#define IMAGES 8
#define MAX_DRAW_CALLS 4
#define ROUNDS 20
#define RUN_QUADS 170 /* see RUN_INDICES in render/batch.c */

struct ours {
	int frame;
	struct compositor compositor;
	struct stage *stage;
	struct sprite *sprites[SPRITES];
};

struct theirs {
	int frame;
	struct peer peer;
	SDL_Texture *textures[IMAGES];
};

struct bare {
	int frame;
	struct egl egl;
	PFNGLMULTIDRAWELEMENTSEXTPROC draw_runs;
	GLsizei lengths[howmany(SPRITES, RUN_QUADS)];
	const void *offsets[howmany(SPRITES, RUN_QUADS)];
	struct corner {
		uint16_t x, y, u, v;
	} corners[SPRITES][4];
};

static struct image *images[IMAGES];
static int image_count; /* in use */
static SDL_Point starts[SPRITES];

static void create_workload(void)
{
	unsigned short seed[3] = { 0 };
	for (int i = 0; i < IMAGES; i++) {
		images[i] = image_create(SIDE, SIDE);
		uint8_t *pixel = images[i]->pixels;
		for (int y = 0; y < SIDE; y++)
			for (int x = 0; x < SIDE; x++, pixel += 4)
				if (hypot(2 * x + 1 - SIDE, 2 * y + 1 - SIDE) < SIDE)
					for (int k = 0; k < 4; k++)
						pixel[k] = k < 3 ? (uint8_t)nrand48(seed) : 255;
	}
	for (int i = 0; i < SPRITES; i++)
		starts[i] =
			(SDL_Point){ (int)(nrand48(seed) % WIDTH), (int)(nrand48(seed) % HEIGHT) };
}

static SDL_Rect place(int sprite, int frame)
{
	return (SDL_Rect){ (starts[sprite].x + frame * (1 + sprite % 3)) % (WIDTH - SIDE),
		           (starts[sprite].y + frame * (1 + sprite % 2)) % (HEIGHT - SIDE), SIDE,
		           SIDE };
}

static void build_stage(struct ours *ours)
{
	ours->stage = stage_create(&stage_type, "sprites", WIDTH, HEIGHT);
	for (int i = 0; i < SPRITES; i++) {
		char name[16];
		snprintf(name, sizeof(name), "%d", i);
		ours->sprites[i] = object_add(&ours->stage->object, &sprite_type.base, name);
	}
}

static void use_images(struct ours *ours, int count)
{
	image_count = count;
	for (int i = 0; i < SPRITES; i++) {
		struct file_value *image = &ours->sprites[i]->image;
		resource_unref(image->content);
		image->content = resource_ref(&images[i % count]->resource);
	}
}

static void draw_ours(void *data)
{
	struct ours *ours = data;
	ours->frame++;
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, ours->frame);
		ours->sprites[i]->node.x = at.x;
		ours->sprites[i]->node.y = at.y;
	}
	ours_draw(&ours->compositor, ours->stage);
}

static void init_theirs(struct theirs *theirs, const char *driver)
{
	peer_init(&theirs->peer, driver, WIDTH, HEIGHT);
	for (int i = 0; i < IMAGES; i++)
		theirs->textures[i] = peer_create_texture(&theirs->peer, images[i]);
}

static void queue_theirs(struct theirs *theirs, int frame)
{
	peer_begin_frame(&theirs->peer);
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, frame);
		SDL_RenderCopy(theirs->peer.renderer, theirs->textures[i % image_count], NULL, &at);
	}
}

static void draw_theirs(void *data)
{
	struct theirs *theirs = data;
	queue_theirs(theirs, ++theirs->frame);
	peer_end_frame(&theirs->peer);
}

/* All the images in a row, as BGRA. Only from that does llvmpipe copy whole rows of texels. */
static void load_bare_texture(void)
{
	static uint8_t texels[SIDE][IMAGES][SIDE][4];
	static const int channels[] = { 2, 1, 0, 3 };
	for (int i = 0; i < IMAGES; i++)
		for (int at = 0; at < SIDE * SIDE; at++)
			for (int k = 0; k < 4; k++)
				texels[at / SIDE][i][at % SIDE][k] =
					images[i]->pixels[4 * at + channels[k]];
	texture_upload(&(struct texture){ 0 },
	               (struct texels){ GL_BGRA_EXT, IMAGES * SIDE, SIDE, texels });
}

/* The fastest way that we know of. Points, RGBA or a tint each take over twice as long. */
static void init_bare(struct bare *bare)
{
	GLuint program = bare_init(
		&bare->egl, WIDTH, HEIGHT,
		"uniform vec4 scale; attribute vec4 corner; varying vec2 uv; void main() {"
		"vec4 at = corner * scale; uv = at.zw; gl_Position = vec4(at.xy - 1.0, 0, 1); }",
		"uniform highp sampler2D images; varying highp vec2 uv;"
		"void main() { gl_FragColor = texture2D(images, uv); }");
	glUniform4f(glGetUniformLocation(program, "scale"), 2.F * UINT16_MAX / WIDTH,
	            2.F * UINT16_MAX / HEIGHT, (float)UINT16_MAX / IMAGES, UINT16_MAX);
	load_bare_texture();
	glEnable(GL_BLEND);
	glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);

	static const uint16_t order[] = { 0, 1, 2, 0, 2, 3 };
	static uint16_t indices[SPRITES][LENGTH(order)];
	for (size_t i = 0; i < SPRITES; i++)
		for (size_t k = 0; k < LENGTH(order); k++)
			indices[i][k] = (uint16_t)(4 * i + order[k]);
	for (size_t i = 0; i < LENGTH(bare->lengths); i++) {
		bare->lengths[i] =
			(GLsizei)(LENGTH(order) * MIN(SPRITES - i * RUN_QUADS, RUN_QUADS));
		/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
		bare->offsets[i] = (const void *)(i * RUN_QUADS * sizeof(*indices));
	}
	bare->draw_runs = PROC(PFNGLMULTIDRAWELEMENTSEXTPROC, glMultiDrawElementsEXT);
	GLuint buffers[2];
	glGenBuffers(LENGTH(buffers), buffers);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[0]);
	glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof(indices), indices, GL_STATIC_DRAW);
	glBindBuffer(GL_ARRAY_BUFFER, buffers[1]);
	bare_point_at(program, "corner", 4, GL_UNSIGNED_SHORT, 0, 0);
}

static void draw_bare(void *data)
{
	struct bare *bare = data;
	bare->frame++;
	for (int i = 0; i < SPRITES; i++) {
		SDL_Rect at = place(i, bare->frame);
		for (int k = 0; k < 4; k++) {
			int right = k == 1 || k == 2, bottom = k >= 2;
			bare->corners[i][k] =
				(struct corner){ at.x + right * SIDE, at.y + bottom * SIDE,
				                 i % image_count + right, bottom };
		}
	}
	egl_make_current(&bare->egl);
	glClear(GL_COLOR_BUFFER_BIT);
	glBufferData(GL_ARRAY_BUFFER, sizeof(bare->corners), bare->corners, GL_STREAM_DRAW);
	bare->draw_runs(GL_TRIANGLES, bare->lengths, GL_UNSIGNED_SHORT, bare->offsets,
	                LENGTH(bare->lengths));
	glFinish();
}

static bool compare(struct ours *ours, struct theirs *gles, struct theirs *software,
                    struct bare *bare, int count, double target)
{
	use_images(ours, count);
	struct bench_job jobs[] = { { .run = draw_ours, .data = ours },
		                    { .run = draw_theirs, .data = gles },
		                    { .run = draw_theirs, .data = software },
		                    { .run = draw_bare, .data = bare } };
	bench_measure(jobs, LENGTH(jobs), ROUNDS);
	for (size_t i = 1; i <= 2; i++) {
		struct theirs *theirs = jobs[i].data;
		queue_theirs(theirs, ours->frame);
		peer_check_frame(&theirs->peer, &ours->compositor, 2);
	}
	bare_check_frame(&bare->egl, &ours->compositor, 0);

	char what[64];
	snprintf(what, sizeof(what), "sprites of %d image%s, SDL2 opengles2 over ours", count,
	         count > 1 ? "s" : "");
	bool met = bench_at_least(what, &jobs[1], &jobs[0], target);
	unsigned draw_calls = ours->compositor.stats.draw_calls;
	printf("%s  in %u draw calls, at most %d; bare GLES 2.0 takes %.4g ms, SDL2's software "
	       "%.4g\n",
	       draw_calls <= MAX_DRAW_CALLS ? "ok  " : "MISS", draw_calls, MAX_DRAW_CALLS,
	       jobs[3].seconds * 1e3, jobs[2].seconds * 1e3);
	return met && draw_calls <= MAX_DRAW_CALLS;
}

int main(void)
{
	static struct ours ours;
	static struct theirs gles, software;
	static struct bare bare;
	create_workload();
	init_theirs(&software, "software");
	init_theirs(&gles, "opengles2");
	init_bare(&bare);

	sd_event *loop;
	if (sd_event_new(&loop) < 0)
		fail("cannot make an event loop");
	ours_init(&ours.compositor, loop,
	          &(struct screen_settings){ .output = { .width = WIDTH,
	                                                 .height = HEIGHT,
	                                                 .format = SCANSTAGE_FORMAT_XRGB8888 } });
	build_stage(&ours);
	bool met = compare(&ours, &gles, &software, &bare, IMAGES, 3);
	met &= compare(&ours, &gles, &software, &bare, 1, 2);

	object_unref(&ours.stage->object);
	for (int i = 0; i < IMAGES; i++)
		resource_unref(&images[i]->resource);
	compositor_finish(&ours.compositor);
	egl_finish(&bare.egl);
	sd_event_unref(loop);
	SDL_Quit();
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
