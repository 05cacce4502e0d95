#include <png.h>
#include <string.h>

#include "base/base64.h"
#include "pixel/format.h"
#include "pixel/names.h"
#include "server/request.h"
#include "server/session.h"
#include "server/value.h"
#include "shell/shell.h"

enum encoding {
	ENCODING_PNG,
	ENCODING_RAW,
};

struct screenshot_params {
	enum encoding encoding;
};

/* Only reading the screen is done on the main thread. */
struct shot {
	struct job job;
	struct screenshot_params params;
	struct still *still;
	json_t *id, *result;
	char *reply;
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
static json_t *geometry_to_json(const struct screen *screen)
{
	int quarter_turns = screen_stats(screen).quarter_turns;
	struct box area = screen_area(screen);
	double aspect = quarter_turns % 2 ? (double)area.height / area.width
	                                  : (double)area.width / area.height;
	return json_pack("{so si so}", "output", text_to_json(screen_name(screen)), "rotate",
	                 90 * quarter_turns, "aspect", number_to_json(aspect));
}

static void take_picture(struct job *job)
{
	struct shot *shot = CONTAINER_OF(job, struct shot, job);
	const struct shell *shell = shell_for(&((struct request *)job->owner)->transaction);
	shot->still = screen_read(shell->screen, &shot->error);
	if (!shot->still)
		return;
	const struct scanstage_buffer *picture = &shot->still->buffer;
	bool has_palette = shot->params.encoding == ENCODING_RAW && picture->palette;
	shot->result = json_pack("{si si ss so*}", "width", picture->width, "height",
	                         picture->height, "format", format_names[picture->format],
	                         "palette", has_palette ? palette_to_json(picture->palette) : NULL);
	json_object_update_new(shot->result, geometry_to_json(shell->screen));
	/* Later frames may be announced before the reply is ready. */
	json_object_update_new(shot->result,
	                       json_pack("{sI so}", "frame", (json_int_t)shell->frame, "time",
	                                 number_to_json((double)shell->frame_time / NS_PER_MS)));
}

static void spell_reply(struct job *job)
{
	struct shot *shot = CONTAINER_OF(job, struct shot, job);
	if (!shot->result)
		return;
	json_t *data = shot->params.encoding == ENCODING_RAW
	                       ? encode_raw(&shot->still->buffer)
	                       : encode_png(&shot->still->buffer, &shot->error);
	still_destroy(shot->still);
	shot->still = NULL;
	if (!data)
		return;
	json_object_set_new(shot->result, "data", data);
	shot->reply = message_spell_reply(shot->id, "result", shot->result);
	shot->result = NULL;
}

static void send_reply(struct job *job)
{
	struct shot *shot = CONTAINER_OF(job, struct shot, job);
	struct request *request = job->owner;
	if (!request) {
		free(shot->reply);
	} else if (shot->reply) {
		request->job = NULL;
		ipc_send_owned(request->session->connection, shot->reply, strlen(shot->reply));
		request_end(request);
	} else {
		request->job = NULL;
		request->transaction.error = shot->error;
		request_fail(request);
	}
	still_destroy(shot->still);
	json_decref(shot->result);
	json_decref(shot->id);
	free(shot);
}

static void start_shot(struct request *request)
{
	if (!request->message.id)
		return;
	struct shot *shot = xcalloc(1, sizeof(*shot));
	shot->job = (struct job){
		.owner = request, .begin = take_picture, .run = spell_reply, .end = send_reply
	};
	fields_from_json(screenshot_params, &shot->params, request->message.params, &shot->error);
	shot->id = json_deep_copy(request->message.id);
	request->job = &shot->job;
	request->state = REQUEST_WAITING;
	job_start(&request->transaction.server->screenshots, &shot->job);
}

static bool run_screenshot(struct call *call, const void *data, json_t *json)
{
	request_await_frame(call->request, start_shot);
	return true;
}

const struct method screenshot_method = {
	.name = "screenshot",
	.help = "Read back what the viewer sees, as base64",
	.result = "The `output`, `frame`, `time`, `width`, `height`, `rotate`, `aspect`, `format` "
		  "and `data`, and the `palette` of a raw indexed one",
	.params = { screenshot_params, output_params },
	.params_size = sizeof(struct screenshot_params),
	.run = run_screenshot,
};
