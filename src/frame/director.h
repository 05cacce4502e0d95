#ifndef FRAME_DIRECTOR_H
#define FRAME_DIRECTOR_H

#include "frame/painter.h"
#include "frame/sweep.h"

enum director_phase {
	DIRECTOR_STAGE,   /* the stage is drawn as it is */
	DIRECTOR_OUT,     /* a picture is being covered */
	DIRECTOR_COVERED, /* after a lone `out` */
	DIRECTOR_IN,      /* the stage is taking the place of the cover or of a picture */
};

/* Decides what the next frame of one output shows: its stage, or a transition in progress. */
struct director {
	struct painter *painter;
	struct box screen;   /* the output's, when it was last followed */
	struct stage *stage; /* the one that shows, or will once the transition allows */
	enum director_phase phase;
	bool dirty;
	unsigned revision; /* of the stages, when they were last painted here */

	struct transition_options options; /* without their mask, which is in `sweep` */
	struct sweep sweep;                /* empty in DIRECTOR_STAGE */
	double written_progress;           /* of the sweep in the latest frame, or else NAN */
	bool is_stage_change;              /* an `in` follows any `out` */
	int64_t time;                      /* up to which `sweep` has been updated */
	int64_t sweep_left;
	int frames_to_hold;
	/* The stages whose time stands still for the transition: the old one, and `stage`. */
	struct stage *held_leaving, *held_arriving;
	/* Whether the sweep's still of the stage is taken anew for each frame. */
	bool is_live;
	struct stage *live_leaving; /* that stage, in the first half of a change */
	struct still *spare;        /* that each of those is taken into */
};

void director_init(struct director *director, struct painter *painter);
void director_finish(struct director *director);

/* Replaces the stage, and leaves any transition running. */
void director_set_stage(struct director *director, struct stage *stage);
/* `options` is NULL for a cut. Time starts at the next director_restart_time. */
void director_show(struct director *director, struct stage *stage,
                   const struct transition_options *options);
void director_start_half(struct director *director, const struct transition_options *options,
                         enum scanstage_direction direction);
void director_restart_time(struct director *director, int64_t time);
/* After the painter has taken another output. A transition goes on with its stills stretched. */
void director_follow_output(struct director *director);

/* Once for each frame that moves time on. Returns whether a transition ended. */
bool director_advance(struct director *director, int64_t time);

/* The stage that frames are drawn from, or will be. May be NULL. */
struct stage *director_drawn_stage(const struct director *director);
/* Whether the picture changes as time passes. */
bool director_is_moving(const struct director *director);
bool director_shows_whole_stage(const struct director *director);
/* Whether the screen is out of date even if time stands still. */
bool director_needs_frame(const struct director *director);
/* A new still of what is on the screen, even half of a transition, or would be if it were on. */
struct still *director_capture(struct director *director);
/* Makes the output's next frame, ready to commit. */
enum painted director_paint(struct director *director, struct output_state *frame,
                            struct error *error);

#endif
