/*
 * Preloaded into scanstage-media: there seems to be a V4L2 codec, and FFmpeg's own H.264 decoder
 * passes for it. It fails after $FAKE_CODEC_PACKETS. Its frames are those of a negative, to be told
 * from software's.
 */
#include <dlfcn.h>
#include <glob.h>
#include <libavcodec/avcodec.h>
#include <linux/videodev2.h>
#include <stdlib.h>
#include <string.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

int ioctl(int device, unsigned long request, void *argument);

/* With room for the private part that follows it. */
static union {
	AVCodec codec;
	char bytes[256];
} fake;

int glob64(const char *pattern, int flags, int (*errfunc)(const char *, int), glob64_t *pglob)
{
	return REAL(glob64)("/dev/null", flags, errfunc, pglob);
}

int ioctl(int device, unsigned long request, void *argument)
{
	if (request != VIDIOC_QUERYCAP)
		return REAL(ioctl)(device, request, argument);
	((struct v4l2_capability *)argument)->device_caps = V4L2_CAP_VIDEO_M2M_MPLANE;
	return 0;
}

const AVCodec *avcodec_find_decoder_by_name(const char *name)
{
	if (strcmp(name, "h264_v4l2m2m") != 0 || !getenv("FAKE_CODEC_PACKETS"))
		return REAL(avcodec_find_decoder_by_name)(name);
	memcpy(&fake, avcodec_find_decoder(AV_CODEC_ID_H264), sizeof(fake));
	fake.codec.capabilities |= AV_CODEC_CAP_HARDWARE;
	return &fake.codec;
}

int avcodec_send_packet(AVCodecContext *avctx, const AVPacket *avpkt)
{
	static long packets;
	const char *most = getenv("FAKE_CODEC_PACKETS");
	if (avctx->codec == &fake.codec && most && packets++ >= strtol(most, NULL, 10))
		return AVERROR(EIO);
	return REAL(avcodec_send_packet)(avctx, avpkt);
}

int avcodec_receive_frame(AVCodecContext *avctx, AVFrame *frame)
{
	int result = REAL(avcodec_receive_frame)(avctx, frame);
	if (result == 0 && avctx->codec == &fake.codec && av_frame_make_writable(frame) == 0)
		for (int i = 0; i < frame->height * frame->linesize[0]; i++)
			frame->data[0][i] ^= 0xff;
	return result;
}
