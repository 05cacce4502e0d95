#include "tools/cli/record/gif.h"

#include <gif_lib.h>
#include <scanstage/buffer.h>
#include <string.h>

#include "base/alloc.h"
#include "tools/cli/record/quantiser.h"

#define LEAST_DELAY (100 / GIF_MAX_RATE)
#define NO_COLOR UINT32_MAX

struct gif {
	FILE *out;
	uint64_t size;
	GifFileType *file;
	int width, height;
	size_t area;
	uint32_t *latest;   /* it is written once we know how long it lasts */
	int latest_time;    /* or -1 before the first */
	uint32_t *previous; /* the picture before it */
	uint32_t *shown;    /* what the frames so far have made of that */
	struct quantiser *quantiser;
	struct scanstage_palette palette; /* of the frame being written */
	/* By colour. A value counts only if `palette` agrees, so this is never cleared. */
	uint8_t index_of[1 << 24];
};

/* Since this never fails, giflib can fail only for lack of memory. */
static int write_bytes(GifFileType *file, const GifByteType *bytes, int count)
{
	struct gif *gif = file->UserData;
	fwrite(bytes, 1, (size_t)count, gif->out);
	gif->size += (uint64_t)count;
	return count;
}

static void must(int outcome)
{
	if (outcome == GIF_ERROR)
		abort();
}

/* -1 if the palette lacks it. */
static int find_index(const struct gif *gif, uint32_t color)
{
	int index = gif->index_of[color];
	return index < gif->palette.count && gif->palette.colors[index] == color ? index : -1;
}

/* Makes a palette of `pixels` where they differ from `base`. Fails if that takes over `limit`. */
static bool make_palette(struct gif *gif, const uint32_t *pixels, const uint32_t *base, int limit)
{
	gif->palette.count = 0;
	for (size_t i = 0; i < gif->area; i++) {
		if ((base && pixels[i] == base[i]) || find_index(gif, pixels[i]) >= 0)
			continue;
		if (gif->palette.count == limit)
			return false;
		gif->index_of[pixels[i]] = (uint8_t)gif->palette.count;
		gif->palette.colors[gif->palette.count++] = pixels[i];
	}
	return true;
}

/* Makes the palette, and changes `pixels` to fit it. A picture of up to 256 colours stays exact. */
static void reduce_colors(struct gif *gif, uint32_t *pixels)
{
	if (make_palette(gif, pixels, gif->shown, QUANTISER_COLORS) ||
	    make_palette(gif, pixels, NULL, 256))
		return;
	if (!make_palette(gif, pixels, gif->previous, QUANTISER_COLORS))
		quantiser_reduce(gif->quantiser, pixels, gif->previous, gif->area);
	/* A pixel that has not changed keeps the colour it was given. */
	for (size_t i = 0; i < gif->area; i++)
		if (gif->latest[i] == gif->previous[i])
			pixels[i] = gif->shown[i];
	make_palette(gif, pixels, gif->shown, QUANTISER_COLORS);
}

/* Counts the `pixels` that differ from what is shown, and gives their rectangle, never empty. */
static GifImageDesc find_changes(const struct gif *gif, const uint32_t *pixels, size_t *count)
{
	int left = gif->width, top = gif->height, right = -1, bottom = -1;
	size_t i = 0;
	for (int y = 0; y < gif->height; y++) {
		for (int x = 0; x < gif->width; x++, i++) {
			if (pixels[i] == gif->shown[i])
				continue;
			left = MIN(left, x);
			right = MAX(right, x);
			top = MIN(top, y);
			bottom = y;
			++*count;
		}
	}
	if (right < 0)
		left = right = top = bottom = 0;
	return (GifImageDesc){ left, top, .Width = right + 1 - left, .Height = bottom + 1 - top };
}

/* The index after the palette's last, if there is room for one. */
static int transparent_index(const struct gif *gif)
{
	return gif->palette.count < 256 ? gif->palette.count : NO_TRANSPARENT_COLOR;
}

