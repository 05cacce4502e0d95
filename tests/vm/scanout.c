/*
 * Saves the buffer that a card's first CRTC scans out as a PPM picture, and describes it in JSON:
 * its format, the mode, the plane's box and filter, its damage clips, and the id of the CRTC's
 * gamma table. Y, U and V take the place of red, green and blue.
 * It asks the kernel and shares no code with the daemon. Needs root.
 */
#include <drm_fourcc.h>
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static drmModeCrtc *find_crtc(int card)
{
	drmModeRes *resources = drmModeGetResources(card);
	if (!resources || resources->count_crtcs == 0)
		errx(EXIT_FAILURE, "the card has no CRTC");
	drmModeCrtc *crtc = drmModeGetCrtc(card, resources->crtcs[0]);
	if (!crtc)
		err(EXIT_FAILURE, "cannot read the first CRTC");
	drmModeFreeResources(resources);
	return crtc;
}

/* 0 if it has none. The legacy calls do not reflect all of an atomic commit. */
static uint32_t get_property(int card, uint32_t object, const char *name)
{
	uint32_t value = 0;
	drmModeObjectProperties *all =
		drmModeObjectGetProperties(card, object, DRM_MODE_OBJECT_ANY);
	for (uint32_t i = 0; all && i < all->count_props; i++) {
		drmModePropertyRes *property = drmModeGetProperty(card, all->props[i]);
		if (property && strcmp(property->name, name) == 0)
			value = (uint32_t)all->prop_values[i];
		drmModeFreeProperty(property);
	}
	drmModeFreeObjectProperties(all);
	return value;
}

static void print_plane(int card, const drmModeCrtc *crtc)
{
	uint32_t plane = 0;
	drmSetClientCap(card, DRM_CLIENT_CAP_ATOMIC, 1);
	drmModePlaneRes *planes = drmModeGetPlaneResources(card);
	for (uint32_t i = 0; planes && i < planes->count_planes; i++)
		if (get_property(card, planes->planes[i], "FB_ID") == crtc->buffer_id)
			plane = planes->planes[i];
	drmModeFreePlaneResources(planes);
	printf("\"source\": [%u, %u, %u, %u], \"encoding\": %u, \"range\": %u, ",
	       get_property(card, plane, "SRC_X") >> 16, get_property(card, plane, "SRC_Y") >> 16,
	       get_property(card, plane, "SRC_W") >> 16, get_property(card, plane, "SRC_H") >> 16,
	       get_property(card, plane, "COLOR_ENCODING"),
	       get_property(card, plane, "COLOR_RANGE"));
	printf("\"box\": [%u, %u, %u, %u], \"nearest\": %u, \"clips\": [",
	       get_property(card, plane, "CRTC_X"), get_property(card, plane, "CRTC_Y"),
	       get_property(card, plane, "CRTC_W"), get_property(card, plane, "CRTC_H"),
	       get_property(card, plane, "SCALING_FILTER"));
	drmModePropertyBlobRes *blob =
		drmModeGetPropertyBlob(card, get_property(card, plane, "FB_DAMAGE_CLIPS"));
	const struct drm_mode_rect *clips = blob ? blob->data : NULL;
	for (size_t i = 0; blob && i < blob->length / sizeof(*clips); i++)
		printf("%s[%d, %d, %d, %d]", i ? ", " : "", clips[i].x1, clips[i].y1, clips[i].x2,
		       clips[i].y2);
	drmModeFreePropertyBlob(blob);
	printf("]");
}

static void read_palette(int card, uint32_t blob, struct drm_color_lut palette[256])
{
	drmModePropertyBlobRes *table = drmModeGetPropertyBlob(card, blob);
	if (!table || table->length != 256 * sizeof *palette)
		errx(EXIT_FAILURE, "a C8 buffer has no gamma table of 256 colours");
	memcpy(palette, table->data, table->length);
	drmModeFreePropertyBlob(table);
}

static const uint8_t *map_pixels(int card, const drmModeFB2 *framebuffer)
{
	struct drm_mode_map_dumb map = { .handle = framebuffer->handles[0] };
	if (drmIoctl(card, DRM_IOCTL_MODE_MAP_DUMB, &map) != 0)
		err(EXIT_FAILURE, "cannot find the framebuffer's memory");
	size_t size = 0;
	for (int i = 0; i < 3; i++) {
		size_t rows = i ? (framebuffer->height + 1) / 2 : framebuffer->height;
		size = MAX(size, framebuffer->offsets[i] + framebuffer->pitches[i] * rows);
	}
	const uint8_t *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, card, (off_t)map.offset);
	if (memory == MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the framebuffer");
	return memory;
}

