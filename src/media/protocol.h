/*
 * What the daemon and scanstage-media say to each other, in packets of one struct each. The daemon
 * sends a job with a file and a socket. The helper forks a decoder for it, which talks on that
 * socket, and kills that decoder when the daemon closes the other end.
 */
#ifndef MEDIA_PROTOCOL_H
#define MEDIA_PROTOCOL_H

#include <stdint.h>

#include "base/packet.h"
#include "base/util.h"
#include "draw/pixel_buffer.h"

#define HELPER_NAME "scanstage-media"

#define MAX_VIDEO_PIXELS (4096 * 4096)
#define MAX_VIDEO_SIDE 16384 /* once its pixels are square */
#define MIN_MEDIA_DURATION NS_PER_MS
#define MAX_MEDIA_DAYS 30
#define MAX_MEDIA_DURATION (NS_PER_SECOND * 86400 * MAX_MEDIA_DAYS)
/* Fifty years, so that no sum of a few times overflows. */
#define MAX_MEDIA_TIME (NS_PER_SECOND * 86400 * 365 * 50)

/* The frames that the daemon may hold: those on their way to the screen, and a few ahead. */
#define FRAME_SLOTS 6
/* For a file's first frame, which is in plain memory and is never given back. */
#define NO_SLOT FRAME_SLOTS

/* Where a lap lies among a file's timestamps. */
struct timeline {
	int64_t origin, duration;
};

enum job_type {
	JOB_PROBE_VIDEO, /* REPLY_INFO and the first frame, and then as JOB_VIDEO */
	JOB_VIDEO,
	JOB_PROBE_SOUND, /* REPLY_INFO */
	JOB_SOUND,       /* bare samples, into a pipe */
	JOB_WEBP,        /* this and the rest are pictures: see struct picture_info */
	JOB_HEIF,
	JOB_BMP,
	JOB_SVG,
};

struct job {
	uint32_t type, loops;
	struct timeline timeline;
	int64_t position;
};

/* To a video's decoder. */
struct command {
	int64_t position;  /* frames that end by then are not needed */
	uint32_t seeks;    /* goes up when the position jumps */
	uint32_t released; /* a bit for each slot that is free again */
};

enum reply_type {
	REPLY_PROGRESS, /* it is still at work */
	REPLY_INFO,
	REPLY_FRAME, /* with a sealed memfd or a dma-buf */
	REPLY_FAILURE,
	REPLY_ENDED, /* from the decoder's parent */
	REPLY_BYTES, /* up to MAX_REPLY_BYTES follow it in its packet */
};

/* Codes and not text, so that a file cannot put words in the daemon's mouth. */
enum failure {
	FAILURE_NOT_VIDEO,
	FAILURE_NOT_SOUND,
	FAILURE_NO_PICTURE,
	FAILURE_NO_SOUND,
	FAILURE_CODEC,
	FAILURE_TRUNCATED,
	FAILURE_DAMAGED,
	FAILURE_UNREADABLE,
	FAILURE_TOO_LARGE,
	FAILURE_TOO_LONG,
	FAILURE_MEMORY,
	FAILURE_SANDBOX,
	FAILURE_FORK,
	FAILURE_LIBRARY,
	FAILURE_UNSUPPORTED,
	FAILURE_FILE_SIZE,
};

struct reply_info {
	struct timeline timeline;
	int32_t width, height;
	uint32_t has_sound;
};

/* As struct pixel_buffer, in types for which any bits are valid. */
struct reply_frame {
	int64_t start, end;
	uint32_t seeks, slot;
	uint32_t format, matrix;
	int32_t width, height;
	struct {
		uint32_t offset, stride;
	} planes[MAX_BUFFER_PLANES];
	uint8_t is_dma_buf, is_full_range, is_mirrored, quarter_turns;
};

struct reply {
	uint32_t type;
	union {
		struct reply_frame frame;
		struct reply_info info;
		uint32_t failure;
		int32_t signal; /* that ended it, or 0 */
	};
};

#define MAX_REPLY_BYTES (64 << 10)

struct bytes_reply {
	struct reply reply;
	uint8_t bytes[MAX_REPLY_BYTES];
};

/* A picture's decoder holds all of its file. */
#define MAX_PICTURE_FILE_SIZE (256 << 20)
#define MAX_SENT_EXIF (64 << 10)
#define MAX_SENT_PROFILE (4 << 20)

/*
 * A picture comes as one run of bytes. This is first, and then its EXIF and its ICC profile. The
 * daemon answers with a struct picture_size. Each frame then comes as its time in milliseconds, in
 * a uint32_t, and its rows of RGBA with straight alpha.
 */
struct picture_info {
	uint32_t width, height;
	uint32_t frames, plays;
	uint32_t exif_size, profile_size;
	uint32_t is_lossy;      /* and opaque */
	uint32_t scales_itself; /* or else it has its own size, which a lossy HEIF can halve */
};

struct picture_size {
	int32_t width, height;
};

#endif
