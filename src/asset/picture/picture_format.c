/* Tells a picture's format by its first bytes, since scrapers save anything as ".png". */
#include <string.h>

#include "asset/picture/picture.h"
#include "base/saved_text.h"

#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1
/* A licence and a DTD may come before an SVG's first tag. */
#define START_SIZE (16 << 10)
#define GZIP_SIGNATURE "\x1f\x8b"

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
	{ SIGNATURE(8, "WEBP"), .read = picture_read_webp },
	{ SIGNATURE(0, "BM"), .read = picture_read_bmp },
	{ SIGNATURE(0, "II*\0"), .name = "a TIFF picture" },
	{ SIGNATURE(0, "MM\0*"), .name = "a TIFF picture" },
	{ SIGNATURE(4, "ftypavi"), .read = picture_read_heif },
	{ SIGNATURE(4, "ftyphei"), .read = picture_read_heif },
	{ SIGNATURE(4, "ftyphev"), .read = picture_read_heif },
	{ SIGNATURE(4, "ftypmif"), .read = picture_read_heif },
	{ SIGNATURE(4, "ftypmsf1"), .read = picture_read_heif },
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
	{ SIGNATURE(0, "%PDF"), .name = "a PDF document" },
};

static const struct format *find_format(const char *start)
{
	for (const struct format *format = formats; format < formats + LENGTH(formats); format++)
		if (memcmp(start + format->offset, format->bytes, format->length) == 0)
			return format;
	return NULL;
}

static bool is_svg(const char *start)
{
	start += utf8_mark_length(start);
	const char *tag = strstr(start, "<svg"), *page = strcasestr(start, "<html");
	return start[strspn(start, " \t\r\n")] == '<' && tag && !(page && page < tag) &&
	       !strcasestr(start, "<!DOCTYPE html");
}

static bool is_packed_svg(const char *start, size_t size)
{
	if (strncmp(start, GZIP_SIGNATURE, strlen(GZIP_SIGNATURE)) != 0)
		return false;
	char unpacked[START_SIZE] = { 0 };
	asset_inflate(unpacked, sizeof(unpacked) - 1, start, size);
	return is_svg(unpacked);
}

static bool say_what_it_is(const char *start, const struct format *format, struct error *error)
{
	if (format && format->is_video)
		return error_set(error, "it is a video; show it, or add a node of type \"video\"");
	if (format)
		return error_set(error, "it is %s; convert it", format->name);
	if (strcasestr(start, "<html") || strcasestr(start, "<!DOCTYPE html"))
		return error_set(error, "it is a web page; did a download fail?");
	return error_set(error, "its content is of no known kind, such as PNG or JPEG");
}

static const struct format *format_of(const struct asset_input *input)
{
	char start[32] = { 0 };
	struct error ignored;
	asset_read(input, start, sizeof(start), &(off_t){ 0 }, &ignored);
	return find_format(start);
}

bool picture_is_video(const struct asset_input *input)
{
	const struct format *format = format_of(input);
	return format && format->is_video;
}

bool picture_has_signature(const struct asset_input *input)
{
	return format_of(input) || picture_is_drawing(input);
}

picture_reader *picture_find_reader(const struct asset_input *input, struct error *error)
{
	const struct format *format = format_of(input);
	if (format && format->read)
		return format->read;

	char start[START_SIZE] = { 0 };
	ssize_t size = asset_read(input, start, sizeof(start) - 1, &(off_t){ 0 }, error);
	if (size < 0)
		return NULL;
	if (!format && (is_svg(start) || is_packed_svg(start, (size_t)size)))
		return picture_read_svg;
	if (input->size == 0)
		error_format(error, "the file is empty");
	else
		say_what_it_is(start, format, error);
	error_add_context(error, "not a supported picture");
	return NULL;
}

bool picture_needs_helper(const struct asset_input *input)
{
	picture_reader *read = picture_find_reader(input, &(struct error){ 0 });
	return read == picture_read_webp || read == picture_read_heif || read == picture_read_bmp ||
	       read == picture_read_svg;
}

bool picture_is_drawing(const struct asset_input *input)
{
	return picture_find_reader(input, &(struct error){ 0 }) == picture_read_svg;
}
