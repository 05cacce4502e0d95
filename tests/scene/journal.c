#include <stdio.h>
#include <string.h>

#include "scene/core/node.h"
#include "scene/core/scene.h"
#include "scene/nodes/sprite.h"
#include "unit.h"

static struct scene scene;
static struct image *image; /* that every random sprite shows */

static void set_up(void)
{
	scene_init(&scene, 320, 240);
	image = image_create(1, 1);
}

static void tear_down(void)
{
	scene_finish(&scene);
	ck_assert_uint_eq(image->resource.references, 1);
	resource_unref(&image->resource);
}

static void write_property(FILE *out, const struct object *object, const struct property *property)
{
	union value value = property_get(property, object);
	if (property->type == PROPERTY_NUMBER)
		fprintf(out, " %s=%a", property->name, value.numbers[0]);
	else if (property->type == PROPERTY_FILE && value.file.path)
		fprintf(out, " %s=%s", property->name, value.file.path);
}

static void write_object(FILE *out, const struct object *object)
{
	fprintf(out, "(%s %s %u", object->type->name, object->name, object->references);
	for (const struct property *const *table = object->type->tables; *table; table++)
		property_for_each(property, *table)
			write_property(out, object, property);

	size_t count = 0;
	list_for_each(struct object, child, &object->children, link) {
		if (child->parent != object ||
		    object_child(object, child->name, strlen(child->name)) != child)
			ck_abort_msg("%s is not linked to %s", child->name, object->name);
		write_object(out, child);
		count++;
	}
	if (count != object->children_by_name.count)
		ck_abort_msg("%s has a stale name", object->name);
	fputc(')', out);
}

/* All that random_change can change, as text. The caller frees it. */
static char *snapshot(const struct scene *of)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);
	write_object(out, of->root);
	fclose(out);
	return text;
}

static struct object *random_object(struct object *from, uint64_t *seed)
{
	size_t count = from->children_by_name.count;
	if (count == 0 || unit_random(seed) % 4 == 0)
		return from;
	struct list *link = from->children.next;
	for (size_t skip = unit_random(seed) % count; skip > 0; skip--)
		link = link->next;
	return random_object(CONTAINER_OF(link, struct object, link), seed);
}

/* Few names, so that many an add replaces something. Many are refused, too. */
static void random_add(struct scene *to, struct object *parent, uint64_t *seed)
{
	static const char *const names[] = { "a", "b", "c", "d", "e", AUTOMATIC_CAMERA };
	static const char *const types[] = {
		"stage", "group", "group", "rect", "sprite", "camera2d"
	};
	struct error error;
	const struct object_type *type =
		object_type_find(types[unit_random(seed) % LENGTH(types)], &error);
	scene_add(to, parent, type, names[unit_random(seed) % LENGTH(names)], &error);
}

static void random_set(struct scene *in, struct object *object, uint64_t *seed)
{
	const struct property *x = property_find_in(object->type->tables, "x");
	if (x)
		scene_set(in, object, x,
		          (union value){ .numbers = { unit_random_between(seed, -9, 9) } });
	if (object->type == &sprite_type.base) {
		resource_ref(&image->resource);
		struct file_value file = { xasprintf("%u.png", (unsigned)unit_random(seed)),
			                   &image->resource, NULL };
		scene_set(in, object, property_find_in(object->type->tables, "image"),
		          (union value){ .file = file });
	}
}

static void random_changes(struct scene *in, uint64_t seed)
{
	for (uint64_t left = unit_random(&seed) % 40; left > 0; left--) {
		struct object *object = random_object(in->root, &seed);
		uint64_t choice = unit_random(&seed) % 16;
		if (choice == 0 && object->parent)
			scene_remove(in, object);
		else if (choice < 5)
			random_set(in, object, &seed);
		else
			random_add(in, object, &seed);
	}
}

