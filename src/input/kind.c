#include "input/kind.h"

#include <limits.h>
#include <linux/input.h>
#include <stdlib.h>
#include <string.h>

#define WORD_BITS (sizeof(unsigned long) * CHAR_BIT)
#define KEY_WORDS ((KEY_CNT + WORD_BITS - 1) / WORD_BITS)

/* How many of each sort a device has. */
struct key_counts {
	int keys, system_keys, pad_buttons, numbered_buttons;
};

/* The kernel writes words as wide as its reader's, also for a 32-bit program on a 64-bit kernel. */
static void parse_bits(const char *text, unsigned long words[static KEY_WORDS])
{
	for (char *end;; text = end) {
		unsigned long word = strtoul(text, &end, 16);
		if (end == text)
			return;
		memmove(words + 1, words, (KEY_WORDS - 1) * sizeof(*words));
		words[0] = word;
	}
}

static bool is_system_key(int code)
{
	return code == KEY_POWER || code == KEY_POWER2 || code == KEY_SLEEP ||
	       code == KEY_SUSPEND || code == KEY_WAKEUP || code == KEY_RESTART ||
	       code == KEY_RFKILL;
}

static bool is_pad_button(int code)
{
	return (code >= BTN_JOYSTICK && code < BTN_DIGI) ||
	       (code >= BTN_DPAD_UP && code <= BTN_DPAD_RIGHT) ||
	       (code >= BTN_TRIGGER_HAPPY1 && code <= BTN_TRIGGER_HAPPY40);
}

static struct key_counts count_keys(const char *keys)
{
	unsigned long words[KEY_WORDS] = { 0 };
	parse_bits(keys, words);
	struct key_counts counts = { 0 };
	for (int code = 0; code < KEY_CNT; code++) {
		if (!(words[code / WORD_BITS] >> (code % WORD_BITS) & 1))
			continue;
		counts.keys += input_key_name(code) && !is_system_key(code);
		counts.system_keys += is_system_key(code);
		counts.pad_buttons += is_pad_button(code);
		counts.numbered_buttons += code >= BTN_0 && code <= BTN_9;
	}
	return counts;
}

enum input_device_kind kind_from_traits(const struct traits *traits)
{
	struct key_counts counts = count_keys(traits->keys);
	int buttons = counts.pad_buttons + counts.numbered_buttons;
	if (traits->bus == BUS_CEC)
		return INPUT_KIND_SYSTEM;
	if (traits->is_touch)
		return INPUT_KIND_TOUCH;
	if (traits->is_tablet)
		return INPUT_KIND_OTHER;
	if (strncmp(traits->phys, "gpio-keys", strlen("gpio-keys")) == 0 &&
	    (counts.keys || buttons))
		return INPUT_KIND_GPIO;
	/* Many keyboards and mice claim a joystick's buttons too, and must not take a player. */
	if (traits->is_keyboard)
		return INPUT_KIND_KEYBOARD;
	if (traits->is_pointer)
		return INPUT_KIND_POINTER;
	if (counts.pad_buttons || (buttons && (traits->has_axes || !counts.keys)))
		return INPUT_KIND_PAD;
	if (counts.keys)
		return INPUT_KIND_KEYBOARD;
	return counts.system_keys || traits->has_switches ? INPUT_KIND_SYSTEM : INPUT_KIND_OTHER;
}
