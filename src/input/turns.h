#ifndef INPUT_TURNS_H
#define INPUT_TURNS_H

#include <systemd/sd-event.h>

/* Then the rest of the loop has its turn. */
#define EVENTS_PER_TURN 256

/* Calls a reader whenever its descriptor is readable, or it has asked. Silent when zeroed. */
struct turns {
	void (*take)(void *data); /* may finish the turns */
	void *data;
	sd_event_source *readable, *next;
};

/* Gives a first turn at once. Returns a negative errno on failure, and needs finishing too. */
int turns_init(struct turns *turns, sd_event *loop, int fd, void (*take)(void *data), void *data);
void turns_finish(struct turns *turns);

/* For what a library has read ahead, of which the descriptor says nothing. */
void turns_ask(struct turns *turns);
/* For a descriptor that has failed, and would be readable for ever. */
void turns_stop(struct turns *turns);

#endif
