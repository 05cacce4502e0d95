#include "scene/core/variables.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/alloc.h"
#include "base/clock.h"
#include "base/ease.h"
#include "scene/animation/timing.h"

/* How often a count is looked at: sooner than the next frame, unless it seldom changes. */
#define LOOKS_PER_CHANGE 16
#define SHORTEST_LOOK (4 * NS_PER_MS)
#define LONGEST_LOOK (50 * NS_PER_MS)

static struct variable *allocate(const char *name, size_t length, bool is_number)
{
	struct variable *variable = xcalloc(1, sizeof(*variable) + length + 1);
	snprintf(variable->name, sizeof(variable->name), "%s", name);
	variable->is_number = is_number;
	variable->length = length;
	return variable;
}

struct variable *variable_create(const char *name, const char *value, bool is_number)
{
	struct variable *variable = allocate(name, strlen(value), is_number);
	memcpy(variable->value, value, variable->length);
	return variable;
}

struct variable *variable_create_counting(const char *name, struct counting count)
{
	struct variable *variable = allocate(name, DECIMAL_TEXT_SIZE, true);
	variable->count = count;
	decimal_spell(count.duration ? count.from : count.to, variable->value);
	return variable;
}

/* Gives the number at `time`, and returns when to look again. */
static int64_t follow(struct counting *count, int64_t time, struct decimal *number)
{
	int64_t end = count->start + count->duration;
	struct decimal to = *number = count->to;
	if (time >= end) {
		count->duration = 0;
		return NEVER;
	}
	*number = count->from;
	decimals_align(number, &to);
	int64_t way = to.units - number->units;
	double progress = (double)(time - count->start) / (double)count->duration;
	number->units += llround((double)way * ease(count->easing, progress));
	int64_t look = count->duration / (llabs(way) + 1) / LOOKS_PER_CHANGE;
	return MIN(time + CLAMP(look, SHORTEST_LOOK, LONGEST_LOOK), end);
}

int64_t variables_count(struct variables *variables, int64_t time, struct table *changed)
{
	int64_t due = NEVER;
	variables->counted = MAX(variables->counted, time);
	list_for_each(struct variable, variable, &variables->all, link) {
		if (!variable->count.duration)
			continue;
		struct decimal number;
		int64_t next = follow(&variable->count, variables->counted, &number);
		due = MIN(due, next);
		char text[DECIMAL_TEXT_SIZE];
		decimal_spell(number, text);
		if (strcmp(text, variable->value) != 0) {
			memcpy(variable->value, text, strlen(text) + 1);
			table_put(changed, variable->name, variable);
			variables->version++;
		}
	}
	return due;
}

struct scene_root {
	struct object object;
	struct variables variables;
};

static void finish_root(struct object *root)
{
	struct variables *variables = variables_of(root);
	list_for_each_safe(struct variable, variable, &variables->all, link)
		free(variable);
	table_finish(&variables->by_name);
}

static const struct object_type root_type = {
	.name = "scene",
	.kind = OBJECT_ROOT,
	.child_kinds = 1U << OBJECT_STAGE,
	.size = sizeof(struct scene_root),
	.finish = finish_root,
};

struct object *scene_root_create(void)
{
	struct scene_root *root = object_create(&root_type, "");
	root->variables.version = 1;
	root->variables.time_expires = NEVER;
	list_init(&root->variables.all);
	return &root->object;
}

void variables_exchange(struct variables *variables, struct variable *removed,
                        struct variable *added, struct list *place)
{
	if (added) {
		list_insert_after(place, &added->link);
		table_put(&variables->by_name, added->name, added);
		variables->bytes += added->length;
	} else if (removed) {
		table_remove(&variables->by_name, removed->name);
	}
	if (removed) {
		list_remove(&removed->link);
		variables->bytes -= removed->length;
	}
	variables->version++;
	variables->edits++;
}

static const char *look_up(const void *data, const char *name)
{
	const struct variables *variables = data;
	const struct variable *variable = variables ? table_get(&variables->by_name, name) : NULL;
	return variable ? variable->value : NULL;
}

char *variables_expand(const struct variables *variables, const char *template)
{
	struct template_time shown = {
		.now = variables && variables->now ? variables->now(variables->clock) : time(NULL),
		.expires = variables ? variables->time_expires : NEVER,
	};
	char *text = template_expand(template, look_up, variables, &shown);
	/* As a text's cache is, this is only a note of what has been worked out. */
	if (variables)
		((struct variables *)variables)->time_expires = shown.expires;
	return text;
}

struct variables *variables_of(const struct object *object)
{
	while (object->parent)
		object = object->parent;
	return object->type->kind == OBJECT_ROOT ? &((struct scene_root *)object)->variables : NULL;
}
