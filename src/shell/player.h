#ifndef SHELL_PLAYER_H
#define SHELL_PLAYER_H

#include "scene/nodes/video.h"

struct shell_group;
struct sound;

/* Each video that has been seen has a player, which runs its clock and fetches its frames. */

/* Lets the scene's clock drive them. */
void players_init(struct shell_group *group);
/* After a change to the scene or to what a screen shows. */
void players_update(struct shell_group *group);
/* For the manual clock: whether the frames for `time` are in. If not, it wakes `group->steps`. */
bool players_are_ready_for(struct shell_group *group, int64_t time);

/* Gets the sound of the one that plays next ready, so that its start is heard. Takes NULL. */
void video_expect(const struct video *video, struct sound *sound);
/* When a video that does not loop ends or ended, by the scene's clock. NEVER while it is paused. */
int64_t video_end_time(const struct video *video);
/* Tells clients that it has ended, unless they have been told. */
void video_end(struct video *video);

#endif
