#include "text/decimal.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/util.h"

#define DIGITS "0123456789"
#define SPACE " \t\r\n"
#define MAX_EXPONENT 999

static bool has_room(int64_t units)
{
	return llabs(units) <= MAX_DECIMAL_UNITS / 10;
}

bool decimal_set_places(struct decimal *number, int places)
{
	int64_t units = number->units;
	for (int i = number->places; i < places; i++) {
		if (!has_room(units))
			return false;
		units *= 10;
	}
	for (int i = number->places; i > places; i--)
		units = (units + (i > places + 1 ? 0 : units < 0 ? -5 : 5)) / 10;
	*number = (struct decimal){ units, places };
	return true;
}

/* With no zeros at the end of its decimals. */
static struct decimal trim(struct decimal number)
{
	for (; number.places > 0 && number.units % 10 == 0; number.places--)
		number.units /= 10;
	return number;
}

bool decimal_parse(struct decimal *number, const char *text)
{
	text += strspn(text, SPACE);
	int64_t sign = *text == '-' ? -1 : 1;
	text += *text == '-' || *text == '+';
	size_t whole = strspn(text, DIGITS), point = text[whole] == '.';
	size_t length = whole + point + strspn(text + whole + point, DIGITS);
	if (length == point)
		return false;

	*number = (struct decimal){ 0 };
	for (size_t i = 0; i < length; i++) {
		if (i != whole && has_room(number->units)) {
			number->units = 10 * number->units + sign * (text[i] - '0');
			number->places += i > whole;
		} else if (i < whole) {
			number->places--;
		}
	}
	text += length;
	if (*text == 'e' || *text == 'E') {
		char *end;
		long exponent = strtol(++text, &end, 10);
		if (end == text)
			return false;
		number->places -= (int)CLAMP(exponent, -MAX_EXPONENT, MAX_EXPONENT);
		text = end;
	}
	if (text[strspn(text, SPACE)] ||
	    !decimal_set_places(number, CLAMP(number->places, 0, MAX_DECIMAL_DIGITS)))
		return false;
	*number = trim(*number);
	return true;
}

int decimal_spell(struct decimal number, char text[static DECIMAL_TEXT_SIZE])
{
	int length = snprintf(text, DECIMAL_TEXT_SIZE - 1, "%.*" PRId64, number.places + 1,
	                      number.units);
	if (!number.places)
		return length;
	char *point = text + length - number.places;
	memmove(point + 1, point, (size_t)number.places + 1);
	*point = '.';
	return length + 1;
}

void decimals_align(struct decimal *a, struct decimal *b)
{
	struct decimal *coarse = a->places < b->places ? a : b, *fine = coarse == a ? b : a;
	int places = fine->places;
	while (!decimal_set_places(coarse, places))
		places--;
	decimal_set_places(fine, places);
}

bool decimal_add(struct decimal *sum, struct decimal more)
{
	decimals_align(sum, &more);
	sum->units += more.units;
	if (llabs(sum->units) > MAX_DECIMAL_UNITS && sum->places > 0)
		decimal_set_places(sum, sum->places - 1);
	*sum = trim(*sum);
	return llabs(sum->units) <= MAX_DECIMAL_UNITS;
}
