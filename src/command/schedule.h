#ifndef COMMAND_SCHEDULE_H
#define COMMAND_SCHEDULE_H

#include "command/playlist.h"

#define MAX_PUSHES 8

/*
 * What is on one screen as time passes: a playlist, and the slides pushed over it or over a shown
 * stage. Only the top one's time runs.
 */
struct schedule;

struct schedule *schedule_create(struct display *display, struct error *error);
void schedule_destroy(struct schedule *schedule);

/* Ends the playlist and the pushes, and shows the stage. Takes what screen_show does. */
void schedule_show(struct schedule *schedule, struct stage *stage,
                   const struct transition_options *transition, struct screen_waiter *waiter);
/* Cuts to the stage, or puts it under the pushes if there are any. */
void schedule_replace_bottom(struct schedule *schedule, struct stage *stage);

/* Takes over the playlist, and shows `stage` as its first item. */
void schedule_play(struct schedule *schedule, struct playlist *playlist, struct stage *stage,
                   struct request *request);
/* Leaves the item that is showing. */
void schedule_stop_playlist(struct schedule *schedule);

/* If the same is pushed already, gives it the time of `slide` and returns true. */
bool schedule_extend_push(struct schedule *schedule, const struct slide *slide);
size_t schedule_push_count(const struct schedule *schedule);
/* Takes over the slide. There must be room. */
void schedule_push(struct schedule *schedule, struct slide *slide, struct stage *stage);
/* There must be a push. It goes by `transition`, or with NULL as it came. */
void schedule_pop(struct schedule *schedule, const struct transition_options *transition);

/* Whether the stage is on the screen, or under a push there. */
bool schedule_has_stage(const struct schedule *schedule, const struct stage *stage);
/*
 * After a commit, or a change of the screen's size: follows stages that were replaced, drops pushes
 * whose stage was removed, and fits the rest to the screen.
 */
void schedule_scene_changed(struct schedule *schedule);

/* By the scene's clock, or NEVER. */
int64_t schedule_next_change(const struct schedule *schedule);
/* Refuses a `step` of the manual clock that would pass too many items. */
bool schedule_check_step(const struct schedule *schedule, struct request *request);
/* Makes the change that is due. If that needs a file, leaves the request waiting and says false. */
bool schedule_change_in_step(struct schedule *schedule, struct request *request);

#endif
