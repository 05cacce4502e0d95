/* Turning meshes against a bare GLES 2.0 program: the same lit rings, to the last pixel drawn. */
#include <GLES2/gl2.h>
#include <GLES2/gl2ext.h>
#include <stdlib.h>

#include "bare.h"
#include "bench.h"
#include "scene/core/camera.h"
#include "scene/nodes/mesh.h"

#define WIDTH 640
#define HEIGHT 480
#define MESHES 100
#define AROUND 25
#define ACROSS 10 /* so 500 triangles */
#define ROUNDS 61

struct ours {
	int frame;
	struct compositor compositor;
	struct stage *stage;
	struct mesh *meshes[MESHES];
};

struct bare {
	int frame;
	struct egl egl;
	GLint placement, light;
};

static struct model *create_ring(void)
{
	struct model *model = model_create();
	struct model_part *part = array_push(&model->parts);
	*part = (struct model_part){ 0 };
	for (int i = 0; i < AROUND * ACROSS; i++) {
		int row = i / ACROSS, column = i % ACROSS;
		double a = 2 * M_PI * row / AROUND, b = 2 * M_PI * column / ACROSS;
		struct vec3 out = { cos(a), sin(a), 0 };
		struct vec3 normal = vec3_combine(out, cos(b), (struct vec3){ 0, 0, 1 }, sin(b));
		struct model_vertex *vertex = array_push(&part->vertices);
		*vertex = (struct model_vertex){ .color = { 220, (uint8_t)(8 * row), 60, 255 } };
		vec3_to_floats(vertex->position, vec3_combine(out, 22, normal, 8));
		vec3_to_floats(vertex->normal, normal);
		static const int steps[][2] = { { 0, 0 }, { 1, 0 }, { 1, 1 },
			                        { 0, 0 }, { 1, 1 }, { 0, 1 } };
		for (size_t j = 0; j < LENGTH(steps); j++)
			*array_push(&part->indices) =
				(uint16_t)((row + steps[j][0]) % AROUND * ACROSS +
			                   (column + steps[j][1]) % ACROSS);
	}
	model->high = (struct vec3){ 30, 30, 8 };
	model->low = vec3_scale(model->high, -1);
	model->triangles = part->indices.count / 3;
	return model;
}

static struct vec3 place(int mesh)
{
	int row = mesh / 10;
	return (struct vec3){ 32 + 64 * (mesh % 10), 24 + 48 * row, 10 * (mesh % 7) };
}

static double yaw(int mesh, int frame)
{
	return 7 * mesh + 2 * frame;
}

static void init_ours(struct ours *ours, sd_event *loop, struct model *model)
{
	static const struct screen_settings settings = {
		.output = { .width = WIDTH, .height = HEIGHT, .format = SCANSTAGE_FORMAT_XRGB8888 }
	};
	ours_init(&ours->compositor, loop, &settings);
	ours->stage = stage_create(&stage_type, "meshes", WIDTH, HEIGHT);
	camera_for_each(flat, ours->stage) {
		object_detach(&flat->object);
		object_unref(&flat->object);
		break;
	}
	object_add(&ours->stage->object, &camera3d_type.base, "eye");
	for (int i = 0; i < MESHES; i++) {
		struct mesh *mesh = object_add(&ours->stage->object, &mesh_type.base, NULL);
		mesh->model.content = resource_ref(&model->resource);
		mesh->node.x = place(i).x - WIDTH / 2.0;
		mesh->node.y = place(i).y - HEIGHT / 2.0;
		mesh->node.z = place(i).z + focal_length(HEIGHT, 60);
		ours->meshes[i] = mesh;
	}
}

static void draw_ours(void *data)
{
	struct ours *ours = data;
	ours->frame++;
	for (int i = 0; i < MESHES; i++)
		ours->meshes[i]->node.tilt_y = yaw(i, ours->frame);
	ours_draw(&ours->compositor, ours->stage);
}

static void point_at(GLuint program, const char *name, GLenum type, size_t offset)
{
	bare_point_at(program, name, 3, type, sizeof(struct model_vertex), offset);
}

