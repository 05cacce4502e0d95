#include "output/pool.h"

#include <string.h>

#include "output/kms/connector.h"
#include "output/kms/hotplug.h"
#include "output/kms/kms_output.h"
#include "output/kms/scan.h"

void output_pool_init(struct output_pool *pool, sd_event *loop)
{
	*pool = (struct output_pool){ .loop = loop };
	list_init(&pool->cards);
	list_init(&pool->ports);
}

void output_pool_finish(struct output_pool *pool)
{
	hotplug_destroy(pool->hotplug);
	array_for_each(name, &pool->reserved)
		free(*name);
	array_finish(&pool->reserved);
}

void output_pool_reserve(struct output_pool *pool, const char *name)
{
	*array_push(&pool->reserved) = xstrdup(name);
}

static void on_hotplug(void *data, const struct hotplug_event *event)
{
	struct output_pool *pool = data;
	struct kms_card *card = event->path ? kms_card_find(&pool->cards, event->path) : NULL;
	if (card && event->action == HOTPLUG_REMOVE)
		card->is_gone = true;
	if (card && event->action == HOTPLUG_CHANGE)
		list_for_each(struct kms_route, route, &card->routes, link)
			route->was_replugged |=
				!event->connector || event->connector == route->connector;
	list_for_each(struct output_port, port, &pool->ports, link)
		if (port->wants_card)
			port->changed(port);
}

void output_port_init(struct output_port *port, struct output_pool *pool)
{
	*port = (struct output_port){ .pool = pool };
	list_append(&pool->ports, &port->link);
}

static void hold_card(struct output_port *port, struct kms_card *card)
{
	struct kms_card *old = port->card;
	port->card = kms_card_ref(card);
	kms_card_unref(old);
}

void output_port_finish(struct output_port *port)
{
	list_remove(&port->link);
	hold_card(port, NULL);
}

static enum output_status open_connector(struct output_port *port,
                                         const struct output_settings *settings,
                                         struct output **output, struct error *error)
{
	struct output_pool *pool = port->pool;
	if (strcmp(settings->name, "auto") != 0 && !kms_connector_name_is_valid(settings->name)) {
		error_format(
			error,
			"no connector can be called \"%s\"; give auto, headless or a name such "
			"as HDMI-A-1, from /sys/class/drm",
			settings->name);
		return OUTPUT_MISTAKEN;
	}
	/* Before the scan, so that nothing can come unseen between the two. */
	if (!pool->hotplug)
		pool->hotplug = hotplug_create(pool->loop, on_hotplug, pool);
	if (port->card && !kms_card_refresh(port->card))
		hold_card(port, NULL);

	enum output_status status = kms_scan(pool, settings, output, error);
	if (status == OUTPUT_READY)
		hold_card(port, kms_output_card(*output));
	return status;
}

enum output_status output_port_open(struct output_port *port,
                                    const struct output_settings *settings, struct output **output,
                                    struct error *error)
{
	port->wants_card = strcmp(settings->name, "headless") != 0;
	if (port->wants_card)
		return open_connector(port, settings, output, error);
	*output = output_create_headless(port->pool->loop, settings, error);
	return *output ? OUTPUT_READY : OUTPUT_MISTAKEN;
}

void output_port_set_lent(struct output_port *port, bool lent)
{
	port->is_lent = lent;
	if (!port->card)
		return;
	bool all_are_lent = true;
	list_for_each(struct output_port, other, &port->pool->ports, link)
		all_are_lent &= other->card != port->card || other->is_lent;
	kms_card_set_lent(port->card, all_are_lent);
}

bool output_ports_share_card(const struct output_port *port, const struct output_port *other)
{
	return port->wants_card && other->wants_card &&
	       (!port->card || !other->card || port->card == other->card);
}
