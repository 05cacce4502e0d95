#include "media/helper/export.h"

#include <drm_fourcc.h>
#include <fcntl.h>
#include <libavcodec/avcodec.h>
#include <libavutil/hwcontext.h>
#include <libavutil/hwcontext_drm.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>
#include <sys/mman.h>

#include "draw/image.h"
#include "media/helper/channel.h"

#define ROW_ALIGNMENT 32 /* for swscale's vectors, which may also write past the last row */

static const enum AVPixelFormat pixel_formats[] = {
	[BUFFER_XRGB8888] = AV_PIX_FMT_BGR0,    [BUFFER_ARGB8888] = AV_PIX_FMT_BGRA,
	[BUFFER_YUV420] = AV_PIX_FMT_YUV420P,   [BUFFER_YUV422] = AV_PIX_FMT_YUV422P,
	[BUFFER_YUV444] = AV_PIX_FMT_YUV444P,   [BUFFER_NV12] = AV_PIX_FMT_NV12,
	[BUFFER_YUVA420] = AV_PIX_FMT_YUVA420P,
};

static const int32_t *display_matrix(const AVStream *stream)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
	const AVPacketSideData *side = av_packet_side_data_get(stream->codecpar->coded_side_data,
	                                                       stream->codecpar->nb_coded_side_data,
	                                                       AV_PKT_DATA_DISPLAYMATRIX);
	return side ? (const int32_t *)side->data : NULL;
#else
	return (const int32_t *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

void export_describe(AVFormatContext *format, AVStream *stream, AVFrame *frame,
                     struct reply_info *info, struct reply_frame *reply)
{
	const int32_t *matrix = display_matrix(stream);
	if (matrix) {
		reply->is_mirrored = (double)matrix[0] * matrix[4] < (double)matrix[1] * matrix[3];
		/* Where the rows point once the mirror is taken out. */
		int64_t sign = reply->is_mirrored ? -1 : 1, x = sign * matrix[0],
			y = sign * matrix[1];
		reply->quarter_turns = llabs(x) >= llabs(y) ? (x >= 0 ? 0 : 2) : (y > 0 ? 1 : 3);
	}
	AVRational shape = av_guess_sample_aspect_ratio(format, stream, frame);
	int64_t width =
		shape.num > 0 ? av_rescale(frame->width, shape.num, shape.den) : frame->width;
	info->width = (int32_t)CLAMP(width, 1, MAX_VIDEO_SIDE);
	info->height = MIN(frame->height, MAX_VIDEO_SIDE);
	if (reply->quarter_turns % 2)
		SWAP(info->width, info->height);
}

/* A file that does not say is BT.601 at any size, as it is to FFmpeg. */
static enum yuv_matrix matrix_of(const AVFrame *frame)
{
	switch (frame->colorspace) {
	case AVCOL_SPC_BT709:
	case AVCOL_SPC_SMPTE240M:
		return YUV_BT709;
	case AVCOL_SPC_BT2020_NCL:
	case AVCOL_SPC_BT2020_CL:
		return YUV_BT2020;
	default:
		return YUV_BT601;
	}
}

/* The GPU converts the range, so swscale must not know of it. */
static enum AVPixelFormat without_range(enum AVPixelFormat format)
{
	switch (format) {
	case AV_PIX_FMT_YUVJ411P:
		return AV_PIX_FMT_YUV411P;
	case AV_PIX_FMT_YUVJ420P:
		return AV_PIX_FMT_YUV420P;
	case AV_PIX_FMT_YUVJ422P:
		return AV_PIX_FMT_YUV422P;
	case AV_PIX_FMT_YUVJ440P:
		return AV_PIX_FMT_YUV440P;
	case AV_PIX_FMT_YUVJ444P:
		return AV_PIX_FMT_YUV444P;
	default:
		return format;
	}
}

static enum buffer_format nearest_format(enum AVPixelFormat format)
{
	const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(format);
	bool has_alpha = layout->flags & AV_PIX_FMT_FLAG_ALPHA;
	if (layout->flags & AV_PIX_FMT_FLAG_RGB || layout->nb_components < 3)
		return has_alpha ? BUFFER_ARGB8888 : BUFFER_XRGB8888;
	return has_alpha                   ? BUFFER_YUVA420
	       : format == AV_PIX_FMT_NV12 ? BUFFER_NV12
	       : layout->log2_chroma_h     ? BUFFER_YUV420
	       : layout->log2_chroma_w     ? BUFFER_YUV422
	                                   : BUFFER_YUV444;
}

void slot_release(struct slot *slot)
{
	av_frame_free(&slot->held);
}

void slot_finish(struct slot *slot)
{
	slot_release(slot);
	if (slot->data) {
		munmap(slot->data, slot->size);
		close(slot->memory);
	}
	*slot = (struct slot){ 0 };
}

static void resize(struct slot *slot, size_t size)
{
	slot_finish(slot);
	slot->size = size;
	slot->memory = memfd_create("scanstage-frame", MFD_ALLOW_SEALING);
	if (slot->memory < 0 || ftruncate(slot->memory, (off_t)size) < 0 ||
	    fcntl(slot->memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) < 0)
		fail(FAILURE_MEMORY);
	slot->data = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
	                  slot->memory, 0);
	if (slot->data == MAP_FAILED)
		fail(FAILURE_MEMORY);
}

