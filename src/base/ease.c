#include "base/ease.h"

#include <assert.h>
#include <math.h>

#include "base/util.h"

#define FIRST_CURVED (EASE_STEP + 1)
#define BACK_PULL 1.70158 /* overshoots by a tenth */
#define ELASTIC_PERIOD 0.3

/* Each curve is given as it eases in. The other two forms are made from that. */
enum form {
	FORM_IN,
	FORM_OUT,
	FORM_IN_OUT,
	FORM_COUNT,
};

static double quad(double t)
{
	return t * t;
}

static double cubic(double t)
{
	return t * t * t;
}

static double quart(double t)
{
	return quad(quad(t));
}

static double sine(double t)
{
	return 1 - cos(t * M_PI_2);
}

static double expo(double t)
{
	return exp2(10 * (t - 1));
}

static double circ(double t)
{
	return 1 - sqrt(1 - t * t);
}

static double back(double t)
{
	return t * t * (t + BACK_PULL * (t - 1));
}

static double elastic(double t)
{
	return expo(t) * cos(2 * M_PI * (t - 1) / ELASTIC_PERIOD);
}

/* Parabolas of one curvature, each twice as wide as the last, on a span of 11 units. */
static double bounce(double t)
{
	double x = 11 * t;
	double radius = x < 1 ? 0.5 : x < 3 ? 1 : x < 7 ? 2 : 4;
	double middle = 3 * radius - 1;
	return (quad(radius) - quad(x - middle)) / 16;
}

static double (*const curves[])(double) = {
	quad, quad, cubic, quart, sine, expo, circ, back, elastic, bounce,
};

#define FORMS(prefix) prefix "in", prefix "out", prefix "in_out"

const char *const ease_names[] = {
	"linear",          "step",           FORMS(""),      FORMS("quad_"), FORMS("cubic_"),
	FORMS("quart_"),   FORMS("sine_"),   FORMS("expo_"), FORMS("circ_"), FORMS("back_"),
	FORMS("elastic_"), FORMS("bounce_"), NULL,
};

static_assert(LENGTH(ease_names) == FIRST_CURVED + FORM_COUNT * LENGTH(curves) + 1,
              "every curve needs its names");

double ease(int easing, double progress)
{
	if (progress <= 0 || progress >= 1)
		return progress >= 1;
	if (easing < FIRST_CURVED)
		return easing == EASE_LINEAR ? progress : 0;

	double (*curve)(double) = curves[(easing - FIRST_CURVED) / FORM_COUNT];
	switch ((easing - FIRST_CURVED) % FORM_COUNT) {
	case FORM_IN:
		return curve(progress);
	case FORM_OUT:
		return 1 - curve(1 - progress);
	default:
		return progress < 0.5 ? curve(2 * progress) / 2 : 1 - curve(2 - 2 * progress) / 2;
	}
}
