#ifndef TESTS_ASSET_FIXTURE_H
#define TESTS_ASSET_FIXTURE_H

#include <png.h>
#include <string.h>

#include "asset/loader.h"
#include "base/alloc.h"
#include "draw/image.h"
#include "scratch.h"
#include "unit.h"

struct outcome {
	struct asset_load *load; /* until it ends */
	struct image *image;
	struct error error;
	struct outcome *cancels; /* when it ends */
};

static sd_event *loop;
static struct asset_loader *loader;
static struct file_access *files;

static inline void start_loader(void)
{
	scratch_enter();
	ck_assert_int_ge(sd_event_new(&loop), 0);
	struct error error;
	loader = asset_loader_create(loop, &error);
	ck_assert_msg(loader, "%s", error.message);
	files = file_access_create(scratch_folder);
}

static inline void stop_loader(void)
{
	asset_loader_destroy(loader);
	file_access_unref(files);
	sd_event_unref(loop);
	scratch_leave();
}

static inline void cancel(struct outcome *outcome)
{
	asset_load_cancel(outcome->load);
	outcome->load = NULL;
}

static inline void handle_done(void *data, struct resource *content, const struct error *error)
{
	struct outcome *outcome = data;
	ck_assert_ptr_nonnull(outcome->load);
	outcome->load = NULL;
	outcome->image = image_from_resource(content);
	if (!content)
		outcome->error = *error;
	if (outcome->cancels)
		cancel(outcome->cancels);
}

static inline void start(struct outcome *outcome, const char *path, int fit_width, int fit_height)
{
	struct asset_query query = { ASSET_IMAGE, path, fit_width, .fit_height = fit_height };
	*outcome = (struct outcome){ 0 };
	outcome->load = asset_load_start(loader, &query, files, handle_done, outcome);
}

static inline void await(struct outcome *outcome)
{
	while (outcome->load)
		ck_assert_int_ge(sd_event_run(loop, UINT64_MAX), 0);
}

static inline struct image *load(const char *path, int fit_width, int fit_height)
{
	struct outcome outcome;
	start(&outcome, path, fit_width, fit_height);
	await(&outcome);
	ck_assert_msg(outcome.image, "%s", outcome.error.message);
	return outcome.image;
}

static inline void release(struct image *image)
{
	resource_unref(image ? &image->resource : NULL);
}

/* Writes RGBA `pixels`; or, given NULL, a black picture of one bit a pixel. */
static inline void write_png(const char *path, int width, int height, const uint8_t *pixels,
                             int interlace)
{
	FILE *file = fopen(path, "we");
	png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
	png_infop info = png_create_info_struct(png);
	png_init_io(png, file);
	png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	png_set_IHDR(png, info, (uint32_t)width, (uint32_t)height, pixels ? 8 : 1,
	             pixels ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_GRAY, interlace, 0, 0);
	png_write_info(png, info);
	uint8_t *black = xcalloc((size_t)width, 1);
	for (int passes = png_set_interlace_handling(png); passes > 0; passes--)
		for (size_t y = 0; y < (size_t)height; y++)
			png_write_row(png, pixels ? pixels + 4 * y * (size_t)width : black);
	free(black);
	png_write_end(png, NULL);
	png_destroy_write_struct(&png, &info);
	ck_assert_int_eq(fclose(file), 0);
}

static inline void write_black_png(const char *path, int width, int height)
{
	write_png(path, width, height, NULL, PNG_INTERLACE_NONE);
}

#endif
