#ifndef DRAW_SHEET_H
#define DRAW_SHEET_H

#include "base/array.h"
#include "base/error.h"
#include "base/table.h"
#include "draw/geometry.h"
#include "draw/image.h"

#define MAX_SHEET_FRAMES 16384
#define MAX_SHEET_PAGES 256
#define MAX_TAGS 4096
#define MAX_FRAME_MS 3600000
#define MAX_PLAYS 65535

enum play_direction {
	PLAY_FORWARD,
	PLAY_REVERSE,
	PLAY_PINGPONG,
	PLAY_PINGPONG_REVERSE,
};

extern const char *const play_direction_names[]; /* ends with NULL */

struct sheet_page {
	char *image_path;     /* as the file has it, or NULL */
	bool has_plain_frame; /* if not, only copies of frames are drawn, and never the picture */
};

struct sheet_frame {
	char *name;
	int page;
	struct box packed; /* in the picture, so with its sides exchanged if it is rotated */
	struct box whole;  /* the untrimmed frame's size, and where the packed part goes in it */
	bool rotated;      /* a quarter turn clockwise */
	int64_t duration;  /* 0 if the file gives none */
	bool is_panel;
	double borders[4]; /* of a panel: left, top, right and bottom */
};

/* An animation: `count` frames, those in `list` or else those from `first` on. */
struct sheet_tag {
	char *name;
	int *list;
	char **frame_names; /* in place of `list`, if they may be in a related file */
	int first, count;
	enum play_direction direction;
	int plays; /* 0: for ever */
};

/* What an atlas file says. */
struct sheet {
	struct resource resource;
	ARRAY(struct sheet_page) pages;
	ARRAY(char *) related;      /* the files that have its other pages */
	struct sheet_frame *frames; /* and then the slices, which have names but no numbers */
	struct sheet_tag *tags;
	int frame_count, slice_count, tag_count;
	size_t unpacked_bytes; /* of the copies of all the frames that are not plain */
	struct table frames_by_name, tags_by_name;
	struct sheet_art *art; /* the latest, for as long as something else keeps it */
};

/* An atlas file, then those that it names, and the pictures of all their pages. */
struct sheet_parts {
	ARRAY(struct sheet *) sheets;
	ARRAY(struct image *) images;
};

/* A whole atlas with its pictures. */
struct sheet_art {
	struct resource resource;
	struct sheet *sheet; /* all the parts in one */
	struct sheet_parts parts;
	struct image *unpacked[]; /* for each frame that needs it, once it has been asked for */
};

/* Has one reference, and room for this many frames and slices, and tags. */
struct sheet *sheet_create(size_t frame_room, size_t tag_room);
/* These copy the name. No frame may follow a slice. */
struct sheet_frame *sheet_add_frame(struct sheet *sheet, const struct sheet_frame *frame);
struct sheet_frame *sheet_add_slice(struct sheet *sheet, const struct sheet_frame *slice);
struct sheet_tag *sheet_add_tag(struct sheet *sheet, const char *name);
/* The index of the first frame or slice of that name, or -1. */
int sheet_find_frame(const struct sheet *sheet, const char *name);
/* The same, with an error. */
int sheet_need_frame(const struct sheet *sheet, const char *name, struct error *error);

static inline bool sheet_frame_is_plain(const struct sheet_frame *frame)
{
	return !frame->rotated && frame->whole.x == 0 && frame->whole.y == 0 &&
	       frame->whole.width == frame->packed.width &&
	       frame->whole.height == frame->packed.height;
}

/* Returns a new reference, or NULL if the parts do not fit together. */
struct sheet_art *sheet_art_get(const struct sheet_parts *parts, struct error *error);
/* Lends a picture whose part `source` is the frame, upright and untrimmed. NULL without memory. */
struct image *sheet_art_frame(struct sheet_art *art, int index, struct rect *source);

#endif
