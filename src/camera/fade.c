#include "camera/fade.h"

#include "base/util.h"

void fade_start(struct fade *fade, bool out, struct color color, int64_t duration)
{
	double cover = fade_cover(fade);
	*fade = (struct fade){
		.color = color,
		.from = out || cover > 0 ? cover : 1,
		.to = out ? 1 : 0,
		.duration = duration,
	};
}

void fade_advance(struct fade *fade, int64_t duration)
{
	fade->elapsed = MIN(fade->elapsed + duration, fade->duration);
}

double fade_cover(const struct fade *fade)
{
	if (fade->elapsed == fade->duration)
		return fade->to;
	return fade->from +
	       (fade->to - fade->from) * (double)fade->elapsed / (double)fade->duration;
}
