/* The methods that share buffers, and show them in surfaces. */
#include "scene/nodes/surface.h"

#include <errno.h>

#include "server/request.h"
#include "server/session.h"

#define BUFFER_ROW(owner) \
	FIELD(owner, buffer), INTEGER(0, INT32_MAX), \
		.flags = PROPERTY_REQUIRED, .help = "The buffer's number on this connection"

struct plane_params {
	int offset, stride;
};

struct share_params {
	int buffer, width, height;
	enum buffer_format format;
	struct records *planes;
	int palette_offset;
	char *modifier;
};

static const char *const buffer_format_names[] = {
	[BUFFER_RGB565] = "rgb565",     [BUFFER_XRGB8888] = "xrgb8888",
	[BUFFER_ARGB8888] = "argb8888", [BUFFER_INDEXED8] = "indexed8",
	[BUFFER_YUV420] = "yuv420",     [BUFFER_YUV422] = "yuv422",
	[BUFFER_YUV444] = "yuv444",     [BUFFER_NV12] = "nv12",
	[BUFFER_YUVA420] = "yuva420",   NULL,
};

static const struct property plane_params[] = {
	{ FIELD(struct plane_params, offset), INTEGER(0, INT32_MAX),
	  .help = "Where it starts in the file, in bytes" },
	{ FIELD(struct plane_params, stride), INTEGER(1, INT32_MAX), .flags = PROPERTY_REQUIRED,
	  .help = "Bytes from one row to the next" },
	{ 0 },
};

static const struct property share_params[] = {
	{ BUFFER_ROW(struct share_params) },
	{ FIELD(struct share_params, width), INTEGER(1, MAX_PIECE_SIZE), .flags = PROPERTY_REQUIRED,
	  .help = "In pixels" },
	{ FIELD(struct share_params, height), INTEGER(1, MAX_PIECE_SIZE),
	  .flags = PROPERTY_REQUIRED, .help = "In pixels" },
	{ FIELD(struct share_params, format), CHOICE(buffer_format_names),
	  .flags = PROPERTY_REQUIRED, .help = "The format of its pixels" },
	{ FIELD(struct share_params, planes),
	  RECORDS(struct plane_params, plane_params, MAX_BUFFER_PLANES), .flags = PROPERTY_OPTIONAL,
	  .help = "Where each plane lies; by default they follow one another, with no padding" },
	{ FIELD(struct share_params, palette_offset), INTEGER(-1, INT32_MAX), .initial = { -1 },
	  .help = "For indexed8: where 256 ARGB8888 colours lie in the file, or -1 for none" },
	{ FIELD(struct share_params, modifier), .type = PROPERTY_STRING, .flags = PROPERTY_OPTIONAL,
	  .help = "A dma-buf's DRM modifier, in hexadecimal; by default it is linear" },
	{ 0 },
};

static bool read_planes(const struct records *given, struct pixel_buffer *layout,
                        struct error *error)
{
	pixel_buffer_pack(layout, 1);
	if (!given)
		return true;
	size_t count = (size_t)pixel_buffer_count_planes(layout);
	if (given->count != count)
		return error_set(error, "\"planes\" must list %zu for %s, not %zu", count,
		                 buffer_format_names[layout->format], given->count);

	for (size_t i = 0; i < count; i++) {
		const struct plane_params *plane = (const struct plane_params *)given->items + i;
		size_t offset = (size_t)plane->offset, stride = (size_t)plane->stride;
		struct plane_size size = pixel_buffer_plane(layout, (int)i);
		size_t row = size.row, sample = row / (size_t)size.width;
		if (stride < row)
			return error_set(error,
			                 "planes[%zu]: \"stride\" is %zu, but a row has %zu bytes",
			                 i, stride, row);
		if (offset % sample || stride % sample)
			return error_set(error,
			                 "planes[%zu]: \"offset\" and \"stride\" must be multiples "
			                 "of %zu",
			                 i, sample);
		layout->planes[i].offset = offset;
		layout->planes[i].stride = stride;
	}
	return true;
}

