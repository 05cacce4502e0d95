#include "media/helper/codec.h"

#include <libavutil/hwcontext_drm.h>
#include <libavutil/pixdesc.h>
#include <malloc.h>
#include <sys/mman.h>

#include "media/helper/input.h"

#define MAX_THREADS 4
#define HUGE_HEAP (16 << 20)
/* Each thread costs a frame of memory and of delay, which a small video has no need for. */
#define PIXELS_PER_THREAD (640 * 360)
/* In place of FFmpeg's 20, which take 63 MB at 1080p. Two more wait in the helper. */
#define CAPTURE_BUFFERS (FRAME_SLOTS + 4)

static AVCodecContext *prepare(const AVCodec *decoder, const AVStream *stream)
{
	AVCodecContext *codec = need(avcodec_alloc_context3(decoder));
	if (avcodec_parameters_to_context(codec, stream->codecpar) < 0)
		fail(FAILURE_MEMORY);
	if ((int64_t)codec->width * codec->height > MAX_VIDEO_PIXELS)
		fail(FAILURE_TOO_LARGE);
	codec->max_pixels = MAX_VIDEO_PIXELS;
	codec->pkt_timebase = NANOSECONDS;
	return codec;
}

static const AVCodec *find_software(const AVStream *stream)
{
	enum AVCodecID id = stream->codecpar->codec_id;
	const AVCodec *decoder = NULL;
	/* FFmpeg's own decoders for these ignore the alpha. */
	if ((id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9) &&
	    av_dict_get(stream->metadata, "alpha_mode", NULL, 0))
		decoder = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP9 ? "libvpx-vp9"
		                                                             : "libvpx");
	return decoder ? decoder : avcodec_find_decoder(id);
}

/* Faulting its frames in a small page at a time takes a new process as long as decoding them. */
static void prefer_huge_pages(void)
{
	mallopt(M_ARENA_MAX, 1);
	mallopt(M_MMAP_THRESHOLD, 2 * HUGE_HEAP);
	mallopt(M_TRIM_THRESHOLD, 2 * HUGE_HEAP);
	void *heap = valloc(HUGE_HEAP);
	madvise(heap, HUGE_HEAP, MADV_HUGEPAGE);
	free(heap);
}

AVCodecContext *codec_open_software(const AVStream *stream, int cores)
{
	const AVCodec *decoder = find_software(stream);
	if (!decoder)
		fail(FAILURE_CODEC);
	AVCodecContext *codec = prepare(decoder, stream);
	codec->thread_count =
		CLAMP(codec->width * codec->height / PIXELS_PER_THREAD, 1, MIN(cores, MAX_THREADS));
	if (codec->width * codec->height >= PIXELS_PER_THREAD)
		prefer_huge_pages();
	int result = avcodec_open2(codec, decoder, NULL);
	if (result < 0)
		fail(result == AVERROR(ENOMEM) ? FAILURE_MEMORY : FAILURE_DAMAGED);
	return codec;
}

/* Raspberry Pi OS's FFmpeg offers dma-bufs. Debian's gives V4L2's frames in plain memory. */
static enum AVPixelFormat choose_format(AVCodecContext *codec, const enum AVPixelFormat *formats)
{
	for (const enum AVPixelFormat *format = formats; *format != AV_PIX_FMT_NONE; format++)
		if (*format == AV_PIX_FMT_DRM_PRIME)
			return *format;
	return codec_is_stateful_hardware(codec) ? avcodec_default_get_format(codec, formats)
	                                         : AV_PIX_FMT_NONE;
}

static bool takes_drm_device(const AVCodec *decoder)
{
	const AVCodecHWConfig *config;
	for (int i = 0; (config = avcodec_get_hw_config(decoder, i)); i++)
		if (config->device_type == AV_HWDEVICE_TYPE_DRM)
			return true;
	return false;
}

/* It only selects V4L2's stateless decoder, which needs no card. */
static AVBufferRef *create_drm_device(void)
{
	AVBufferRef *reference = av_hwdevice_ctx_alloc(AV_HWDEVICE_TYPE_DRM);
	if (!reference)
		return NULL;
	AVDRMDeviceContext *device = ((AVHWDeviceContext *)reference->data)->hwctx;
	device->fd = -1;
	if (av_hwdevice_ctx_init(reference) < 0)
		av_buffer_unref(&reference);
	return reference;
}

AVCodecContext *codec_open_hardware(const AVStream *stream)
{
	enum AVCodecID id = stream->codecpar->codec_id;
	const AVCodec *decoder = id == AV_CODEC_ID_H264
	                                 ? avcodec_find_decoder_by_name("h264_v4l2m2m")
	                         : id == AV_CODEC_ID_HEVC ? avcodec_find_decoder_by_name("hevc")
	                                                  : NULL;
	if (!decoder || (id == AV_CODEC_ID_HEVC && !takes_drm_device(decoder)))
		return NULL;
	AVCodecContext *codec = prepare(decoder, stream);
	codec->get_format = choose_format;
	AVDictionary *options = NULL;
	if (id == AV_CODEC_ID_HEVC) {
		codec->hw_device_ctx = create_drm_device();
		codec->extra_hw_frames = FRAME_SLOTS;
	} else {
		av_dict_set_int(&options, "num_capture_buffers", CAPTURE_BUFFERS, 0);
	}
	if (avcodec_open2(codec, decoder, &options) < 0)
		avcodec_free_context(&codec);
	av_dict_free(&options);
	return codec;
}

bool codec_is_stateful_hardware(const AVCodecContext *codec)
{
	return codec->codec->capabilities & AV_CODEC_CAP_HARDWARE;
}
