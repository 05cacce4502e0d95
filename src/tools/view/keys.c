#include "tools/view/keys.h"

#define KEY(scancode, name) [SDL_SCANCODE_##scancode] = (name)

/* clang-format off */
static const char *const names[SDL_NUM_SCANCODES] = {
	KEY(A, "a"), KEY(B, "b"), KEY(C, "c"), KEY(D, "d"), KEY(E, "e"), KEY(F, "f"), KEY(G, "g"),
	KEY(H, "h"), KEY(I, "i"), KEY(J, "j"), KEY(K, "k"), KEY(L, "l"), KEY(M, "m"), KEY(N, "n"),
	KEY(O, "o"), KEY(P, "p"), KEY(Q, "q"), KEY(R, "r"), KEY(S, "s"), KEY(T, "t"), KEY(U, "u"),
	KEY(V, "v"), KEY(W, "w"), KEY(X, "x"), KEY(Y, "y"), KEY(Z, "z"), KEY(1, "1"), KEY(2, "2"),
	KEY(3, "3"), KEY(4, "4"), KEY(5, "5"), KEY(6, "6"), KEY(7, "7"), KEY(8, "8"), KEY(9, "9"),
	KEY(0, "0"), KEY(RETURN, "enter"), KEY(ESCAPE, "esc"), KEY(BACKSPACE, "backspace"),
	KEY(TAB, "tab"), KEY(SPACE, "space"), KEY(MINUS, "minus"), KEY(EQUALS, "equal"),
	KEY(LEFTBRACKET, "leftbrace"), KEY(RIGHTBRACKET, "rightbrace"), KEY(BACKSLASH, "backslash"),
	KEY(NONUSHASH, "backslash"), KEY(NONUSBACKSLASH, "102nd"), KEY(SEMICOLON, "semicolon"),
	KEY(APOSTROPHE, "apostrophe"), KEY(GRAVE, "grave"), KEY(COMMA, "comma"), KEY(PERIOD, "dot"),
	KEY(SLASH, "slash"), KEY(CAPSLOCK, "capslock"), KEY(F1, "f1"), KEY(F2, "f2"), KEY(F3, "f3"),
	KEY(F4, "f4"), KEY(F5, "f5"), KEY(F6, "f6"), KEY(F7, "f7"), KEY(F8, "f8"), KEY(F9, "f9"),
	KEY(F10, "f10"), KEY(F12, "f12"), KEY(PRINTSCREEN, "sysrq"), KEY(SCROLLLOCK, "scrolllock"),
	KEY(PAUSE, "pause"), KEY(INSERT, "insert"), KEY(HOME, "home"), KEY(PAGEUP, "pageup"),
	KEY(DELETE, "delete"), KEY(END, "end"), KEY(PAGEDOWN, "pagedown"), KEY(RIGHT, "right"),
	KEY(LEFT, "left"), KEY(DOWN, "down"), KEY(UP, "up"), KEY(NUMLOCKCLEAR, "numlock"),
	KEY(KP_DIVIDE, "kpslash"), KEY(KP_MULTIPLY, "kpasterisk"), KEY(KP_MINUS, "kpminus"),
	KEY(KP_PLUS, "kpplus"), KEY(KP_ENTER, "kpenter"), KEY(KP_PERIOD, "kpdot"),
	KEY(KP_EQUALS, "kpequal"), KEY(KP_COMMA, "kpcomma"), KEY(APPLICATION, "compose"),
	KEY(INTERNATIONAL1, "ro"), KEY(INTERNATIONAL3, "yen"), KEY(LCTRL, "leftctrl"),
	KEY(LSHIFT, "leftshift"), KEY(LALT, "leftalt"), KEY(LGUI, "leftmeta"),
	KEY(RCTRL, "rightctrl"), KEY(RSHIFT, "rightshift"), KEY(RALT, "rightalt"),
	KEY(RGUI, "rightmeta"), KEY(KP_0, "kp0"), KEY(KP_1, "kp1"), KEY(KP_2, "kp2"),
	KEY(KP_3, "kp3"), KEY(KP_4, "kp4"), KEY(KP_5, "kp5"), KEY(KP_6, "kp6"), KEY(KP_7, "kp7"),
	KEY(KP_8, "kp8"), KEY(KP_9, "kp9"),
};
/* clang-format on */

const char *key_name(SDL_Scancode scancode)
{
	return scancode < SDL_NUM_SCANCODES ? names[scancode] : NULL;
}
