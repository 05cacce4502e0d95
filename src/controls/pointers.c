#include "controls/pointers.h"

#include "scene/emit/hit.h"
#include "server/events.h"
#include "server/value.h"
#include "shell/shell.h"

#define LEFT_BUTTON 0

static void publish(struct pointers *pointers, enum event event, struct spot spot,
                    struct vec2 point, json_t *params)
{
	json_object_update_new(params, point_to_json(point));
	events_publish_from(pointers->actions->server, spot.screen, event, params);
}

static void publish_at(struct pointers *pointers, enum event event, struct spot spot,
                       json_t *params)
{
	publish(pointers, event, spot, spot_on_canvas(spot), params);
}

/* On a node, or on an opaque background. A picture has no use for a tap. */
static bool hits_overlay(const struct stage *stage, struct vec2 point)
{
	bool is_inside =
		point.x >= 0 && point.x < stage->width && point.y >= 0 && point.y < stage->height;
	return stage->object.parent && is_inside &&
	       (stage_overlay_background(stage).a == 255 || stage_hit(stage, point));
}

/* What holds the "tap" of a playlist that is in view, or NULL. */
static const struct stage *playlist_under(const struct pointers *pointers, struct spot spot)
{
	const struct shell *shell = shell_of(pointers->actions->server->shells, spot.screen);
	const struct stage *controls = shell->is_off ? NULL : shell_playlist_controls(shell);
	return controls && stage_bound_requests(controls, "tap") ? controls : NULL;
}

static void tap(struct pointers *pointers, struct spot spot)
{
	const struct stack *stack = screen_stack(spot.screen);
	const struct stage *stage = NULL;
	const struct node *node = NULL;
	struct vec2 point = spot_on_canvas(spot);
	/* Down through see-through pushes, to the first with a node there or a use for any tap. */
	seen_for_each(i, stack) {
		if (place_is_overlay(i) && !hits_overlay(stack->stages[i], spot_on_stage(spot, i)))
			continue;
		stage = stack->stages[i];
		point = spot_on_stage(spot, i);
		node = stage_hit(stage, point);
		if (node || place_is_overlay(i) || stage_bound_requests(stage, "tap"))
			break;
	}

	/* A picture, or a built-in stage, has no path. */
	bool has_path = stage && stage->object.parent;
	char *path = has_path && node ? object_path(&node->object) : NULL;
	publish(pointers, EVENT_TAP, spot, point,
	        json_pack("{ss? ss?}", "path", path, "stage",
	                  has_path ? stage->object.name : NULL));
	free(path);
	const struct stage *last =
		stage == stack->stages[0] ? playlist_under(pointers, spot) : NULL;
	if (!(stage && actions_tap(pointers->actions, node ? &node->object : &stage->object)) &&
	    last)
		actions_tap(pointers->actions, &last->object);
}

/* Returns whether it was off, so that nobody saw what they touched. */
static bool switch_on(struct pointers *pointers, const struct screen *screen)
{
	struct shell *shell = shell_of(pointers->actions->server->shells, screen);
	bool was_off = shell->is_off;
	shell_set_power(shell, true);
	return was_off;
}

static struct contact contact_begin(struct pointers *pointers, int id, struct spot spot)
{
	bool is_for_playlist = pointers->idle->is_idle && playlist_under(pointers, spot);
	bool is_muted = idle_note_input(pointers->idle);
	is_muted |= switch_on(pointers, spot.screen);
	/* The rest of the hand that wakes. */
	for (size_t i = 0; i < pointers->fingers.count; i++)
		is_muted |= pointers->fingers.items[i].is_muted;
	return (struct contact){ id,
		                 .is_down = true,
		                 .is_muted = is_muted,
		                 .is_for_playlist = is_for_playlist,
		                 .start = spot,
		                 .last = spot };
}

static void contact_move(struct contact *contact, struct spot spot)
{
	contact->last = spot;
	contact->is_no_tap |= spots_are_apart(contact->start, spot);
}

/* Returns whether it was a tap. */
static bool contact_end(struct pointers *pointers, struct contact *contact, bool cancelled)
{
	contact->is_down = false;
	/* Not if `wake` has brought something else, which the finger was not aimed at. */
	bool counts = !contact->is_muted ||
	              (contact->is_for_playlist && playlist_under(pointers, contact->start));
	return !cancelled && !idle_note_input(pointers->idle) && counts && !contact->is_no_tap;
}

