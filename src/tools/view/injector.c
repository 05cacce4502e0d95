#include "tools/view/injector.h"

#include <err.h>
#include <pthread.h>

#include "tools/view/link.h"

#define FLUSH_SECONDS 2

struct injector {
	struct link link;
	pthread_t thread;

	pthread_mutex_t lock; /* guards the rest */
	pthread_cond_t changed;
	json_t *queue;
	bool is_closing;
};

/* Waits for one. NULL means that no more will come. */
static json_t *dequeue(struct injector *injector)
{
	pthread_mutex_lock(&injector->lock);
	while (json_array_size(injector->queue) == 0 && !injector->is_closing)
		pthread_cond_wait(&injector->changed, &injector->lock);
	json_t *params = json_incref(json_array_get(injector->queue, 0));
	json_array_remove(injector->queue, 0);
	pthread_mutex_unlock(&injector->lock);
	return params;
}

static void *run(void *data)
{
	struct injector *injector = data;
	struct link *link = &injector->link;
	struct error error; /* the feed reports a missing daemon */
	json_t *params;
	while (link_rest(link, 0) && (params = dequeue(injector))) {
		if (!link_send(link, "inject", params, false, &error) && link_connect(link, &error))
			link_send(link, "inject", params, false, &error);
		json_decref(params);
	}
	return NULL;
}

struct injector *injector_create(const char *socket_path)
{
	struct injector *injector = xcalloc(1, sizeof(*injector));
	link_init(&injector->link, socket_path);
	pthread_mutex_init(&injector->lock, NULL);
	pthread_cond_init(&injector->changed, NULL);
	injector->queue = json_array();
	if (pthread_create(&injector->thread, NULL, run, injector) != 0)
		errx(EXIT_FAILURE, "cannot start a thread");
	return injector;
}

void injector_destroy(struct injector *injector)
{
	if (!injector)
		return;
	pthread_mutex_lock(&injector->lock);
	injector->is_closing = true;
	pthread_cond_signal(&injector->changed);
	pthread_mutex_unlock(&injector->lock);

	struct timespec deadline;
	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_sec += FLUSH_SECONDS;
	if (pthread_timedjoin_np(injector->thread, NULL, &deadline) != 0) {
		link_cut(&injector->link);
		pthread_join(injector->thread, NULL);
	}
	link_finish(&injector->link);
	pthread_mutex_destroy(&injector->lock);
	pthread_cond_destroy(&injector->changed);
	json_decref(injector->queue);
	free(injector);
}

static bool is_move(const json_t *params)
{
	return json_object_get(params, "pointer") && !json_object_get(params, "click");
}

void injector_send(struct injector *injector, json_t *params)
{
	pthread_mutex_lock(&injector->lock);
	size_t last = json_array_size(injector->queue) - 1;
	if (is_move(params) && is_move(json_array_get(injector->queue, last)))
		json_array_remove(injector->queue, last);
	json_array_append_new(injector->queue, params);
	pthread_cond_signal(&injector->changed);
	pthread_mutex_unlock(&injector->lock);
}
