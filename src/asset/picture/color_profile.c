#include "asset/picture/color_profile.h"

#include <lcms2_plugin.h>
#include <string.h>

#include "base/alloc.h"
#include "draw/palette.h"

/* The many profiles that stand for sRGB differ by this much, through rounding. */
#define SRGB_TOLERANCE 1
/* Little CMS makes a table as large as a profile says, before it finds that it is not there. */
#define MAX_TABLE_SIZE (4 * MAX_PROFILE_SIZE)
#define PLUGIN_VERSION 2060

struct color_profile {
	cmsContext context; /* its own, since workers share nothing */
	cmsHTRANSFORM transform;
	bool is_grey;
	struct color greys[256]; /* what each then becomes */
};

static void *resize(cmsContext context, void *old, cmsUInt32Number size)
{
	return size && size <= MAX_TABLE_SIZE ? realloc(old, size) : NULL;
}

static void *allocate(cmsContext context, cmsUInt32Number size)
{
	return resize(context, NULL, size);
}

static void release(cmsContext context, void *memory)
{
	free(memory);
}

void color_profile_destroy(struct color_profile *profile)
{
	if (!profile)
		return;
	if (profile->transform)
		cmsDeleteTransform(profile->transform);
	cmsDeleteContext(profile->context);
	free(profile);
}

static struct color_profile *create(const void *icc, size_t size, bool has_inks)
{
	cmsPluginMemHandler memory = {
		.base = { cmsPluginMagicNumber, PLUGIN_VERSION, cmsPluginMemHandlerSig, NULL },
		.MallocPtr = allocate,
		.ReallocPtr = resize,
		.FreePtr = release,
	};
	cmsContext context =
		size && size <= MAX_PROFILE_SIZE ? cmsCreateContext(&memory, NULL) : NULL;
	if (!context)
		return NULL;
	struct color_profile *profile = xcalloc(1, sizeof(*profile));
	profile->context = context;
	cmsHPROFILE from = cmsOpenProfileFromMemTHR(context, icc, (cmsUInt32Number)size);
	cmsHPROFILE to = cmsCreate_sRGBProfileTHR(context);
	if (from && to) {
		profile->is_grey = cmsGetColorSpace(from) == cmsSigGrayData;
		cmsUInt32Number format = profile->is_grey ? TYPE_GRAY_8 : TYPE_RGBA_8;
		/* This fails if the profile is not for such pixels. */
		profile->transform = cmsCreateTransformTHR(
			context, from, has_inks ? TYPE_CMYK_8 : format, to, TYPE_RGBA_8,
			INTENT_PERCEPTUAL, profile->is_grey ? cmsFLAGS_NOOPTIMIZE : 0);
	}
	if (from)
		cmsCloseProfile(from);
	if (to)
		cmsCloseProfile(to);
	if (!profile->transform) {
		color_profile_destroy(profile);
		return NULL;
	}
	for (int i = 0; profile->is_grey && i < 256; i++)
		cmsDoTransform(profile->transform, &(uint8_t){ (uint8_t)i }, &profile->greys[i], 1);
	return profile;
}

void color_profile_convert(const struct color_profile *profile, void *pixels, int count)
{
	if (!profile->is_grey) {
		cmsDoTransform(profile->transform, pixels, pixels, (cmsUInt32Number)count);
		return;
	}
	for (struct color *pixel = pixels; count > 0; count--, pixel++)
		if (pixel->r == pixel->g && pixel->g == pixel->b)
			memcpy(pixel, &profile->greys[pixel->r], 3);
}

/* By what it does to ramps of grey and of each mix of primaries, since names prove nothing. */
static bool is_srgb(const struct color_profile *profile)
{
	for (int mix = 1; mix < 8; mix++) {
		for (int level = 0; level <= 255; level += 15) {
			uint8_t before[4] = { mix & 1 ? level : 64, mix & 2 ? level : 64,
				              mix & 4 ? level : 64 };
			uint8_t after[4] = { before[0], before[1], before[2] };
			color_profile_convert(profile, after, 1);
			for (int channel = 0; channel < 3; channel++)
				if (abs(after[channel] - before[channel]) > SRGB_TOLERANCE)
					return false;
		}
	}
	return true;
}

struct color_profile *color_profile_create(const void *icc, size_t size)
{
	struct color_profile *profile = create(icc, size, false);
	if (!profile || !is_srgb(profile))
		return profile;
	color_profile_destroy(profile);
	return NULL;
}

struct color_profile *color_profile_create_for_inks(const void *icc, size_t size)
{
	return create(icc, size, true);
}

static void convert_frame(const struct color_profile *profile, struct image *frame)
{
	int width = frame->stored_width;
	struct color *row = (struct color *)frame->pixels;
	for (int y = 0; y < frame->stored_height; y++, row += width) {
		for (int x = 0; x < width; x++)
			if (row[x].a != 255)
				row[x] = color_straighten(row[x]);
		color_profile_convert(profile, row, width);
		for (int x = 0; x < width; x++)
			if (row[x].a != 255)
				row[x] = color_premultiply(row[x], 1);
	}
}

void color_profile_apply(const struct color_profile *profile, struct image *image)
{
	if (!profile)
		return;
	convert_frame(profile, image);
	for (size_t i = 1; i < image->frames.count; i++)
		convert_frame(profile, image->frames.items[i].image);
	if (image->palette)
		color_profile_convert(profile, image->palette->colors, image->palette->count);
}
