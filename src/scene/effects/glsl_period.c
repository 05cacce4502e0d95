/*
 * Follows `time` through sums, constant factors and variables. If it always ends in a periodic
 * function, it can be wrapped where nobody sees it. Whatever is not understood counts against that.
 */
#include "scene/effects/glsl_period.h"

#include <math.h>
#include <stdlib.h>

#include "base/util.h"
#include "scene/effects/glsl_token.h"

#define MAX_NAMES 64
#define MAX_PERIODS 64
#define MAX_NESTING 64
#define MAX_REPEATS 65536
/* In seconds. A float keeps the longest to the slip, which is by how much a wrap may miss. */
#define LONGEST_PERIOD 16384
#define MAX_SLIP 1e-3

/* rate * time + rest. Either is NaN if it is no known constant. */
struct term {
	double rate, rest;
};

static const struct term timeless = { 0, NAN };

struct reader {
	struct token first, token;
	const char *macros_end;
	struct name {
		struct token token;
		struct term term;
	} names[MAX_NAMES];
	double periods[MAX_PERIODS];
	int name_count, period_count, nesting;
	bool is_lost;
};

static bool take(struct reader *reader, const char *text)
{
	bool matches = is(reader->token, text);
	if (matches)
		reader->token = next(reader->token);
	return matches;
}

static const struct name *find_name(const struct reader *reader, struct token token)
{
	for (const struct name *name = reader->names; name < reader->names + reader->name_count;
	     name++)
		if (is_same(name->token, token))
			return name;
	return NULL;
}

/* For a term that goes where it cannot be followed. */
static void drop(struct reader *reader, struct term term)
{
	reader->is_lost |= term.rate != 0;
}

static struct term read_sum(struct reader *reader);

static double period_of(struct token function, struct term second_argument)
{
	if (is(function, "sin") || is(function, "cos") || is(function, "tan"))
		return 2 * M_PI;
	return is(function, "fract") ? 1 : is(function, "mod") ? second_argument.rest : NAN;
}

static struct term read_call(struct reader *reader, struct token function)
{
	struct term first = read_sum(reader), last = timeless;
	while (take(reader, ","))
		drop(reader, last = read_sum(reader));
	double period = fabs(period_of(function, last) / first.rate);
	if (take(reader, ")") && isnormal(period) && reader->period_count < MAX_PERIODS)
		reader->periods[reader->period_count++] = period;
	else
		drop(reader, first);
	return timeless;
}

static struct term read_operand(struct reader *reader)
{
	struct token token = reader->token;
	if (take(reader, "(")) {
		struct term term = read_sum(reader);
		if (take(reader, ")"))
			return term;
		drop(reader, term);
		return timeless;
	}
	if (strspn(token.at + (*token.at == '.'), DIGITS)) {
		char *end;
		double number = strtod(token.at, &end);
		reader->token = token_from(end);
		return (struct term){ 0, number };
	}
	if (!strspn(token.at, WORD))
		return timeless;
	reader->token = next(token);
	if (is(token, "time"))
		return (struct term){ 1, 0 };
	const struct name *name = find_name(reader, token);
	return name ? name->term : take(reader, "(") ? read_call(reader, token) : timeless;
}

static struct term read_factor(struct reader *reader)
{
	reader->is_lost |= reader->nesting == MAX_NESTING;
	if (reader->is_lost)
		return timeless;
	double sign = take(reader, "-") ? -1 : 1;
	reader->nesting++;
	struct term term = read_operand(reader);
	reader->nesting--;
	while (take(reader, ".")) /* a swizzle */
		reader->token = next(reader->token);
	return (struct term){ sign * term.rate, sign * term.rest };
}

static double scale_rate(double rate, struct term factor)
{
	return rate == 0 ? 0 : factor.rate == 0 ? rate * factor.rest : NAN;
}

