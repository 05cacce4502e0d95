#ifndef OUTPUT_KMS_HOTPLUG_H
#define OUTPUT_KMS_HOTPLUG_H

#include <systemd/sd-event.h>

/* Hears of cards and monitors that come and go. */
struct hotplug;

struct hotplug_event {
	enum {
		HOTPLUG_OTHER,
		HOTPLUG_ADD,
		HOTPLUG_CHANGE,
		HOTPLUG_REMOVE
	} action;
	const char *path;   /* of the device node; NULL if it has none, or events were lost */
	uint32_t connector; /* 0 if the kernel does not say which */
};

typedef void hotplug_handler(void *data, const struct hotplug_event *event);

/* If it cannot listen, it logs why and stays silent: a lit screen is worth more than hotplug. */
struct hotplug *hotplug_create(sd_event *loop, hotplug_handler *handler, void *data);
void hotplug_destroy(struct hotplug *hotplug);

#endif
