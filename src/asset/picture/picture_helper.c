/* Reads the formats that scanstage-media decodes. Nothing that it sends is trusted. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "asset/picture/animation.h"
#include "base/alloc.h"
#include "media/picture_stream.h"

#define MAX_HEIF_REDUCTION 16

struct reader {
	struct picture *picture;
	struct picture_stream *stream;
	const char *format;
	struct error *error;
	struct picture_info info;
	uint8_t *exif, *icc, *row;
};

static bool receive(struct reader *reader, void *to, size_t size)
{
	return picture_stream_read(reader->stream, to, size, reader->error) ||
	       error_prefix(reader->error, "cannot read this %s picture", reader->format);
}

static bool receive_info(struct reader *reader)
{
	const struct picture_info *info = &reader->info;
	if (!receive(reader, &reader->info, sizeof(*info)))
		return false;
	if (!info->width || !info->height || !info->frames || info->exif_size > MAX_SENT_EXIF ||
	    info->profile_size > MAX_SENT_PROFILE)
		return error_set(reader->error, HELPER_NAME " sent a picture that is not valid");
	reader->exif = xcalloc(info->exif_size + 1, 1);
	reader->icc = xcalloc(info->profile_size + 1, 1);
	return receive(reader, reader->exif, info->exif_size) &&
	       receive(reader, reader->icc, info->profile_size);
}

static bool receive_frame(struct reader *reader, struct picture_size size)
{
	uint32_t milliseconds;
	if (!receive(reader, &milliseconds, sizeof(milliseconds)))
		return false;
	struct picture_row row = { .step = 1, .count = size.width };
	for (; row.y < size.height; row.y++) {
		row.pixels = picture_place_for_row(reader->picture, row.y, reader->row);
		if (!receive(reader, row.pixels, 4 * (size_t)size.width) ||
		    !picture_add_row(reader->picture, &row, reader->error))
			return false;
	}
	/* With a WebP's 24 bits, no sum of them overflows. */
	int64_t delay = animation_delay(MIN(milliseconds, 1 << 24) * NS_PER_MS);
	return reader->info.frames == 1 || picture_end_frame(reader->picture, delay, reader->error);
}

static bool receive_picture(struct reader *reader, enum job_type type)
{
	bool is_drawing = type == JOB_SVG;
	const struct picture_info *info = &reader->info;
	if (!receive_info(reader))
		return false;
	struct picture_header header = {
		.width = info->width,
		.height = info->height,
		.in_order = true,
		.is_lossy = info->is_lossy && info->frames == 1,
		.max_reduction = type == JOB_HEIF && info->is_lossy ? MAX_HEIF_REDUCTION : 1,
		.scales_itself = info->scales_itself || is_drawing,
		.is_drawing = is_drawing,
	};
	orientation_from_chunk(&header.orientation, reader->exif, info->exif_size);
	if ((info->frames > 1 &&
	     !animation_describe(&header, info->frames, info->plays, reader->error)) ||
	    !picture_begin(reader->picture, &header, reader->error))
		return false;

	int reduction = picture_reduction(reader->picture);
	int width = howmany((int)header.width, reduction);
	int height = howmany((int)header.height, reduction);
	if (header.scales_itself)
		picture_stored_size(reader->picture, &width, &height);
	struct picture_size size = { width, height };
	picture_stream_ask(reader->stream, size);
	picture_set_profile(reader->picture, reader->icc, info->profile_size);
	reader->row = xcalloc((size_t)width, 4);
	for (uint32_t i = 0; i < info->frames; i++)
		if (!receive_frame(reader, size))
			return false;
	return true;
}

/* The helper takes only a descriptor. */
static struct picture_stream *open_copy(const struct asset_input *input, enum job_type type,
                                        struct error *error)
{
	struct picture_stream *stream = NULL;
	int file = memfd_create("picture", MFD_CLOEXEC);
	if (file < 0 || write(file, input->copy, (size_t)input->size) != input->size)
		error_format(error, "cannot copy the picture: %s", strerror(errno));
	else
		stream = picture_stream_open(file, type, input->cancelled, error);
	if (file >= 0)
		close(file);
	return stream;
}

static bool read_as(enum job_type type, const char *format, struct picture *picture,
                    const struct asset_input *input, struct error *error)
{
	struct reader reader = { .picture = picture, .format = format, .error = error };
	reader.stream =
		input->copy ? open_copy(input, type, error)
			    : picture_stream_open(input->descriptor, type, input->cancelled, error);
	bool ok = reader.stream && receive_picture(&reader, type);
	picture_stream_close(reader.stream);
	free(reader.exif);
	free(reader.icc);
	free(reader.row);
	return ok;
}

bool picture_read_webp(struct picture *picture, const struct asset_input *input,
                       struct error *error)
{
	return read_as(JOB_WEBP, "WebP", picture, input, error);
}

bool picture_read_heif(struct picture *picture, const struct asset_input *input,
                       struct error *error)
{
	return read_as(JOB_HEIF, "HEIC or AVIF", picture, input, error);
}

bool picture_read_bmp(struct picture *picture, const struct asset_input *input, struct error *error)
{
	return read_as(JOB_BMP, "BMP", picture, input, error);
}

bool picture_read_svg(struct picture *picture, const struct asset_input *input, struct error *error)
{
	return read_as(JOB_SVG, "SVG", picture, input, error);
}