static struct term read_product(struct reader *reader)
{
	struct term a = read_factor(reader);
	for (bool divides; (divides = take(reader, "/")) || take(reader, "*");) {
		struct term b = read_factor(reader);
		if (divides) {
			drop(reader, b);
			b.rest = 1 / b.rest;
		}
		a = (struct term){ scale_rate(a.rate, b) + scale_rate(b.rate, a), a.rest * b.rest };
	}
	return a;
}

static struct term read_sum(struct reader *reader)
{
	struct term a = read_product(reader);
	while (take(reader, "+") || is(reader->token, "-")) {
		struct term b = read_product(reader);
		a = (struct term){ a.rate + b.rate, a.rest + b.rest };
	}
	return a;
}

/* A macro may use a name before it is declared. */
static bool may_be_in_macro(const struct reader *reader, struct token name)
{
	for (struct token token = reader->first; token.at < reader->macros_end; token = next(token))
		if (token.at != name.at && is_same(token, name))
			return true;
	return false;
}

static void define(struct reader *reader, struct token name, struct term term)
{
	if (term.rate == 0 && isnan(term.rest))
		return;
	if (reader->name_count == MAX_NAMES || (term.rate != 0 && may_be_in_macro(reader, name)))
		drop(reader, term);
	else
		reader->names[reader->name_count++] = (struct name){ name, term };
}

/* Scopes are not tracked, so a name that matters must mean one thing throughout. */
static struct token read_new_name(struct reader *reader)
{
	struct token name = reader->token;
	reader->is_lost |= is(name, "time") || find_name(reader, name);
	reader->token = next(name);
	return name;
}

/* Only a macro of one factor means the same wherever it is put. */
static void read_macro(struct reader *reader)
{
	const char *line_end = reader->token.at + strcspn(reader->token.at, "\n");
	reader->macros_end = line_end;
	struct token name = read_new_name(reader);
	if (reader->token.at > line_end || name.at[name.length] == '(')
		return;
	struct term term = read_factor(reader);
	if (reader->token.at >= line_end)
		define(reader, name, term);
	else
		drop(reader, term);
}

/* A variable that holds time cannot change unseen, since to name it again is to use it. */
static void read_variables(struct reader *reader, bool is_constant)
{
	do {
		struct token name = read_new_name(reader);
		if (!take(reader, "="))
			return;
		struct term term = read_sum(reader);
		term.rest = is_constant ? term.rest : NAN;
		if (is(reader->token, ";") || is(reader->token, ","))
			define(reader, name, term);
		else
			drop(reader, term);
	} while (take(reader, ","));
}

static bool is_float_type(struct token token)
{
	return is(token, "float") || is(token, "vec2") || is(token, "vec3") || is(token, "vec4");
}

static void read_statement(struct reader *reader)
{
	bool is_constant = take(reader, "const");
	struct token first = reader->token;
	if (take(reader, "define")) {
		read_macro(reader);
	} else if (is_float_type(first) && !is(next(first), "(")) {
		reader->token = next(first);
		read_variables(reader, is_constant);
	} else {
		drop(reader, read_sum(reader));
		if (reader->token.at == first.at)
			reader->token = next(first);
	}
}

static bool suits_all(const struct reader *reader, double seconds)
{
	for (int i = 0; i < reader->period_count; i++)
		if (fabs(remainder(seconds, reader->periods[i])) >
		    MIN(MAX_SLIP, reader->periods[i] / 256))
			return false;
	return true;
}

double glsl_period(const struct glsl *glsl)
{
	struct token first = token_from(glsl->code);
	struct reader reader = { .first = first, .token = first, .macros_end = first.at };
	while (reader.token.length && !reader.is_lost)
		read_statement(&reader);
	double longest = 0;
	for (int i = 0; i < reader.period_count && !reader.is_lost; i++)
		longest = MAX(longest, reader.periods[i]);
	/* Even a sine and a fract() meet: 113 turns are 710 to within 0.0001. */
	for (int i = 1; longest > 0 && i <= MAX_REPEATS; i++) {
		if (i > 1 && i * longest > LONGEST_PERIOD)
			break;
		if (suits_all(&reader, i * longest))
			return i * longest;
	}
	return 0;
}