static void convert(const AVFrame *frame, const struct pixel_buffer *to, uint8_t *planes[],
                    int strides[])
{
	static struct SwsContext *scaler;
	enum AVPixelFormat from = without_range(frame->format), format = pixel_formats[to->format];
	const uint8_t **source = (const uint8_t **)frame->data;
	if (from == format && to->width == frame->width && to->height == frame->height) {
		av_image_copy(planes, strides, source, frame->linesize, format, to->width,
		              to->height);
		return;
	}
	scaler = sws_getCachedContext(scaler, frame->width, frame->height, from, to->width,
	                              to->height, format, SWS_BILINEAR, NULL, NULL, NULL);
	if (!scaler)
		fail(FAILURE_CODEC);
	sws_scale(scaler, source, frame->linesize, 0, frame->height, planes, strides);
}

static int export_copy(struct slot *slot, const AVFrame *frame, struct reply_frame *reply)
{
	/* By a whole number, so that 4K becomes 1080p. */
	int shrink = howmany(MAX(frame->width, frame->height), MAX_PIECE_SIZE);
	struct pixel_buffer buffer = { .format = nearest_format(frame->format),
		                       .width = howmany(frame->width, shrink),
		                       .height = howmany(frame->height, shrink) };
	size_t size = pixel_buffer_pack(&buffer, ROW_ALIGNMENT) + ROW_ALIGNMENT;
	if (size != slot->size)
		resize(slot, size);

	uint8_t *planes[MAX_BUFFER_PLANES];
	int strides[MAX_BUFFER_PLANES];
	for (int i = 0; i < MAX_BUFFER_PLANES; i++) {
		planes[i] = buffer.planes[i].stride ? slot->data + buffer.planes[i].offset : NULL;
		strides[i] = (int)buffer.planes[i].stride;
		reply->planes[i].offset = (uint32_t)buffer.planes[i].offset;
		reply->planes[i].stride = (uint32_t)buffer.planes[i].stride;
	}
	convert(frame, &buffer, planes, strides);
	reply->format = buffer.format;
	reply->width = buffer.width;
	reply->height = buffer.height;
	reply->is_full_range |= without_range(frame->format) != frame->format;
	return slot->memory;
}

/* Only a linear one, which can still be read if the GPU will not import it. Returns -1 if not. */
static int export_dma_buf(struct slot *slot, const AVFrame *frame, struct reply_frame *reply)
{
	const AVDRMFrameDescriptor *drm = (const AVDRMFrameDescriptor *)frame->data[0];
	const AVDRMLayerDescriptor *layer = &drm->layers[0];
	if (reply->slot == NO_SLOT || drm->nb_objects != 1 || drm->nb_layers != 1 ||
	    drm->objects[0].format_modifier != DRM_FORMAT_MOD_LINEAR ||
	    (layer->format != DRM_FORMAT_YUV420 && layer->format != DRM_FORMAT_NV12) ||
	    MAX(frame->width, frame->height) > MAX_PIECE_SIZE || frame->crop_left ||
	    frame->crop_top)
		return -1;
	for (int i = 0; i < layer->nb_planes; i++) {
		reply->planes[i].offset = (uint32_t)layer->planes[i].offset;
		reply->planes[i].stride = (uint32_t)layer->planes[i].pitch;
	}
	reply->format = layer->format == DRM_FORMAT_NV12 ? BUFFER_NV12 : BUFFER_YUV420;
	reply->width = frame->width;
	reply->height = frame->height;
	reply->is_dma_buf = true;
	slot->held = need(av_frame_clone(frame));
	return drm->objects[0].fd;
}

int export_frame(struct slot *slot, const AVFrame *frame, struct reply_frame *reply)
{
	reply->matrix = matrix_of(frame);
	reply->is_full_range = frame->color_range == AVCOL_RANGE_JPEG;
	if (frame->format != AV_PIX_FMT_DRM_PRIME)
		return export_copy(slot, frame, reply);
	int descriptor = export_dma_buf(slot, frame, reply);
	if (descriptor >= 0)
		return descriptor;

	/* Raspberry Pi OS's FFmpeg turns the columns of SAND128 into rows here. */
	AVFrame *copy = need(av_frame_alloc());
	descriptor =
		av_hwframe_transfer_data(copy, frame, 0) < 0 ? -1 : export_copy(slot, copy, reply);
	av_frame_free(&copy);
	return descriptor;
}