static void put_image(const struct gif *gif, const uint32_t *pixels)
{
	size_t changed = 0;
	GifImageDesc box = find_changes(gif, pixels, &changed);
	/* Holes make a still background free, but break up the runs of one that scrolls. */
	bool has_holes = changed < (size_t)box.Width * (size_t)box.Height / 4;

	GifColorType colors[256] = { 0 };
	for (int i = 0; i < gif->palette.count; i++) {
		uint32_t color = gif->palette.colors[i];
		colors[i] = (GifColorType){ (GifByteType)(color >> 16), (GifByteType)(color >> 8),
			                    (GifByteType)color };
	}
	int bits = GifBitSize(MIN(gif->palette.count + 1, 256)), hole = transparent_index(gif);
	ColorMapObject map = { .ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors };
	must(EGifPutImageDesc(gif->file, box.Left, box.Top, box.Width, box.Height, false, &map));

	GifPixelType *row = xcalloc((size_t)box.Width, 1);
	for (int y = box.Top; y < box.Top + box.Height; y++) {
		size_t i = (size_t)y * (size_t)gif->width + (size_t)box.Left;
		for (int x = 0; x < box.Width; x++, i++) {
			bool stays = has_holes && hole >= 0 && pixels[i] == gif->shown[i];
			int index = stays ? -1 : find_index(gif, pixels[i]);
			row[x] = (GifPixelType)(index < 0 ? hole : index);
		}
		must(EGifPutLine(gif->file, row, box.Width));
	}
	free(row);
}

static void put_latest(struct gif *gif, int end)
{
	uint32_t *pixels = xreallocarray(NULL, gif->area, sizeof(*pixels));
	memcpy(pixels, gif->latest, gif->area * sizeof(*pixels));
	reduce_colors(gif, pixels);
	GraphicsControlBlock control = {
		.DisposalMode = DISPOSE_DO_NOT,
		.DelayTime = MAX(end - gif->latest_time, LEAST_DELAY),
		.TransparentColor = transparent_index(gif),
	};
	GifByteType extension[4];
	int length = (int)EGifGCBToExtension(&control, extension);
	must(EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, length, extension));
	put_image(gif, pixels);
	memcpy(gif->previous, gif->latest, gif->area * sizeof(*pixels));
	free(gif->shown);
	gif->shown = pixels;
}

static void put_endless_loop(GifFileType *file)
{
	static const char application[] = "NETSCAPE2.0";
	must(EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE));
	must(EGifPutExtensionBlock(file, sizeof(application) - 1, application));
	must(EGifPutExtensionBlock(file, 3, (GifByteType[]){ 1, 0, 0 }));
	must(EGifPutExtensionTrailer(file));
}

static uint32_t *create_blank(size_t area)
{
	uint32_t *pixels = xreallocarray(NULL, area, sizeof(*pixels));
	for (size_t i = 0; i < area; i++)
		pixels[i] = NO_COLOR;
	return pixels;
}

struct gif *gif_create(FILE *out, int width, int height)
{
	struct gif *gif = xcalloc(1, sizeof(*gif));
	gif->out = out;
	gif->file = EGifOpen(gif, write_bytes, NULL);
	if (!gif->file)
		abort();
	EGifSetGifVersion(gif->file, true);
	must(EGifPutScreenDesc(gif->file, width, height, 8, 0, NULL));
	put_endless_loop(gif->file);
	gif->width = width;
	gif->height = height;
	gif->area = (size_t)width * (size_t)height;
	gif->latest = create_blank(gif->area);
	gif->latest_time = -1;
	gif->previous = create_blank(gif->area);
	gif->shown = create_blank(gif->area);
	gif->quantiser = quantiser_create();
	return gif;
}

bool gif_add(struct gif *gif, const struct picture *picture, int time)
{
	if (picture->width != gif->width || picture->height != gif->height)
		return false;
	if (memcmp(gif->latest, picture->pixels, gif->area * sizeof(uint32_t)) == 0)
		return true;
	if (gif->latest_time >= 0)
		put_latest(gif, time);
	memcpy(gif->latest, picture->pixels, gif->area * sizeof(uint32_t));
	gif->latest_time = time;
	return true;
}

uint64_t gif_end_and_destroy(struct gif *gif, int end)
{
	put_latest(gif, end);
	must(EGifCloseFile(gif->file, NULL));
	uint64_t size = gif->size;
	quantiser_destroy(gif->quantiser);
	free(gif->latest);
	free(gif->previous);
	free(gif->shown);
	free(gif);
	return size;
}

uint64_t gif_size(const struct gif *gif)
{
	return gif->size;
}