static struct spot mouse_spot(struct pointers *pointers)
{
	if (!pointers->mouse.screen) {
		struct screen *screen = screen_next(pointers->actions->server->screens, NULL);
		struct screen_stats stats = screen_stats(screen);
		pointers->mouse = (struct spot){ screen,
			                         { stats.width / 2.0, stats.height / 2.0 },
			                         SPACE_SCREEN };
	}
	return pointers->mouse;
}

void pointers_move_to(struct pointers *pointers, struct spot spot)
{
	pointers->mouse = spot;
	/*
	 * Some touch screens pose as a mouse, which moves and then presses: that press must wake.
	 */
	if (pointers->idle->is_idle)
		return;
	idle_note_input(pointers->idle);
	struct contact *left = &pointers->buttons[LEFT_BUTTON];
	if (left->is_down)
		contact_move(left, spot);
	if (!left->is_down || !left->is_muted)
		publish_at(pointers, EVENT_POINTER, spot, json_pack("{ss}", "action", "move"));
}

void pointers_move_by(struct pointers *pointers, struct vec2 by)
{
	idle_note_input(pointers->idle);
	pointers_move_to(pointers, spot_move(mouse_spot(pointers), by));
}

void pointers_scroll(struct pointers *pointers, struct vec2 by)
{
	idle_note_input(pointers->idle);
	publish_at(pointers, EVENT_POINTER, mouse_spot(pointers),
	           json_pack("{ss s[oo]}", "action", "scroll", "scroll", number_to_json(by.x),
	                     number_to_json(by.y)));
}

static void publish_button(struct pointers *pointers, int button, const char *action)
{
	if (!pointers->buttons[button].is_muted)
		publish_at(pointers, EVENT_POINTER, mouse_spot(pointers),
		           json_pack("{ss ss}", "action", action, "button",
		                     input_pointer_button_names[button]));
}

void pointers_press(struct pointers *pointers, int button)
{
	if (pointers->buttons[button].is_down)
		return;
	pointers->buttons[button] = contact_begin(pointers, button, mouse_spot(pointers));
	publish_button(pointers, button, "down");
}

void pointers_release(struct pointers *pointers, int button, bool cancelled)
{
	struct contact *contact = &pointers->buttons[button];
	if (!contact->is_down)
		return;
	bool is_tap = contact_end(pointers, contact, cancelled);
	publish_button(pointers, button, "up");
	if (is_tap && button == LEFT_BUTTON)
		tap(pointers, contact->start);
}

static struct contact *find_finger(struct pointers *pointers, int id)
{
	for (size_t i = 0; i < pointers->fingers.count; i++)
		if (pointers->fingers.items[i].id == id)
			return &pointers->fingers.items[i];
	return NULL;
}

static void publish_finger(struct pointers *pointers, const struct contact *finger,
                           const char *action)
{
	if (!finger->is_muted)
		publish_at(pointers, EVENT_TOUCH, finger->last,
		           json_pack("{ss si}", "action", action, "id", finger->id));
}

void pointers_touch_down(struct pointers *pointers, int id, struct spot spot)
{
	if (find_finger(pointers, id)) {
		pointers_touch_move(pointers, id, spot);
		return;
	}
	struct contact finger = contact_begin(pointers, id, spot);
	*array_push(&pointers->fingers) = finger;
	publish_finger(pointers, &finger, "down");
}

void pointers_touch_move(struct pointers *pointers, int id, struct spot spot)
{
	struct contact *finger = find_finger(pointers, id);
	if (!finger || (finger->last.at.x == spot.at.x && finger->last.at.y == spot.at.y))
		return;
	finger->is_no_tap |= idle_note_input(pointers->idle);
	contact_move(finger, spot);
	publish_finger(pointers, finger, "move");
}

void pointers_touch_up(struct pointers *pointers, int id, bool cancelled)
{
	struct contact *place = find_finger(pointers, id);
	if (!place)
		return;
	struct contact finger = *place;
	*place = pointers->fingers.items[--pointers->fingers.count];
	bool is_tap = contact_end(pointers, &finger, cancelled);
	publish_finger(pointers, &finger, cancelled ? "cancel" : "up");
	if (is_tap)
		tap(pointers, finger.start);
}

void pointers_init(struct pointers *pointers, struct actions *actions, struct idle *idle)
{
	*pointers = (struct pointers){ .actions = actions, .idle = idle };
}

void pointers_finish(struct pointers *pointers)
{
	array_finish(&pointers->fingers);
}
