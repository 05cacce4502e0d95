#include "tools/cli/record/gif.h"

#include <gif_lib.h>

#include "base/alloc.h"
#include "tools/cli/record/patch.h"

#define LEAST_DELAY (100 / GIF_MAX_RATE)

struct sink {
	FILE *out; /* NULL only counts */
	uint64_t size;
};

struct gif {
	struct sink sink;
	GifFileType *file;
	struct patcher patcher; /* its patch is written once we know how long it lasts */
	int patch_time;
};

/* Since this never fails, giflib can fail only for lack of memory. */
static int write_bytes(GifFileType *file, const GifByteType *bytes, int count)
{
	struct sink *sink = file->UserData;
	if (sink->out)
		fwrite(bytes, 1, (size_t)count, sink->out);
	sink->size += (uint64_t)count;
	return count;
}

static void must(int outcome)
{
	if (outcome == GIF_ERROR)
		abort();
}

static GifFileType *open_file(struct sink *sink, int width, int height)
{
	GifFileType *file = EGifOpen(sink, write_bytes, NULL);
	if (!file)
		abort();
	EGifSetGifVersion(file, true);
	must(EGifPutScreenDesc(file, width, height, 8, 0, NULL));
	return file;
}

static void put_image(GifFileType *file, const struct patch *patch, uint8_t *indices)
{
	GifColorType colors[256] = { 0 };
	for (int i = 0; i < patch->color_count; i++)
		colors[i] = (GifColorType){ (GifByteType)(patch->colors[i] >> 16),
			                    (GifByteType)(patch->colors[i] >> 8),
			                    (GifByteType)patch->colors[i] };
	int bits = GifBitSize(patch->color_count);
	ColorMapObject map = { .ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors };
	must(EGifPutImageDesc(file, patch->x, patch->y, patch->width, patch->height, false, &map));
	must(EGifPutLine(file, indices, patch->width * patch->height));
}

static uint64_t measure(const struct patch *patch, uint8_t *indices)
{
	struct sink sink = { 0 };
	GifFileType *file = open_file(&sink, patch->width, patch->height);
	put_image(file, patch, indices);
	must(EGifCloseFile(file, NULL));
	return sink.size;
}

static void put_patch(struct gif *gif, int end)
{
	const struct patch *patch = &gif->patcher.patch;
	GraphicsControlBlock control = {
		.DisposalMode = DISPOSE_DO_NOT,
		.DelayTime = MAX(end - gif->patch_time, LEAST_DELAY),
		.TransparentColor = patch->transparent,
	};
	GifByteType extension[4];
	int length = (int)EGifGCBToExtension(&control, extension);
	must(EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, length, extension));
	/* Holes make a still background free, but break up the runs of one that scrolls. */
	bool holes_pay = measure(patch, patch->sparse) < measure(patch, patch->dense);
	put_image(gif->file, patch, holes_pay ? patch->sparse : patch->dense);
}

static void put_endless_loop(GifFileType *file)
{
	static const char application[] = "NETSCAPE2.0";
	must(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
	must(EGifPutExtensionBlock(file, sizeof(application) - 1, application));
	must(EGifPutExtensionBlock(file, 3, (GifByteType[]){ 1, 0, 0 }));
	must(EGifPutExtensionTrailer(file));
}

struct gif *gif_create(FILE *out, const struct shot *first)
{
	struct gif *gif = xcalloc(1, sizeof(*gif));
	gif->sink.out = out;
	gif->file = open_file(&gif->sink, first->width, first->height);
	put_endless_loop(gif->file);
	patcher_init(&gif->patcher, first->width, first->height);
	patcher_take(&gif->patcher, first);
	return gif;
}

bool gif_add(struct gif *gif, const struct shot *shot, int time, struct error *error)
{
	if (shot->width != gif->patcher.width || shot->height != gif->patcher.height)
		return error_set(error, "the screen changed its size, which a GIF cannot do");
	if (patcher_has_seen(&gif->patcher, shot))
		return true;
	put_patch(gif, time);
	patcher_take(&gif->patcher, shot);
	gif->patch_time = time;
	return true;
}

uint64_t gif_end_and_destroy(struct gif *gif, int end)
{
	put_patch(gif, end);
	must(EGifCloseFile(gif->file, NULL));
	uint64_t size = gif->sink.size;
	patcher_finish(&gif->patcher);
	free(gif);
	return size;
}

uint64_t gif_size(const struct gif *gif)
{
	return gif->sink.size;
}
