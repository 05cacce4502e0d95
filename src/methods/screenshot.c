#include <png.h>
#include <string.h>
#include <zlib.h>

#include "base/array.h"
#include "base/base64.h"
#include "pixel/format.h"
#include "pixel/names.h"
#include "server/request.h"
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

struct png_file {
	ARRAY(uint8_t) bytes;
	struct error *error;
};

static void append_to_png(png_struct *png, uint8_t *bytes, size_t size)
{
	struct png_file *file = png_get_io_ptr(png);
	array_reserve(&file->bytes, file->bytes.count + size);
	memcpy(file->bytes.items + file->bytes.count, bytes, size);
	file->bytes.count += size;
}

static void fail_png(png_struct *png, const char *message)
{
	struct png_file *file = png_get_error_ptr(png);
	error_format(file->error, "cannot make a PNG: %s", message);
	png_longjmp(png, 1);
}

static bool write_png(png_struct *png, png_info *info, const struct scanstage_buffer *picture,
                      uint8_t *row)
{
	if (setjmp(png_jmpbuf(png)))
		return false;
	png_set_IHDR(png, info, (png_uint_32)picture->width, (png_uint_32)picture->height, 8,
	             PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
	             PNG_FILTER_TYPE_DEFAULT);
	png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
	/* Enlarged rows repeat. To choose filters or look for matches costs more than it saves. */
	png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
	png_set_compression_strategy(png, Z_RLE);
	png_write_info(png, info);
	for (int y = 0; y < picture->height; y++) {
		pixel_read_rgb_row(row, picture, y);
		png_write_row(png, row);
	}
	png_write_end(png, NULL);
	return true;
}

/* These give base64 to free(). */

static char *encode_raw(const struct scanstage_buffer *picture)
{
	return base64_encode(picture->pixels, picture->stride * (size_t)picture->height,
	                     &(size_t){ 0 });
}

static char *encode_png(const struct scanstage_buffer *picture, struct error *error)
{
	struct png_file file = { .error = error };
	png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &file, fail_png, NULL);
	png_info *info = png_create_info_struct(png);
	if (!info)
		abort(); /* out of memory */
	png_set_write_fn(png, &file, append_to_png, NULL);
	uint8_t *row = xreallocarray(NULL, (size_t)picture->width, 3);
	char *text = write_png(png, info, picture, row)
	                     ? base64_encode(file.bytes.items, file.bytes.count, &(size_t){ 0 })
	                     : NULL;
	free(row);
	png_destroy_write_struct(&png, &info);
	array_finish(&file.bytes);
	return text;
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

static void format_reply(struct job *job)
{
	struct shot *shot = CONTAINER_OF(job, struct shot, job);
	if (!shot->result)
		return;
	char *data = shot->params.encoding == ENCODING_RAW
	                     ? encode_raw(&shot->still->buffer)
	                     : encode_png(&shot->still->buffer, &shot->error);
	still_destroy(shot->still);
	shot->still = NULL;
	if (!data)
		return;
	/* The data goes in afterwards, which spares megabytes a copy and a search for escapes. */
	static const char end[] = "\"}}";
	json_object_set_new(shot->result, "data", json_string(""));
	char *rest = message_format_result(shot->id, shot->result);
	shot->result = NULL;
	size_t length = strlen(rest);
	shot->reply = xreallocarray(rest, length + strlen(data) + 1, 1);
	memcpy(stpcpy(shot->reply + length - strlen(end), data), end, sizeof(end));
	free(data);
}

static void send_reply(struct job *job)
{
	struct shot *shot = CONTAINER_OF(job, struct shot, job);
	struct request *request = job->owner;
	if (!request) {
		free(shot->reply);
	} else if (shot->reply) {
		request->job = NULL;
		request_reply(request, shot->reply);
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
		.owner = request, .begin = take_picture, .run = format_reply, .end = send_reply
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
