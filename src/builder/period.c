#include "builder/period.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#define YEAR 10000 /* in a date */
#define EVERY_DAY 0x7fU
#define WEEKEND 0x41U

static const char *const day_names[] = { "sundays",   "mondays", "tuesdays",  "wednesdays",
	                                 "thursdays", "fridays", "saturdays", NULL };
static const char *const month_names[] = { "january",  "february", "march",  "april",     "may",
	                                   "june",     "july",     "august", "september", "october",
	                                   "november", "december", NULL };

/* Each of these steps over what it reads, and the spaces after it. */

static bool take(const char **text, const char *word)
{
	size_t length = strlen(word);
	if (strncasecmp(*text, word, length) != 0)
		return false;
	*text += length + strspn(*text + length, " ");
	return true;
}

static bool take_number(const char **text, size_t fewest, size_t most, int *number)
{
	size_t digits = strspn(*text, "0123456789");
	if (digits < fewest || digits > most)
		return false;
	*number = (int)strtol(*text, NULL, 10);
	*text += digits;
	return take(text, "");
}

/* A name may be cut short. */
static bool take_name(const char **text, const char *const *names, size_t shortest, int *index)
{
	size_t length = 0;
	while (isalpha((unsigned char)(*text)[length]))
		length++;
	for (*index = 0; length >= shortest && names[*index]; ++*index) {
		if (strncasecmp(*text, names[*index], length) == 0) {
			*text += length;
			return take(text, "");
		}
	}
	return false;
}

static bool take_dash(const char **text)
{
	return take(text, "..") || take(text, "-") || take(text, "–") || take(text, "to ");
}

static bool take_time(const char **text, int *time)
{
	int hour, minute = 0, second = 0;
	if (!take_number(text, 1, 2, &hour) ||
	    ((take(text, ":") || take(text, ".")) && !take_number(text, 2, 2, &minute)) ||
	    (take(text, ":") && !take_number(text, 2, 2, &second)))
		return false;
	bool is_pm = take(text, "pm");
	if (is_pm || take(text, "am")) {
		if (hour < 1 || hour > 12)
			return false;
		hour = hour % 12 + 12 * is_pm;
	}
	*time = (hour * 60 + minute) * 60 + second;
	return minute < 60 && second < 60 && *time <= SECONDS_PER_DAY;
}

static bool take_days(const char **text, struct period *period)
{
	static const char *const group_names[] = { "weekdays", "weekends", "daily", NULL };
	static const unsigned groups[] = { EVERY_DAY & ~WEEKEND, WEEKEND, EVERY_DAY };
	int first, last;
	if (take_name(text, group_names, 5, &first)) {
		period->days |= groups[first];
		return true;
	}
	if (!take_name(text, day_names, 2, &first))
		return false;
	last = first;
	if (take_dash(text) && !take_name(text, day_names, 2, &last))
		return false;
	for (; first != last; first = (first + 1) % 7)
		period->days |= 1U << first;
	period->days |= 1U << last;
	return true;
}

static bool take_month(const char **text, int *month)
{
	if (!take_name(text, month_names, 3, month))
		return false;
	++*month;
	return true;
}

/* 2027-12-25, 12-25, 25 Dec or Dec 25; the last two with or without a year after them. */
static bool take_date(const char **text, int *date)
{
	int year = 0, month = 0, day = 0;
	if (take_number(text, 4, 4, &year) && (!year || !take(text, "-")))
		return false;
	if (!year && take_month(text, &month)) {
		take_number(text, 1, 2, &day);
		take_number(text, 4, 4, &year);
	} else if (take_number(text, 1, 2, &day) && !year && take_month(text, &month)) {
		take_number(text, 4, 4, &year);
	} else {
		month = day;
		if (!take(text, "-") || !take_number(text, 1, 2, &day))
			return false;
	}
	static const int lengths[] = { 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31 };
	bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
	*date = year * YEAR + month * 100 + day;
	return month >= 1 && month <= 12 && day >= 1 &&
	       day <= lengths[month - 1] + (month == 2 && is_leap);
}

static bool take_dates(const char **text, struct period *period)
{
	struct date_range range;
	if (!take_date(text, &range.first))
		return false;
	range.last = range.first;
	if ((take_dash(text) || take(text, "/")) && !take_date(text, &range.last))
		return false;
	*array_push(&period->dates) = range;
	return range.first < YEAR ? range.last < YEAR : range.first <= range.last;
}

