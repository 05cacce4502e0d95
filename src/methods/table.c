#include "methods/table.h"

/* clang-format off */
#define EACH_METHOD(DO) \
	DO(add) \
	DO(set) \
	DO(set_many) \
	DO(get) \
	DO(remove) \
	DO(batch) \
	DO(load) \
	DO(animate) \
	DO(show) \
	DO(preload) \
	DO(transition) \
	DO(playlist) \
	DO(push) \
	DO(pop) \
	DO(schedule) \
	DO(overlay) \
	DO(step) \
	DO(screenshot) \
	DO(stats) \
	DO(subscribe) \
	DO(describe) \
	DO(debug) \
	DO(tree) \
	DO(vars) \
	DO(count) \
	DO(shake) \
	DO(punch) \
	DO(fade) \
	DO(project) \
	DO(unproject) \
	DO(objects) \
	DO(tile) \
	DO(tiles) \
	DO(set_tile) \
	DO(outputs) \
	DO(power) \
	DO(reset) \
	DO(release) \
	DO(acquire) \
	DO(inject) \
	DO(devices) \
	DO(get_many) \
	DO(identify) \
	DO(held) \
	DO(play) \
	DO(stop) \
	DO(volume) \
	DO(share) \
	DO(unshare) \
	DO(present)
/* clang-format on */

#define DECLARE(name) extern const struct method name##_method;
EACH_METHOD(DECLARE)

#define ADDRESS(name) &name##_method,
const struct method *const methods[] = { EACH_METHOD(ADDRESS) NULL };
