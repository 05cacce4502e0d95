/* Tells a picture's format by its first bytes, since scrapers save anything as ".png". */
#include <string.h>

#include "asset/formats/picture.h"

#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1

/* The first that matches is taken. */
static const struct format {
	size_t offset;
	const char *bytes;
	size_t length;
	picture_reader *read;
	const char *name; /* of one that has no reader */
	bool is_video;
} formats[] = {
	{ SIGNATURE(0, "\x89PNG"), .read = picture_read_png },
	{ SIGNATURE(0, "\xff\xd8\xff"), .read = picture_read_jpeg },
	{ SIGNATURE(0, "GIF87a"), .read = picture_read_gif },
	{ SIGNATURE(0, "GIF89a"), .read = picture_read_gif },
	{ SIGNATURE(8, "WEBP"), .name = "a WebP picture" },
	{ SIGNATURE(0, "BM"), .name = "a BMP picture" },
	{ SIGNATURE(0, "II*\0"), .name = "a TIFF picture" },
	{ SIGNATURE(0, "MM\0*"), .name = "a TIFF picture" },
	{ SIGNATURE(4, "ftypavi"), .name = "an AVIF picture" },
	{ SIGNATURE(4, "ftyphei"), .name = "a HEIF picture" },
	{ SIGNATURE(4, "ftypmif1"), .name = "a HEIF picture" },
	{ SIGNATURE(4, "ftyp"), .is_video = true },
	/* QuickTime need not say its type. */
	{ SIGNATURE(4, "moov"), .is_video = true },
	{ SIGNATURE(4, "mdat"), .is_video = true },
	{ SIGNATURE(4, "wide"), .is_video = true },
	{ SIGNATURE(4, "free"), .is_video = true },
	{ SIGNATURE(0, "\x1a\x45\xdf\xa3"), .is_video = true },
	{ SIGNATURE(8, "AVI "), .is_video = true },
	{ SIGNATURE(0, "\xff\x0a"), .name = "a JPEG XL picture" },
	{ SIGNATURE(4, "JXL "), .name = "a JPEG XL picture" },
	{ SIGNATURE(4, "jP  "), .name = "a JPEG 2000 picture" },
	{ SIGNATURE(0, "\0\0\1\0"), .name = "a Windows icon" },
	{ SIGNATURE(0, "8BPS"), .name = "a Photoshop document" },
	{ SIGNATURE(0, "gimp xcf"), .name = "a GIMP document" },
	{ SIGNATURE(4, "\xe0\xa5"), .name = "an Aseprite document" },
	{ SIGNATURE(0, "%PDF"), .name = "a PDF document" },
};

static const struct format *find_format(const char *start)
{
	for (const struct format *format = formats; format < formats + LENGTH(formats); format++)
		if (memcmp(start + format->offset, format->bytes, format->length) == 0)
			return format;
	return NULL;
}

static bool say_what_it_is(const char *start, const struct format *format, struct error *error)
{
	if (format && format->is_video)
		return error_set(error, "it is a video; show it, or add a node of type \"video\"");
	if (format)
		return error_set(error, "it is %s; convert it", format->name);
	if (strcasestr(start, "<html") || strcasestr(start, "<!DOCTYPE html"))
		return error_set(error, "it is a web page; did a download fail?");
	if (strstr(start, "<svg"))
		return error_set(error, "it is an SVG drawing; convert it");
	return error_set(error, "its content is of no known kind");
}

bool picture_is_video(const struct asset_input *input)
{
	char start[32] = { 0 };
	struct error ignored;
	asset_read(input, start, sizeof(start), &(off_t){ 0 }, &ignored);
	const struct format *format = find_format(start);
	return format && format->is_video;
}

picture_reader *picture_find_reader(const struct asset_input *input, struct error *error)
{
	char start[1024] = { 0 };
	if (asset_read(input, start, sizeof(start) - 1, &(off_t){ 0 }, error) < 0)
		return NULL;
	const struct format *format = find_format(start);
	if (format && format->read)
		return format->read;
	if (input->size == 0)
		error_format(error, "the file is empty");
	else
		say_what_it_is(start, format, error);
	error_add_context(error, "not a PNG, JPEG or GIF picture");
	return NULL;
}
