#include <libavcodec/avcodec.h>
#include <libavutil/intreadwrite.h>
#include <libswscale/swscale.h>

#include "media/helper/picture.h"

/* Offsets in the file. */
enum {
	FILE_SIZE = 2,
	HEADER = 14,
	COMPRESSION = 30,
	COLOR_SPACE = 70,
	PROFILE_START = 126, /* from HEADER */
	PROFILE_SIZE = 130,
	VERSION_5_END = 138,
};

#define RUNS_OF_8 1
#define RUNS_OF_4 2

static struct bytes find_profile(struct bytes file)
{
	if (file.size < VERSION_5_END || AV_RL32(file.data + HEADER) != VERSION_5_END - HEADER ||
	    AV_RL32(file.data + COLOR_SPACE) != MKBETAG('M', 'B', 'E', 'D'))
		return (struct bytes){ 0 };
	uint64_t start = HEADER + (uint64_t)AV_RL32(file.data + PROFILE_START);
	uint32_t size = AV_RL32(file.data + PROFILE_SIZE);
	return start + size <= file.size ? (struct bytes){ file.data + start, size }
	                                 : (struct bytes){ 0 };
}

static AVFrame *decode_frame(struct bytes file)
{
	const AVCodec *codec = avcodec_find_decoder(AV_CODEC_ID_BMP);
	AVCodecContext *context = need(avcodec_alloc_context3(codec));
	if (avcodec_open2(context, codec, NULL) < 0)
		fail(FAILURE_CODEC);
	AVPacket *packet = need(av_packet_alloc());
	packet->data = (uint8_t *)file.data;
	packet->size = (int)file.size;
	AVFrame *frame = need(av_frame_alloc());
	int result = avcodec_send_packet(context, packet);
	if (result >= 0)
		result = avcodec_receive_frame(context, frame);
	if (result == AVERROR(ENOMEM))
		fail(FAILURE_MEMORY);

	/* Some programs state too great a size. But FFmpeg takes runs that end early, too. */
	uint32_t compression = AV_RL32(file.data + COMPRESSION);
	if (AV_RL32(file.data + FILE_SIZE) > file.size &&
	    (result < 0 || compression == RUNS_OF_8 || compression == RUNS_OF_4))
		fail(FAILURE_TRUNCATED);
	if (result < 0)
		fail(result == AVERROR_PATCHWELCOME ? FAILURE_UNSUPPORTED : FAILURE_DAMAGED);
	return frame;
}

static void decode(struct bytes file)
{
	AVFrame *frame = decode_frame(file), *rgba = need(av_frame_alloc());
	struct picture_info info = { (uint32_t)frame->width, (uint32_t)frame->height, .frames = 1 };
	picture_send_info(info, (struct bytes){ 0 }, find_profile(file));
	struct SwsContext *converter =
		need(sws_getContext(frame->width, frame->height, frame->format, frame->width,
	                            frame->height, AV_PIX_FMT_RGBA, SWS_POINT, NULL, NULL, NULL));
	if (sws_scale_frame(converter, rgba, frame) < 0)
		fail(FAILURE_MEMORY);
	picture_send_frame(rgba->data[0], (size_t)rgba->linesize[0], 0);
}

const struct picture_format bmp_format = { .decode = decode };