static void init_bare(struct bare *bare, const struct model_part *part)
{
	GLuint program =
		bare_init(&bare->egl, WIDTH, HEIGHT,
	                  "uniform mat4 placement; uniform vec3 light; varying vec3 lit;"
	                  "attribute vec3 position, normal, color; void main() {"
	                  "lit = color * (0.52 + 0.6 * max(dot(normal, light), 0.0));"
	                  "gl_Position = placement * vec4(position, 1.0); }",
	                  "varying highp vec3 lit; void main() { gl_FragColor = vec4(lit, 1.0); }");
	bare->placement = glGetUniformLocation(program, "placement");
	bare->light = glGetUniformLocation(program, "light");

	GLuint depth, buffers[2];
	glGenRenderbuffers(1, &depth);
	glBindRenderbuffer(GL_RENDERBUFFER, depth);
	glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24_OES, WIDTH, HEIGHT);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
	glGenBuffers(LENGTH(buffers), buffers);
	glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
	glBufferData(GL_ARRAY_BUFFER,
	             (GLsizeiptr)(part->vertices.count * sizeof(struct model_vertex)),
	             part->vertices.items, GL_STATIC_DRAW);
	glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
	glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(part->indices.count * sizeof(uint16_t)),
	             part->indices.items, GL_STATIC_DRAW);
	point_at(program, "position", GL_FLOAT, offsetof(struct model_vertex, position));
	point_at(program, "normal", GL_FLOAT, offsetof(struct model_vertex, normal));
	point_at(program, "color", GL_UNSIGNED_BYTE, offsetof(struct model_vertex, color));
	glEnable(GL_DEPTH_TEST);
	glEnable(GL_CULL_FACE);
	glFrontFace(GL_CW);
}

static void draw_bare(void *data)
{
	struct bare *bare = data;
	bare->frame++;
	egl_make_current(&bare->egl);
	glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
	double focal = focal_length(HEIGHT, 60);
	for (int i = 0; i < MESHES; i++) {
		struct affine axes = AFFINE_IDENTITY;
		axes_turn(&axes.z, &axes.x, yaw(i, bare->frame));
		struct vec3 eye = { WIDTH / 2.0, HEIGHT / 2.0, -focal },
			    light = { -0.36, -0.48, -0.8 };
		struct vec3 columns[] = { axes.x, axes.y, axes.z, vec3_subtract(place(i), eye) };
		float matrix[4][4];
		for (int j = 0; j < 4; j++) {
			matrix[j][0] = (float)(columns[j].x * focal * 2 / WIDTH);
			matrix[j][1] = (float)(columns[j].y * focal * 2 / HEIGHT);
			matrix[j][2] = (float)(columns[j].z - (j == 3 ? 0.2 : 0));
			matrix[j][3] = (float)columns[j].z;
		}
		glUniformMatrix4fv(bare->placement, 1, GL_FALSE, matrix[0]);
		glUniform3f(bare->light, (float)vec3_dot(light, axes.x),
		            (float)vec3_dot(light, axes.y), (float)vec3_dot(light, axes.z));
		glDrawElements(GL_TRIANGLES, 6 * AROUND * ACROSS, GL_UNSIGNED_SHORT, NULL);
	}
	glFinish();
}

static int compare_ratios(const void *a, const void *b)
{
	const struct bench_job *first = a, *second = b;
	double gap = first[0].seconds / first[1].seconds - second[0].seconds / second[1].seconds;
	return (gap > 0) - (gap < 0);
}

int main(void)
{
	static struct ours ours;
	static struct bare bare;
	sd_event *loop;
	if (sd_event_new(&loop) < 0)
		fail("cannot make an event loop");
	struct model *model = create_ring();
	init_ours(&ours, loop, model);
	init_bare(&bare, model->parts.items);

	/* The median round, since one moment with a core to itself would favour either. */
	struct bench_job rounds[ROUNDS][2];
	for (int i = 0; i < ROUNDS; i++) {
		rounds[i][0] = (struct bench_job){ .run = draw_ours, .data = &ours };
		rounds[i][1] = (struct bench_job){ .run = draw_bare, .data = &bare };
		bench_measure(rounds[i], LENGTH(rounds[i]), 1);
	}
	qsort(rounds, ROUNDS, sizeof(*rounds), compare_ratios);
	const struct bench_job *jobs = rounds[ROUNDS / 2];
	bare_check_frame(&bare.egl, &ours.compositor, 1.0 / 200); /* some on edges */
	bool met = bench_at_most("100 meshes of 500 triangles, over bare GLES 2.0", &jobs[0],
	                         &jobs[1], 1.2);

	object_unref(&ours.stage->object);
	resource_unref(&model->resource);
	compositor_finish(&ours.compositor);
	egl_finish(&bare.egl);
	sd_event_unref(loop);
	return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