static bool read_modifier(const char *text, uint64_t *modifier, struct error *error)
{
	if (!text)
		return true;
	char *end;
	errno = 0;
	*modifier = strtoull(text, &end, 16);
	return (end != text && !*end && !errno) ||
	       error_set(error, "\"modifier\" must be like \"0x0700000000000001\"");
}

static bool run_share(struct call *call, const void *data, json_t *json)
{
	const struct share_params *params = data;
	struct request *request = call->request;
	struct pixel_buffer layout = { .format = params->format,
		                       .width = params->width,
		                       .height = params->height };
	if (params->palette_offset >= 0 && params->format != BUFFER_INDEXED8)
		return error_set(call->error, "\"palette_offset\" is only for indexed8");
	if (!read_planes(params->planes, &layout, call->error) ||
	    !read_modifier(params->modifier, &layout.modifier, call->error))
		return false;
	if (request->descriptor < 0)
		return error_set(call->error,
		                 "no descriptor came with it; see `scanstage feed --help`, "
		                 "or send a memfd or a dma-buf with SCM_RIGHTS");
	return buffer_set_add(&request->session->buffers, params->buffer, request->descriptor,
	                      &layout, params->palette_offset, call->error);
}

const struct method share_method = {
	.name = "share",
	.help = "Share the memfd or dma-buf that comes with this request, as a buffer to present",
	.params = { share_params },
	.params_size = sizeof(struct share_params),
	.descriptor_key = "buffer",
	.run = run_share,
};

struct unshare_params {
	int buffer;
};

static const struct property unshare_params[] = {
	{ BUFFER_ROW(struct unshare_params) },
	{ 0 },
};

static bool run_unshare(struct call *call, const void *data, json_t *json)
{
	const struct unshare_params *params = data;
	return buffer_set_remove(&call->request->session->buffers, params->buffer, call->error);
}

const struct method unshare_method = {
	.name = "unshare",
	.help = "Forget a buffer. A surface that shows it goes on doing so",
	.params = { unshare_params },
	.params_size = sizeof(struct unshare_params),
	.positional = { "buffer" },
	.run = run_unshare,
};

struct present_params {
	char *path;
	int buffer;
	bool queue;
};

static const struct property present_params[] = {
	{ FIELD(struct present_params, path), .type = PROPERTY_STRING, .flags = PROPERTY_REQUIRED,
	  .help = "The surface" },
	{ BUFFER_ROW(struct present_params) },
	{ FIELD(struct present_params, queue), .type = PROPERTY_BOOLEAN,
	  .help = "First wait until this connection's last queued frame has been on screen" },
	{ 0 },
};

static bool run_present(struct call *call, const void *data, json_t *json)
{
	const struct present_params *params = data;
	struct session *session = call->request->session;
	if (params->queue && call->request->method->run != run_present)
		return error_set(call->error, "\"queue\" cannot be in a batch");
	struct object *object = call_find(call, params->path);
	if (!object)
		return false;
	if (object->type != &surface_type.base)
		return error_set(call->error, "%s is a %s, not a surface", params->path,
		                 object->type->name);
	if (params->queue && !pace_admits(&session->pace, call->transaction))
		return true;

	struct pixel_buffer *frame;
	if (!buffer_set_take_frame(&session->buffers, params->buffer, call->transaction, &frame))
		return false;
	if (!frame)
		return true;
	if (!surface_present(call->server->scene, (struct surface *)object, frame, call->error))
		return error_prefix(call->error, "%s", params->path);
	if (params->queue) {
		transaction_commit(call->transaction);
		pace_note_frame(&session->pace, call->server, stage_of(object));
	}
	return true;
}

const struct method present_method = {
	.name = "present",
	.help = "Show a shared buffer in a surface",
	.params = { present_params },
	.params_size = sizeof(struct present_params),
	.positional = { "path", "buffer" },
	.batchable = true,
	.needs_connection = true,
	.run = run_present,
};