static bool refuse(const char *key, const char *forms, const json_t *json, struct error *error)
{
	char *given = json_dumps(json, JSON_ENCODE_ANY);
	error_format(error, "\"%s\" takes %s, not %s", key, forms, given ? given : "that");
	free(given);
	return false;
}

static bool read_time(const json_t *rule, const char *key, int latest, int *time,
                      struct error *error)
{
	const json_t *json = json_object_get(rule, key);
	const char *text = json_string_value(json);
	return !json || json_is_null(json) ||
	       (text && take(&text, "") && take_time(&text, time) && !*text && *time <= latest) ||
	       refuse(key, "a time of day, such as \"9:00\", \"17:30:15\" or \"5pm\"", json, error);
}

struct list_kind {
	const char *key, *forms;
	bool (*take)(const char **text, struct period *period);
};

static const struct list_kind days = {
	"days", "names and ranges, such as \"mon-fri\" or [\"sat\", \"sun\"]", take_days
};
static const struct list_kind dates = {
	"dates",
	"days such as \"2027-12-25\" or, for every year, \"12-25\", and ranges from first to last "
	"such as \"12-24..01-02\"",
	take_dates
};

static bool read_text(struct period *period, const struct list_kind *kind, const json_t *json,
                      struct error *error)
{
	const char *text = json_is_string(json) ? json_string_value(json) : "";
	take(&text, "");
	do {
		if (!kind->take(&text, period))
			return refuse(kind->key, kind->forms, json, error);
		if (period->dates.count > MAX_DATES)
			return error_set(error, "a schedule may have at most %d dates and ranges",
			                 MAX_DATES);
		take(&text, ",");
	} while (*text);
	return true;
}

static bool read_list(struct period *period, const struct list_kind *kind, const json_t *rule,
                      struct error *error)
{
	const json_t *json = json_object_get(rule, kind->key);
	if (!json_array_size(json))
		return !json || json_is_null(json) || read_text(period, kind, json, error);
	for (size_t i = 0; i < json_array_size(json); i++)
		if (!read_text(period, kind, json_array_get(json, i), error))
			return false;
	return true;
}

bool period_read(struct period *period, const json_t *rule, struct error *error)
{
	*period = (struct period){ .to = SECONDS_PER_DAY };
	bool ok = read_time(rule, "from", SECONDS_PER_DAY - 1, &period->from, error) &&
	          read_time(rule, "to", SECONDS_PER_DAY, &period->to, error) &&
	          read_list(period, &days, rule, error) && read_list(period, &dates, rule, error);
	if (!period->days)
		period->days = EVERY_DAY;
	return ok;
}

void period_finish(struct period *period)
{
	array_finish(&period->dates);
}

static struct day day_of(const struct tm *tm)
{
	return (struct day){ (tm->tm_year + 1900) * YEAR + (tm->tm_mon + 1) * 100 + tm->tm_mday,
		             tm->tm_wday };
}

struct wall_time wall_time_at(int64_t time)
{
	struct tm now = { 0 }, before = { 0 };
	localtime_r(&(time_t){ (time_t)time }, &now);
	gmtime_r(&(time_t){ (time_t)(time + now.tm_gmtoff - SECONDS_PER_DAY) }, &before);
	return (struct wall_time){ day_of(&now), day_of(&before),
		                   (now.tm_hour * 60 + now.tm_min) * 60 + now.tm_sec,
		                   now.tm_gmtoff };
}

static bool range_has(struct date_range range, int date)
{
	if (range.first < YEAR)
		date %= YEAR;
	return range.first <= range.last ? date >= range.first && date <= range.last
	                                 : date >= range.first || date <= range.last;
}

bool period_begins_on(const struct period *period, struct day day)
{
	if (!(period->days & 1U << day.weekday))
		return false;
	array_for_each(range, &period->dates)
		if (range_has(*range, day.date))
			return true;
	return period->dates.count == 0;
}

bool period_holds(const struct period *period, const struct wall_time *time)
{
	bool is_overnight = period->to <= period->from;
	if (time->second >= period->from)
		return (is_overnight || time->second < period->to) &&
		       period_begins_on(period, time->today);
	return is_overnight && time->second < period->to &&
	       period_begins_on(period, time->yesterday);
}
