#ifndef ASSET_PICTURE_GIF_STREAM_H
#define ASSET_PICTURE_GIF_STREAM_H

#include <gif_lib.h>

#include "asset/decoder.h"

/* Walks the frames of a GIF file. Whatever fails has set the error given to gif_stream_init. */
struct gif_stream {
	GifFileType *file;            /* its Image describes the current frame */
	GraphicsControlBlock control; /* of the current frame */
	int plays;                    /* as far as the file has been read; 0: for ever */
	bool ended;                   /* there is no current frame */

	struct asset_stream bytes;
	bool failed; /* to read them */
};

/* Needs gif_stream_finish even if it fails. */
bool gif_stream_init(struct gif_stream *stream, const struct asset_input *input,
                     struct error *error);
void gif_stream_finish(struct gif_stream *stream);

/* Between frames: where the next one starts, and going to such a place. */
off_t gif_stream_tell(const struct gif_stream *stream);
void gif_stream_seek(struct gif_stream *stream, off_t offset);

/* Moves on to a frame, or sets `ended`. Each frame must be either skipped or read to its end. */
bool gif_stream_next_frame(struct gif_stream *stream);
bool gif_stream_skip_frame(struct gif_stream *stream);
/* The next row of indices, in the order of the file. */
bool gif_stream_read_row(struct gif_stream *stream, uint8_t *indices);

#endif
