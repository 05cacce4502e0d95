/*
 * Saves what a card's first CRTC scans out as a PPM picture, and prints its format and size, such
 * as "RG16 640x480". It asks the kernel and shares no code with the daemon. Needs root.
 */
#include <drm_fourcc.h>
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static drmModeFB2 *find_framebuffer(int card)
{
	drmModeRes *resources = drmModeGetResources(card);
	if (!resources || resources->count_crtcs == 0)
		errx(EXIT_FAILURE, "the card has no CRTC");
	drmModeCrtc *crtc = drmModeGetCrtc(card, resources->crtcs[0]);
	drmModeFB2 *framebuffer = crtc ? drmModeGetFB2(card, crtc->buffer_id) : NULL;
	if (!framebuffer || !framebuffer->handles[0])
		errx(EXIT_FAILURE, "cannot reach a framebuffer on the first CRTC");
	drmModeFreeCrtc(crtc);
	drmModeFreeResources(resources);
	return framebuffer;
}

static const uint8_t *map_pixels(int card, const drmModeFB2 *framebuffer)
{
	struct drm_mode_map_dumb map = { .handle = framebuffer->handles[0] };
	if (drmIoctl(card, DRM_IOCTL_MODE_MAP_DUMB, &map) != 0)
		err(EXIT_FAILURE, "cannot find the framebuffer's memory");
	size_t size =
		framebuffer->offsets[0] + (size_t)framebuffer->pitches[0] * framebuffer->height;
	const uint8_t *memory = mmap(NULL, size, PROT_READ, MAP_SHARED, card, (off_t)map.offset);
	if (memory == MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the framebuffer");
	return memory + framebuffer->offsets[0];
}

/* Repeats the bits of a 5-bit or 6-bit channel. */
static uint8_t widen(unsigned value, unsigned bits)
{
	return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

static void put_pixel(FILE *out, uint32_t format, const uint8_t *row, size_t x)
{
	if (format == DRM_FORMAT_RGB565) {
		unsigned pixel = row[2 * x] | row[2 * x + 1] << 8;
		putc(widen(pixel >> 11, 5), out);
		putc(widen(pixel >> 5 & 63, 6), out);
		putc(widen(pixel & 31, 5), out);
	} else if (format == DRM_FORMAT_XRGB8888) {
		putc(row[4 * x + 2], out);
		putc(row[4 * x + 1], out);
		putc(row[4 * x], out);
	} else {
		errx(EXIT_FAILURE, "cannot decode the format %.4s", (const char *)&format);
	}
}

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(EXIT_FAILURE, "usage: scanout CARD OUT.ppm");
	int card = open(argv[1], O_RDWR | O_CLOEXEC);
	if (card < 0)
		err(EXIT_FAILURE, "%s", argv[1]);
	drmDropMaster(card);
	drmModeFB2 *framebuffer = find_framebuffer(card);
	const uint8_t *pixels = map_pixels(card, framebuffer);

	FILE *out = fopen(argv[2], "wb");
	if (!out)
		err(EXIT_FAILURE, "%s", argv[2]);
	fprintf(out, "P6\n%u %u\n255\n", framebuffer->width, framebuffer->height);
	for (size_t y = 0; y < framebuffer->height; y++)
		for (size_t x = 0; x < framebuffer->width; x++)
			put_pixel(out, framebuffer->pixel_format,
			          pixels + y * framebuffer->pitches[0], x);
	if (fclose(out) != 0)
		err(EXIT_FAILURE, "%s", argv[2]);

	printf("%.4s %ux%u\n", (const char *)&framebuffer->pixel_format, framebuffer->width,
	       framebuffer->height);
	drmModeFreeFB2(framebuffer);
	return EXIT_SUCCESS;
}