/* The twin sees only the changes that are kept. */
START_TEST(changes_that_are_rolled_back_leave_no_trace)
{
	uint64_t seed = (uint64_t)_i;
	struct scene twin;
	scene_init(&twin, 320, 240);
	int undone = 0;
	for (int round = 0; round < 100; round++) {
		uint64_t kept = unit_random(&seed);
		random_changes(&twin, kept);
		scene_commit(&twin);
		random_changes(&scene, kept);
		scene_commit(&scene);

		random_changes(&scene, unit_random(&seed));
		char *tried = snapshot(&scene);
		scene_roll_back(&scene);
		char *restored = snapshot(&scene), *expected = snapshot(&twin);
		ck_assert_msg(strcmp(restored, expected) == 0, "round %d left a trace", round);
		undone += strcmp(tried, restored) != 0;
		free(tried);
		free(restored);
		free(expected);
	}
	ck_assert_int_gt(undone, 50);
	scene_finish(&twin);
}
END_TEST

static struct object *held;
static char *committed;
static int looks;

static char *snapshot_of_held(void)
{
	ck_assert_ptr_eq(scene_find(&scene, "a", NULL), held);
	return snapshot(&(struct scene){ .root = held });
}

static void look(void *data)
{
	char *seen = snapshot_of_held();
	ck_assert_msg(strcmp(seen, committed) == 0, "a frame would show %s", seen);
	free(seen);
	looks++;
}

static void yield(void)
{
	scene_look_back(&scene, look, NULL);
}

static void note_commit(void *data)
{
	scene.hooks.yield = NULL;
}

/* The twin is never looked at. */
START_TEST(frames_see_no_part_of_a_change_and_do_not_disturb_it)
{
	uint64_t seed = (uint64_t)_i;
	struct scene twin;
	scene_init(&twin, 320, 240);
	scene.hooks.committed = note_commit;
	for (int round = 0; round < 100; round++) {
		if (!scene_find(&scene, "a", NULL)) {
			scene_add(&scene, scene.root, &stage_type, "a", &(struct error){ 0 });
			scene_add(&twin, twin.root, &stage_type, "a", &(struct error){ 0 });
			scene_commit(&scene);
			scene_commit(&twin);
		}
		held = object_ref(scene_find(&scene, "a", NULL));
		committed = snapshot_of_held();
		scene.hooks.yield = yield;
		for (int part = 0; part < 4; part++) {
			uint64_t changes = unit_random(&seed);
			random_changes(&twin, changes);
			random_changes(&scene, changes);
			yield();
		}
		(round % 2 ? scene_commit : scene_roll_back)(&twin);
		(round % 2 ? scene_commit : scene_roll_back)(&scene);
		scene.hooks.yield = NULL;
		object_unref(held);
		char *result = snapshot(&scene), *expected = snapshot(&twin);
		ck_assert_msg(strcmp(result, expected) == 0, "round %d ends differently", round);
		free(result);
		free(expected);
		free(committed);
	}
	ck_assert_int_gt(looks, 500);
	scene_finish(&twin);
}
END_TEST

static void *add(struct object *parent, const struct object_type *type, const char *name)
{
	struct error error;
	struct object *object = scene_add(&scene, parent, type, name, &error);
	ck_assert_msg(object, "%s", error.message);
	return object;
}

static void set_x(struct object *object, double x)
{
	scene_set(&scene, object, property_find_in(object->type->tables, "x"),
	          (union value){ .numbers = { x } });
}

START_TEST(only_a_kept_difference_marks_its_stage_as_changed)
{
	struct stage *stage = add(scene.root, &stage_type, "s"),
		     *other = add(scene.root, &stage_type, "t");
	struct object *rect = add(&stage->object, &rect_type.base, "r");
	scene_commit(&scene);
	unsigned revision = stage->revision, others = other->revision;

	set_x(rect, 1);
	scene_roll_back(&scene);
	set_x(rect, 0);
	scene_commit(&scene);
	ck_assert(stage->revision == revision);

	set_x(rect, 1);
	scene_commit(&scene);
	ck_assert(stage->revision != revision && other->revision == others);
}
END_TEST

static void look_at_nothing(void *data)
{
	looks++;
}

/* As when a transition away from it ends. */
START_TEST(a_stage_may_leave_the_screen_in_the_middle_of_a_change)
{
	struct object *stage = add(scene.root, &stage_type, "s");
	struct object *first = add(stage, &rect_type.base, "a");
	scene_commit(&scene);

	object_ref(stage);
	struct object *second = add(stage, &rect_type.base, "b");
	object_unref(stage);
	scene_remove(&scene, first);
	scene_look_back(&scene, look_at_nothing, NULL);
	scene_commit(&scene);
	ck_assert_ptr_eq(stage->children.prev, &second->link);
}
END_TEST

