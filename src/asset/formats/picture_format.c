/* Tells a picture's format by its first bytes, since scrapers save anything as ".png". */
#include <string.h>

#include "asset/formats/picture.h"

#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1

struct signature {
	size_t offset;
	const char *bytes;
	size_t length;
};

static const struct {
	struct signature signature;
	picture_reader *read;
} readers[] = {
	{ { SIGNATURE(0, "\x89PNG") }, picture_read_png },
	{ { SIGNATURE(0, "\xff\xd8\xff") }, picture_read_jpeg },
	{ { SIGNATURE(0, "GIF87a") }, picture_read_gif },
	{ { SIGNATURE(0, "GIF89a") }, picture_read_gif },
};

/* The first that matches is taken. */
static const struct {
	struct signature signature;
	const char *name;
} strangers[] = {
	{ { SIGNATURE(8, "WEBP") }, "a WebP picture" },
	{ { SIGNATURE(0, "BM") }, "a BMP picture" },
	{ { SIGNATURE(0, "II*\0") }, "a TIFF picture" },
	{ { SIGNATURE(0, "MM\0*") }, "a TIFF picture" },
	{ { SIGNATURE(4, "ftypavi") }, "an AVIF picture" },
	{ { SIGNATURE(4, "ftyphei") }, "a HEIF picture" },
	{ { SIGNATURE(4, "ftypmif1") }, "a HEIF picture" },
	{ { SIGNATURE(4, "ftyp") }, "an MP4 or QuickTime video" },
	{ { SIGNATURE(0, "\x1a\x45\xdf\xa3") }, "a WebM or Matroska video" },
	{ { SIGNATURE(0, "\xff\x0a") }, "a JPEG XL picture" },
	{ { SIGNATURE(4, "JXL ") }, "a JPEG XL picture" },
	{ { SIGNATURE(4, "jP  ") }, "a JPEG 2000 picture" },
	{ { SIGNATURE(0, "\0\0\1\0") }, "a Windows icon" },
	{ { SIGNATURE(0, "8BPS") }, "a Photoshop document" },
	{ { SIGNATURE(0, "gimp xcf") }, "a GIMP document" },
	{ { SIGNATURE(4, "\xe0\xa5") }, "an Aseprite document" },
	{ { SIGNATURE(0, "%PDF") }, "a PDF document" },
};

static bool matches(const struct signature *signature, const char *start)
{
	return memcmp(start + signature->offset, signature->bytes, signature->length) == 0;
}

static bool say_what_it_is(const char *start, struct error *error)
{
	for (size_t i = 0; i < LENGTH(strangers); i++)
		if (matches(&strangers[i].signature, start))
			return error_set(error, "it is %s; convert it", strangers[i].name);
	if (strcasestr(start, "<html") || strcasestr(start, "<!DOCTYPE html"))
		return error_set(error, "it is a web page; did a download fail?");
	if (strstr(start, "<svg"))
		return error_set(error, "it is an SVG drawing; convert it");
	return error_set(error, "its content is of no known kind");
}

picture_reader *picture_find_reader(const struct asset_input *input, struct error *error)
{
	char start[1024] = { 0 };
	if (asset_read(input, start, sizeof(start) - 1, &(off_t){ 0 }, error) < 0)
		return NULL;
	for (size_t i = 0; i < LENGTH(readers); i++)
		if (matches(&readers[i].signature, start))
			return readers[i].read;
	if (input->size == 0)
		error_format(error, "the file is empty");
	else
		say_what_it_is(start, error);
	error_add_context(error, "not a PNG, JPEG or GIF picture");
	return NULL;
}
