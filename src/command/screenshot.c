#include <png.h>

#include "base/base64.h"
#include "command/request.h"
#include "command/value.h"
#include "pixel/format.h"
#include "pixel/names.h"

enum encoding {
	ENCODING_PNG,
	ENCODING_RAW,
};

struct screenshot_params {
	enum encoding encoding;
};

static const char *const encoding_names[] = {
	[ENCODING_PNG] = "png", [ENCODING_RAW] = "raw", NULL
};

static const struct property screenshot_params[] = {
	{ FIELD(struct screenshot_params, encoding), CHOICE(encoding_names),
	  .help = "A PNG file, or packed rows in the screen's format" },
	{ 0 },
};

static json_t *base64_to_json(const uint8_t *bytes, size_t size)
{
	size_t length;
	char *text = base64_encode(bytes, size, &length);
	json_t *json = json_stringn_nocheck(text, length);
	free(text);
	return json;
}

static json_t *encode_raw(const struct scanstage_buffer *picture)
{
	return base64_to_json(picture->pixels, picture->stride * (size_t)picture->height);
}

static json_t *encode_png(const struct scanstage_buffer *picture, struct error *error)
{
	png_image png = {
		.version = PNG_IMAGE_VERSION,
		.width = (png_uint_32)picture->width,
		.height = (png_uint_32)picture->height,
		.format = PNG_FORMAT_RGB,
		.flags = PNG_IMAGE_FLAG_FAST,
	};
	size_t stride = 3 * (size_t)png.width;
	uint8_t *rgb = xreallocarray(NULL, png.height, stride);
	for (int y = 0; y < picture->height; y++)
		pixel_read_rgb_row(rgb + y * stride, picture, y);

	png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
	uint8_t *file = xreallocarray(NULL, size, 1);
	json_t *json = NULL;
	if (png_image_write_to_memory(&png, file, &size, false, rgb, 0, NULL))
		json = base64_to_json(file, size);
	else
		error_format(error, "cannot make a PNG: %s", png.message);
	free(file);
	free(rgb);
	return json;
}

static json_t *palette_to_json(const struct scanstage_palette *palette)
{
	json_t *colors = json_array();
	for (int i = 0; i < palette->count; i++)
		json_array_append_new(colors, json_sprintf("#%06x", (unsigned)palette->colors[i]));
	return colors;
}

/* What it takes to show the picture as it looks on the glass. */
static json_t *geometry_to_json(const struct display *display)
{
	int quarter_turns = screen_stats(display->screen).quarter_turns;
	struct box area = screen_area(display->screen);
	double aspect = quarter_turns % 2 ? (double)area.height / area.width
	                                  : (double)area.width / area.height;
	return json_pack("{so si so}", "output", text_to_json(display->name), "rotate",
	                 90 * quarter_turns, "aspect", number_to_json(aspect));
}

static bool report(struct request *request, enum encoding encoding)
{
	struct scanstage_buffer picture;
	if (!screen_read(request_display(request)->screen, &picture, &request->error))
		return false;
	bool is_raw = encoding == ENCODING_RAW;
	json_t *data = is_raw ? encode_raw(&picture) : encode_png(&picture, &request->error);
	if (data) {
		request->result = json_pack(
			"{si si ss so* so}", "width", picture.width, "height", picture.height,
			"format", format_names[picture.format], "palette",
			is_raw && picture.palette ? palette_to_json(picture.palette) : NULL, "data",
			data);
		json_object_update_new(request->result, geometry_to_json(request_display(request)));
	}
	free(picture.pixels);
	return data;
}

static bool report_png(struct request *request)
{
	return report(request, ENCODING_PNG);
}

static bool report_raw(struct request *request)
{
	return report(request, ENCODING_RAW);
}

static bool run_screenshot(struct request *request, const void *data, json_t *json)
{
	const struct screenshot_params *params = data;
	return request_answer_when_drawn(request, params->encoding == ENCODING_PNG ? report_png
	                                                                           : report_raw);
}

const struct method screenshot_method = {
	.name = "screenshot",
	.help = "Read back what the viewer sees, as base64",
	.result = "The `output`, `width`, `height`, `rotate`, `aspect`, `format` and `data`, and "
		  "the `palette` of a raw indexed "
		  "one",
	.params = { screenshot_params, output_params },
	.params_size = sizeof(struct screenshot_params),
	.run = run_screenshot,
};
