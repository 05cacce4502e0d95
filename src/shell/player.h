#ifndef SHELL_PLAYER_H
#define SHELL_PLAYER_H

#include "scene/nodes/video.h"
#include "server/transaction.h"

/* Each video that has been seen has a player, which runs its clock and fetches its frames. */
struct players {
	struct server *server;
	/* Any video_due may be another. */
	void (*changed)(struct players *players);
	struct list steps; /* transactions that wait for a picture, a frame or a sound */
	int64_t joint;     /* the end of the latest video that made way for the next thing */
};

/* Lets the scene's clock drive them. */
void players_init(struct players *players, struct server *server,
                  void (*changed)(struct players *players));
void players_finish(struct players *players);
/* After a change to the scene or to what a screen shows. */
void players_update(struct players *players);
/* For the manual clock: whether the frames for `time` are in. If not, it will wake `steps`. */
bool players_are_ready_for(int64_t time);

/* Gets the sound of the one that plays next ready, so that its start is heard. Takes NULL. */
void video_expect(const struct video *video, struct sound *sound);
/* NEVER if it loops or is paused. */
int64_t video_end(const struct video *video);
/* When to put up what follows, so that it is there for the first frame after the end. */
int64_t video_due(const struct video *video);
/* While it played. Takes NULL. */
bool video_has_failed(const struct video *video);
/* Once it is due: tells clients that it has ended, and has the next video keep its beat. */
void video_make_way(struct video *video);

#endif
