/* HEIC and AVIF. libheif turns a picture as its container says, which overrides EXIF. */
#include <lcms2.h>
#include <libheif/heif.h>
#include <stdlib.h>

#include "draw/color.h"
#include "media/helper/container.h"
#include "media/helper/picture.h"

static void load(void)
{
	library_load("libheif.so.1");
	LOADED(heif_init)(NULL); /* which loads its codecs */
}

static void check(struct heif_error error)
{
	if (error.code == heif_error_Memory_allocation_error)
		fail(FAILURE_MEMORY);
	if (error.code == heif_error_Unsupported_feature ||
	    error.code == heif_error_Plugin_loading_error)
		fail(FAILURE_UNSUPPORTED);
	if (error.code != heif_error_Ok)
		fail(error.subcode == heif_suberror_End_of_data ? FAILURE_TRUNCATED
		                                                : FAILURE_DAMAGED);
}

/* A file may name its primaries, such as Display P3's, in place of a profile. */
static struct bytes profile_for(const struct heif_color_profile_nclx *nclx)
{
	if (nclx->color_primaries == heif_color_primaries_ITU_R_BT_709_5 ||
	    nclx->color_primaries == heif_color_primaries_unspecified)
		return (struct bytes){ 0 };
	cmsCIExyY white = { nclx->color_primary_white_x, nclx->color_primary_white_y, 1 };
	cmsCIExyYTRIPLE primaries = {
		{ nclx->color_primary_red_x, nclx->color_primary_red_y, 1 },
		{ nclx->color_primary_green_x, nclx->color_primary_green_y, 1 },
		{ nclx->color_primary_blue_x, nclx->color_primary_blue_y, 1 },
	};
	cmsToneCurve *curve = need(cmsReadTag(need(cmsCreate_sRGBProfile()), cmsSigRedTRCTag));
	cmsHPROFILE profile =
		cmsCreateRGBProfile(&white, &primaries, (cmsToneCurve *[]){ curve, curve, curve });
	static uint8_t icc[4096];
	cmsUInt32Number size = sizeof(icc);
	return (struct bytes){ icc,
		               profile && cmsSaveProfileToMem(profile, icc, &size) ? size : 0 };
}

static struct bytes find_profile(const struct heif_image_handle *handle)
{
	size_t size = LOADED(heif_image_handle_get_raw_color_profile_size)(handle);
	if (size) {
		uint8_t *icc = need(calloc(size, 1));
		LOADED(heif_image_handle_get_raw_color_profile)(handle, icc);
		return (struct bytes){ icc, size };
	}
	struct heif_color_profile_nclx *nclx = NULL;
	LOADED(heif_image_handle_get_nclx_color_profile)(handle, &nclx);
	return nclx ? profile_for(nclx) : (struct bytes){ 0 };
}

/* Of each pair of bytes, rounded down or up. */
static uint32_t mean(uint32_t a, uint32_t b, bool rounds_up)
{
	uint32_t half_difference = (a ^ b) >> 1 & 0x7f7f7f7f;
	return rounds_up ? (a | b) - half_difference : (a & b) + half_difference;
}

/* In place. That is far quicker than to send every pixel for the daemon to shrink. */
static void halve(uint32_t *pixels, size_t stride, struct picture_size *size)
{
	for (int y = 0; y < size->height; y += 2) {
		const uint32_t *top = pixels + (size_t)y * stride;
		const uint32_t *bottom = y + 1 < size->height ? top + stride : top;
		uint32_t *to = pixels + (size_t)y / 2 * stride;
		for (int x = 0; x < size->width; x += 2) {
			int next = MIN(x + 1, size->width - 1);
			*to++ = mean(mean(top[x], top[next], false),
			             mean(bottom[x], bottom[next], false), true);
		}
	}
	*size = (struct picture_size){ howmany(size->width, 2), howmany(size->height, 2) };
}

static void send_pixels(const struct heif_image_handle *handle, struct picture_size size,
                        struct picture_size wanted)
{
	struct heif_decoding_options *options = need(LOADED(heif_decoding_options_alloc)());
	options->convert_hdr_to_8bit = true;
	struct heif_image *image;
	check(LOADED(heif_decode_image)(handle, &image, heif_colorspace_RGB,
	                                heif_chroma_interleaved_RGBA, options));
	int stride;
	uint8_t *pixels = LOADED(heif_image_get_plane)(image, heif_channel_interleaved, &stride);
	if (!pixels || LOADED(heif_image_get_width)(image, heif_channel_interleaved) < size.width ||
	    LOADED(heif_image_get_height)(image, heif_channel_interleaved) < size.height)
		fail(FAILURE_DAMAGED);
	if (LOADED(heif_image_handle_is_premultiplied_alpha)(handle)) {
		struct color *colors = (struct color *)pixels;
		for (size_t i = 0; i < (size_t)stride / 4 * (size_t)size.height; i++)
			colors[i] = color_straighten(colors[i]);
	}
	while (size.width > wanted.width || size.height > wanted.height)
		halve((uint32_t *)pixels, (size_t)stride / 4, &size);
	picture_send_frame(pixels, (size_t)stride, 0);
}

static void decode(struct bytes file)
{
	if (declared_size(MEDIA_FILE) > file.size)
		fail(FAILURE_TRUNCATED);
	struct heif_context *context = need(LOADED(heif_context_alloc)());
	check(LOADED(heif_context_read_from_memory_without_copy)(context, file.data, file.size,
	                                                         NULL));
	struct heif_image_handle *handle;
	check(LOADED(heif_context_get_primary_image_handle)(context, &handle));
	struct picture_info info = {
		.width = (uint32_t)LOADED(heif_image_handle_get_width)(handle),
		.height = (uint32_t)LOADED(heif_image_handle_get_height)(handle),
		.frames = 1,
		.is_lossy = !LOADED(heif_image_handle_has_alpha_channel)(handle),
	};
	struct picture_size wanted =
		picture_send_info(info, (struct bytes){ 0 }, find_profile(handle));
	send_pixels(handle, (struct picture_size){ (int)info.width, (int)info.height }, wanted);
}

const struct picture_format heif_format = { load, decode };
