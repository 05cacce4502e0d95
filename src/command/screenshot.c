#include <png.h>
#include <string.h>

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

/* Only reading the screen is done on the main thread. */
struct shot {
	struct errand errand;
	enum encoding encoding;
	struct scanstage_buffer picture;
	json_t *id, *result;
	char *reply;
	size_t length;
	struct error error;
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

static void take_picture(struct errand *errand)
{
	struct shot *shot = CONTAINER_OF(errand, struct shot, errand);
	const struct display *display = request_display(errand->request);
	const struct scanstage_buffer *picture = &shot->picture;
	if (!screen_read(display->screen, &shot->picture, &shot->error))
		return;
	bool has_palette = shot->encoding == ENCODING_RAW && picture->palette;
	shot->result = json_pack("{si si ss so*}", "width", picture->width, "height",
	                         picture->height, "format", format_names[picture->format],
	                         "palette", has_palette ? palette_to_json(picture->palette) : NULL);
	json_object_update_new(shot->result, geometry_to_json(display));
	/* Later frames may be announced before the reply is ready. */
	json_object_update_new(shot->result,
	                       json_pack("{sI so}", "frame", (json_int_t)display->frame, "time",
	                                 number_to_json((double)display->frame_time / NS_PER_MS)));
}

static void spell_reply(struct errand *errand)
{
	struct shot *shot = CONTAINER_OF(errand, struct shot, errand);
	if (!shot->result)
		return;
	json_t *data = shot->encoding == ENCODING_RAW ? encode_raw(&shot->picture)
	                                              : encode_png(&shot->picture, &shot->error);
	free(shot->picture.pixels);
	shot->picture.pixels = NULL;
	if (!data)
		return;
	json_object_set_new(shot->result, "data", data);
	json_t *reply = reply_create(shot->id, "result", shot->result);
	shot->result = NULL;
	shot->reply = session_spell(reply);
	shot->length = strlen(shot->reply);
	json_decref(reply);
}

static void send_reply(struct errand *errand)
{
	struct shot *shot = CONTAINER_OF(errand, struct shot, errand);
	struct request *request = errand->request;
	if (request && shot->reply) {
		ipc_send_owned(request->session->connection, shot->reply, shot->length);
		shot->reply = NULL;
		request->state = REQUEST_DONE;
		session_wake(request->session);
	} else if (request) {
		request->error = shot->error;
		request_fail(request);
	}
	free(shot->reply);
	free(shot->picture.pixels);
	json_decref(shot->result);
	json_decref(shot->id);
	free(shot);
}

static bool report(struct request *request, enum encoding encoding)
{
	if (!request->id)
		return true;
	struct shot *shot = xcalloc(1, sizeof(*shot));
	shot->errand = (struct errand){
		.request = request,
		.begin = take_picture,
		.run = spell_reply,
		.end = send_reply,
	};
	shot->encoding = encoding;
	shot->id = json_deep_copy(request->id);
	request->state = REQUEST_WAITING;
	errand_start(&request->server->screenshots, &shot->errand);
	return true;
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
	.result = "The `output`, `frame`, `time`, `width`, `height`, `rotate`, `aspect`, `format` "
		  "and `data`, and "
		  "the `palette` of a raw indexed "
		  "one",
	.params = { screenshot_params, output_params },
	.params_size = sizeof(struct screenshot_params),
	.run = run_screenshot,
};