static void animate(struct object *object, const char *name)
{
	struct animation *animation = animation_create(object, 1);
	animation->timing.lap = 1000;
	animation->channels[0].tween =
		(struct tween){ .property = property_find_in(object->type->tables, name),
		                .to = { 9, 9 } };
	scene_animate(&scene, animation);
	scene_commit(&scene);
}

START_TEST(frames_go_on_unless_an_animation_may_clash_with_a_change)
{
	struct object *stage = object_ref(add(scene.root, &stage_type, "s"));
	struct object *sprite = add(stage, &sprite_type.base, "a");
	animate(sprite, (const char *[]){ "x", "speed", "margin" }[_i]);
	scene_set(&scene, sprite, property_find_in(sprite->type->tables, "spacing"),
	          (union value){ .integer = 1 });
	looks = 0;
	scene_look_back(&scene, look_at_nothing, NULL);
	scene_commit(&scene);
	ck_assert_int_eq(looks, _i < 2);
	object_unref(stage);
}
END_TEST

static void draw_later(void *data)
{
	struct stage *stage = (struct stage *)scene_find(&scene, "s", NULL);
	stage->time += 500;
	animations_advance(stage);
}

START_TEST(a_value_that_frames_have_moved_on_is_drawn_again_as_it_was_set)
{
	struct stage *stage = object_ref(add(scene.root, &stage_type, "s"));
	struct object *rect = add(&stage->object, &rect_type.base, "r");
	animate(rect, "x");
	set_x(rect, 0);
	scene_look_back(&scene, draw_later, NULL);
	unsigned revision = stage->revision;
	scene_commit(&scene);
	ck_assert(((struct node *)rect)->x == 0 && stage->revision != revision);
	object_unref(&stage->object);
}
END_TEST

START_TEST(a_replacement_takes_the_place_of_the_old_object)
{
	struct object *stage = add(scene.root, &stage_type, "s");
	struct object *before = add(stage, &rect_type.base, "a");
	add(stage, &rect_type.base, "b");
	struct object *after = add(stage, &rect_type.base, "c");
	struct object *replacement = add(stage, &group_type.base, "b");
	scene_commit(&scene);
	ck_assert_ptr_eq(scene_find(&scene, "s/b", NULL), replacement);
	ck_assert(replacement->link.prev == &before->link &&
	          replacement->link.next == &after->link);
}
END_TEST

START_TEST(an_owner_takes_only_its_own_objects_with_it)
{
	struct object *stage = add(scene.root, &stage_type, "s");
	struct object *group = add(stage, &group_type.base, "theirs");
	struct object *mine = add(group, &rect_type.base, "mine");
	group->owner = 1;
	mine->owner = scene_find(&scene, "s/camera", NULL)->owner = 2;
	scene_remove_owned(&scene, 2);
	scene_commit(&scene);
	ck_assert_ptr_eq(scene_find(&scene, "s/theirs", NULL), group);
	ck_assert_ptr_null(scene_find(&scene, "s/theirs/mine", NULL));
	ck_assert_uint_eq(scene_find(&scene, "s/camera", NULL)->owner, 0);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_loop_test(tests, changes_that_are_rolled_back_leave_no_trace, 0, 5);
	tcase_add_loop_test(tests, frames_see_no_part_of_a_change_and_do_not_disturb_it, 0, 5);
	tcase_add_test(tests, only_a_kept_difference_marks_its_stage_as_changed);
	tcase_add_test(tests, a_stage_may_leave_the_screen_in_the_middle_of_a_change);
	tcase_add_loop_test(tests, frames_go_on_unless_an_animation_may_clash_with_a_change, 0, 3);
	tcase_add_test(tests, a_value_that_frames_have_moved_on_is_drawn_again_as_it_was_set);
	tcase_add_test(tests, a_replacement_takes_the_place_of_the_old_object);
	tcase_add_test(tests, an_owner_takes_only_its_own_objects_with_it);
}
