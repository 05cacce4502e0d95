#include <stdlib.h>
#include <webp/decode.h>
#include <webp/demux.h>

#include "media/helper/picture.h"

#define FORMAT_LOSSY 1

static void check(VP8StatusCode status)
{
	if (status == VP8_STATUS_OUT_OF_MEMORY)
		fail(FAILURE_MEMORY);
	if (status != VP8_STATUS_OK)
		fail(status == VP8_STATUS_NOT_ENOUGH_DATA ? FAILURE_TRUNCATED : FAILURE_DAMAGED);
}

static struct bytes find_chunk(const WebPDemuxer *demuxer, const char *name)
{
	WebPChunkIterator found;
	if (!WebPDemuxGetChunk(demuxer, name, 1, &found))
		return (struct bytes){ 0 };
	return (struct bytes){ found.chunk.bytes, found.chunk.size };
}

static void send_still(struct bytes file, WebPDecoderConfig *config, struct picture_size size)
{
	config->output.colorspace = MODE_RGBA;
	config->options.use_threads = true;
	config->options.use_scaling =
		size.width != config->input.width || size.height != config->input.height;
	config->options.scaled_width = size.width;
	config->options.scaled_height = size.height;
	check(WebPDecode(file.data, file.size, config));
	picture_send_frame(config->output.u.RGBA.rgba, (size_t)config->output.u.RGBA.stride, 0);
}

static void send_animation(const WebPData *data, struct picture_size size)
{
	WebPAnimDecoder *decoder = need(WebPAnimDecoderNew(data, NULL));
	for (int start = 0, end; WebPAnimDecoderHasMoreFrames(decoder); start = end) {
		uint8_t *pixels;
		if (!WebPAnimDecoderGetNext(decoder, &pixels, &end))
			fail(FAILURE_DAMAGED);
		picture_send_frame(pixels, 4 * (size_t)size.width, (uint32_t)end - (uint32_t)start);
	}
}

static void decode(struct bytes file)
{
	WebPDecoderConfig config;
	if (!WebPInitDecoderConfig(&config))
		fail(FAILURE_UNSUPPORTED);
	const WebPBitstreamFeatures *features = &config.input;
	check(WebPGetFeatures(file.data, file.size, &config.input));
	WebPData data = { file.data, file.size };
	WebPDemuxState state;
	WebPDemuxer *demuxer = WebPDemuxPartial(&data, &state);
	if (!demuxer || state != WEBP_DEMUX_DONE)
		fail(state == WEBP_DEMUX_PARSE_ERROR ? FAILURE_DAMAGED : FAILURE_TRUNCATED);

	struct picture_info info = {
		.width = (uint32_t)features->width,
		.height = (uint32_t)features->height,
		.frames = WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT),
		.plays = WebPDemuxGetI(demuxer, WEBP_FF_LOOP_COUNT),
		.is_lossy = features->format == FORMAT_LOSSY && !features->has_alpha,
		.scales_itself = !features->has_animation,
	};
	struct picture_size size =
		picture_send_info(info, find_chunk(demuxer, "EXIF"), find_chunk(demuxer, "ICCP"));
	if (features->has_animation)
		send_animation(&data, size);
	else
		send_still(file, &config, size);
}

const struct picture_format webp_format = { .decode = decode };
