#include "frame/shortage.h"

#include "base/log.h"

static void add(struct shortage *shortage, const char *output, struct shortfall shortfall)
{
	struct table *paths = shortfall.is_left_out ? &shortage->left_out : &shortage->coarse;
	if (table_get(paths, shortfall.path ? shortfall.path : ""))
		return;
	shortfall.path = shortfall.path ? xstrdup(shortfall.path) : NULL;
	table_put(paths, shortfall.path ? shortfall.path : "", shortage);
	*array_push(&shortage->known) = shortfall;
	log_error("%s: out of memory, so %s is %s; use fewer or smaller pictures and effects",
	          output, shortfall.path ? shortfall.path : "a part of the picture",
	          shortfall.is_left_out ? "left out" : "drawn at a lower resolution");
}

void shortage_update(struct shortage *shortage, const char *output, const shortfall_array *lacking)
{
	array_for_each(shortfall, lacking)
		add(shortage, output, *shortfall);
	if (lacking->count == 0 && shortage->known.count > 0 &&
	    shortage->taken == shortage->known.count) {
		log_info("%s: the picture is whole again", output);
		shortage_finish(shortage);
	}
}

const struct shortfall *shortage_take(struct shortage *shortage)
{
	return shortage->taken < shortage->known.count ? &shortage->known.items[shortage->taken++]
	                                               : NULL;
}

void shortage_finish(struct shortage *shortage)
{
	array_for_each(shortfall, &shortage->known)
		free((char *)shortfall->path);
	array_finish(&shortage->known);
	table_finish(&shortage->coarse);
	table_finish(&shortage->left_out);
	*shortage = (struct shortage){ 0 };
}
