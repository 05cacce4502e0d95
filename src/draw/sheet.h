#ifndef DRAW_SHEET_H
#define DRAW_SHEET_H

#include "base/error.h"
#include "base/table.h"
#include "draw/geometry.h"
#include "draw/image.h"

#define MAX_SHEET_FRAMES 16384
#define MAX_FRAME_MS 3600000
#define MAX_PLAYS 65535

enum play_direction {
	PLAY_FORWARD,
	PLAY_REVERSE,
	PLAY_PINGPONG,
	PLAY_PINGPONG_REVERSE,
};

extern const char *const play_direction_names[]; /* ends with NULL */

struct sheet_frame {
	char *name;
	struct box packed; /* in the picture, so with its sides exchanged if it is rotated */
	struct box whole;  /* the untrimmed frame's size, and where the packed part goes in it */
	bool rotated;      /* a quarter turn clockwise */
	int64_t duration;  /* 0 if the file gives none */
};

/* An animation: `count` frames, those in `list` or else those from `first` on. */
struct sheet_tag {
	char *name;
	int *list;
	int first, count;
	enum play_direction direction;
	int plays; /* 0: for ever */
};

/* What an atlas file says. */
struct sheet {
	struct resource resource;
	char *image_path; /* as the file has it */
	struct sheet_frame *frames;
	struct sheet_tag *tags;
	int frame_count, tag_count;
	size_t unpacked_bytes; /* of the copies of all the frames that are not plain */
	bool has_plain_frame;  /* if not, only copies of frames are drawn, and never the picture */
	struct table frames_by_name, tags_by_name;
	struct sheet_art *art; /* the latest, for as long as something else keeps it */
};

/* A sheet with its picture. */
struct sheet_art {
	struct resource resource;
	struct sheet *sheet;
	struct image *image;
	struct image *unpacked[]; /* for each frame that needs it, once it has been asked for */
};

/* Has one reference, and zeroed room for the frames and tags. */
struct sheet *sheet_create(int frame_count, int tag_count);
/* The index of the first frame of that name, or -1. */
int sheet_find_frame(const struct sheet *sheet, const char *name);

static inline bool sheet_frame_is_plain(const struct sheet_frame *frame)
{
	return !frame->rotated && frame->whole.x == 0 && frame->whole.y == 0 &&
	       frame->whole.width == frame->packed.width &&
	       frame->whole.height == frame->packed.height;
}

/* Returns a new reference, or NULL if a frame lies outside the picture. */
struct sheet_art *sheet_art_get(struct sheet *sheet, struct image *image, struct error *error);
/* Lends a picture whose part `source` is the frame, upright and untrimmed. NULL without memory. */
struct image *sheet_art_frame(struct sheet_art *art, int index, struct rect *source);

#endif
