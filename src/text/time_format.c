#include "text/time_format.h"

#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <time.h>
#include <wchar.h>

#include "base/alloc.h"

#define ROOM (MAX_TIME_LENGTH + 2) /* with a mark in front, and a zero */

/* The process's own locale stays "C", so that numbers are read and written alike everywhere. */
static locale_t time_locale(void)
{
	static locale_t locale;
	if (!locale) {
		locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", 0);
		locale = newlocale(LC_TIME_MASK, "", utf8);
		locale = locale ? locale : utf8;
	}
	return locale;
}

/* Wide characters, since a locale's narrow names may be in any charset. */
static bool spell(wchar_t text[static ROOM], const wchar_t *format, int64_t time, struct tm *local)
{
	return localtime_r(&(time_t){ (time_t)time }, local) && wcsftime(text, ROOM, format, local);
}

char *time_format(const char *format, int64_t now, int64_t *expires)
{
	locale_t usual = uselocale(time_locale());
	/* The mark tells an empty result from a failure. */
	wchar_t wide[ROOM] = L">", text[ROOM], other[ROOM];
	char narrow[ROOM * MB_LEN_MAX], *result = NULL;
	struct tm local;
	if (mbstowcs(wide + 1, format, ROOM - 1) <= MAX_TIME_LENGTH &&
	    spell(text, wide, now, &local) &&
	    wcstombs(narrow, text + 1, sizeof(narrow)) < sizeof(narrow)) {
		result = xstrdup(narrow);
		int64_t minute = now - local.tm_sec;
		/* Only the locale knows whether %c or %X has seconds, so try another. */
		bool has_seconds = !spell(other, wide, minute + (now == minute), &local) ||
		                   wcscmp(text, other) != 0;
		*expires = MIN(*expires, has_seconds ? now + 1 : minute + 60);
	}
	uselocale(usual);
	return result;
}
