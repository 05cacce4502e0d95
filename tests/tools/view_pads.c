#include <stdio.h>
#include <string.h>

#include "tools/view/pads.h"
#include "unit.h"

static char heard[256];

static void on_button(void *data, int player, const char *button, bool pressed)
{
	size_t used = strlen(heard);
	snprintf(heard + used, sizeof(heard) - used, "%d%c%s ", player, pressed ? '+' : '-',
	         button);
}

static void on_axis(void *data, int player, const char *axis, double value)
{
	size_t used = strlen(heard);
	snprintf(heard + used, sizeof(heard) - used, "%d%s=%.2f ", player, axis, value);
}

static void expect(struct pads *pads, const char *expected)
{
	*heard = '\0';
	SDL_PumpEvents();
	for (SDL_Event event; SDL_PollEvent(&event);)
		pads_handle(pads, &event);
	ck_assert_str_eq(heard, expected);
}

static SDL_Joystick *plug_in(void)
{
	return SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 4,
	                                                  SDL_CONTROLLER_BUTTON_MAX, 0));
}

START_TEST(controllers_are_players)
{
	struct pads pads;
	SDL_SetHint(SDL_HINT_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT, "0x0000/0x0000"); /* real ones */
	pads_init(&pads, (struct pad_listener){ on_button, on_axis, NULL });
	SDL_Joystick *first = plug_in(), *second = plug_in();
	expect(&pads, "");

	SDL_JoystickSetVirtualButton(second, SDL_CONTROLLER_BUTTON_BACK, 1);
	expect(&pads, "2+coin ");
	SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTX, -32768);
	expect(&pads, "1x=-1.00 1+left ");
	SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTX, -14745);
	expect(&pads, "1x=-0.45 ");
	SDL_JoystickSetVirtualAxis(first, SDL_CONTROLLER_AXIS_LEFTX, -1000);
	expect(&pads, "1x=0.00 1-left ");

	SDL_JoystickDetachVirtual(SDL_NumJoysticks() - 1);
	expect(&pads, "2-coin ");
	pads_finish(&pads);
	SDL_Quit();
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_test(tests, controllers_are_players);
}
