#include "tools/view/pads.h"

#include <math.h>

#include "base/util.h"

/* As the daemon has them for its own pads. */
#define DEAD_ZONE 0.1
#define PRESS_AT 0.5
#define RELEASE_BELOW 0.4

#define BUTTON(name) SDL_CONTROLLER_BUTTON_##name
#define AXIS(name) SDL_CONTROLLER_AXIS_##name

static const struct button {
	const char *name;
	SDL_GameControllerButton button;
	SDL_GameControllerAxis axis;
	int sign; /* the way in which the axis presses it too, or 0 */
} buttons[PAD_BUTTONS] = {
	{ "up", BUTTON(DPAD_UP), AXIS(LEFTY), -1 },
	{ "down", BUTTON(DPAD_DOWN), AXIS(LEFTY), 1 },
	{ "left", BUTTON(DPAD_LEFT), AXIS(LEFTX), -1 },
	{ "right", BUTTON(DPAD_RIGHT), AXIS(LEFTX), 1 },
	{ "l2", BUTTON(INVALID), AXIS(TRIGGERLEFT), 1 },
	{ "r2", BUTTON(INVALID), AXIS(TRIGGERRIGHT), 1 },
	{ "a", .button = BUTTON(A) },
	{ "b", .button = BUTTON(B) },
	{ "x", .button = BUTTON(X) },
	{ "y", .button = BUTTON(Y) },
	{ "l", .button = BUTTON(LEFTSHOULDER) },
	{ "r", .button = BUTTON(RIGHTSHOULDER) },
	{ "coin", .button = BUTTON(BACK) },
	{ "start", .button = BUTTON(START) },
	{ "menu", .button = BUTTON(GUIDE) },
};

static const char *const axis_names[PAD_AXES] = {
	[AXIS(LEFTX)] = "x",
	[AXIS(LEFTY)] = "y",
	[AXIS(RIGHTX)] = "rx",
	[AXIS(RIGHTY)] = "ry",
};

static double read_axis(const struct pad *pad, SDL_GameControllerAxis axis)
{
	if (!pad->controller)
		return 0;
	double value = SDL_GameControllerGetAxis(pad->controller, axis) / 32767.0;
	return fabs(value) < DEAD_ZONE ? 0 : MAX(value, -1);
}

static bool read_button(const struct pad *pad, const struct button *button, bool was_pressed)
{
	return pad->controller && (SDL_GameControllerGetButton(pad->controller, button->button) ||
	                           button->sign * read_axis(pad, button->axis) >=
	                                   (was_pressed ? RELEASE_BELOW : PRESS_AT));
}

static void report_changes(struct pad *pad, int player, const struct pad_listener *listener)
{
	for (int i = 0; i < PAD_AXES; i++) {
		double value = read_axis(pad, i);
		if (value != pad->values[i])
			listener->axis(listener->data, player, axis_names[i], value);
		pad->values[i] = value;
	}
	for (int i = 0; i < PAD_BUTTONS; i++) {
		bool is_pressed = read_button(pad, &buttons[i], pad->is_pressed[i]);
		if (is_pressed != pad->is_pressed[i])
			listener->button(listener->data, player, buttons[i].name, is_pressed);
		pad->is_pressed[i] = is_pressed;
	}
}

static void add(struct pads *pads, int device)
{
	if (SDL_GameControllerFromInstanceID(SDL_JoystickGetDeviceInstanceID(device)))
		return;
	for (struct pad *pad = pads->players; pad < pads->players + PAD_PLAYERS; pad++) {
		if (!pad->controller) {
			pad->controller = SDL_GameControllerOpen(device);
			return;
		}
	}
}

void pads_handle(struct pads *pads, const SDL_Event *event)
{
	if (event->type < SDL_CONTROLLERAXISMOTION || event->type > SDL_CONTROLLERDEVICEREMAPPED)
		return;
	if (event->type == SDL_CONTROLLERDEVICEADDED)
		add(pads, event->cdevice.which);
	for (int i = 0; i < PAD_PLAYERS; i++) {
		struct pad *pad = &pads->players[i];
		if (pad->controller && !SDL_GameControllerGetAttached(pad->controller)) {
			SDL_GameControllerClose(pad->controller);
			pad->controller = NULL;
		}
		report_changes(pad, i + 1, &pads->listener);
	}
}

void pads_init(struct pads *pads, struct pad_listener listener)
{
	*pads = (struct pads){ .listener = listener };
	SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* without it, there are just no pads */
}

void pads_finish(struct pads *pads)
{
	SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER); /* closes them */
}