/* Repeats the bits of a channel. */
static uint8_t widen(unsigned value, unsigned bits)
{
	unsigned byte = value << (8 - bits);
	return (uint8_t)(byte | byte >> bits | byte >> 2 * bits | byte >> 3 * bits);
}

static void put_pixel(FILE *out, uint32_t format, const struct drm_color_lut *palette,
                      const uint8_t *row, size_t x)
{
	if (format == DRM_FORMAT_RGB565) {
		unsigned pixel = row[2 * x] | row[2 * x + 1] << 8;
		putc(widen(pixel >> 11, 5), out);
		putc(widen(pixel >> 5 & 63, 6), out);
		putc(widen(pixel & 31, 5), out);
	} else if (format == DRM_FORMAT_RGB332) {
		putc(widen(row[x] >> 5, 3), out);
		putc(widen(row[x] >> 2 & 7, 3), out);
		putc(widen(row[x] & 3, 2), out);
	} else if (format == DRM_FORMAT_C8) {
		putc(palette[row[x]].red >> 8, out);
		putc(palette[row[x]].green >> 8, out);
		putc(palette[row[x]].blue >> 8, out);
	} else if (format == DRM_FORMAT_XRGB8888) {
		putc(row[4 * x + 2], out);
		putc(row[4 * x + 1], out);
		putc(row[4 * x], out);
	} else {
		errx(EXIT_FAILURE, "cannot decode the format %.4s", (const char *)&format);
	}
}

static void put_yuv(FILE *out, const drmModeFB2 *framebuffer, const uint8_t *memory, size_t x,
                    size_t y)
{
	const uint32_t *offsets = framebuffer->offsets, *pitches = framebuffer->pitches;
	putc(memory[offsets[0] + y * pitches[0] + x], out);
	putc(memory[offsets[1] + y / 2 * pitches[1] + x / 2], out);
	putc(memory[offsets[2] + y / 2 * pitches[2] + x / 2], out);
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(EXIT_FAILURE, "usage: scanout CARD OUT.ppm");
	int card = open(argv[1], O_RDWR | O_CLOEXEC);
	if (card < 0)
		err(EXIT_FAILURE, "%s", argv[1]);
	drmDropMaster(card);
	drmModeCrtc *crtc = find_crtc(card);
	drmModeFB2 *framebuffer = drmModeGetFB2(card, crtc->buffer_id);
	if (!framebuffer || !framebuffer->handles[0])
		errx(EXIT_FAILURE, "cannot reach a framebuffer on the first CRTC");
	uint32_t gamma_blob = get_property(card, crtc->crtc_id, "GAMMA_LUT");
	struct drm_color_lut palette[256] = { 0 };
	if (framebuffer->pixel_format == DRM_FORMAT_C8)
		read_palette(card, gamma_blob, palette);
	const uint8_t *pixels = map_pixels(card, framebuffer);

	FILE *out = fopen(argv[2], "wb");
	if (!out)
		err(EXIT_FAILURE, "%s", argv[2]);
	fprintf(out, "P6\n%u %u\n255\n", framebuffer->width, framebuffer->height);
	for (size_t y = 0; y < framebuffer->height; y++)
		for (size_t x = 0; x < framebuffer->width; x++)
			if (framebuffer->pixel_format == DRM_FORMAT_YUV420)
				put_yuv(out, framebuffer, pixels, x, y);
			else
				put_pixel(out, framebuffer->pixel_format, palette,
				          pixels + framebuffer->offsets[0] +
				                  y * framebuffer->pitches[0],
				          x);
	if (fclose(out) != 0)
		err(EXIT_FAILURE, "%s", argv[2]);

	printf("{\"format\": \"%.4s\", \"mode\": [%u, %u], \"gamma\": %u, ",
	       (const char *)&framebuffer->pixel_format, crtc->mode.hdisplay, crtc->mode.vdisplay,
	       gamma_blob);
	print_plane(card, crtc);
	printf("}\n");
	drmModeFreeFB2(framebuffer);
	drmModeFreeCrtc(crtc);
	return EXIT_SUCCESS;
}
