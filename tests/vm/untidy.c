/*
 * Borrows a card's first CRTC and leaves it in a mess: another mode, a cursor and an inverted gamma
 * table. It prints a line once that is done, and waits to be killed.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#define GAMMA_SIZE 256
#define CURSOR_SIZE 64

static struct drm_mode_create_dumb create_buffer(int card, uint32_t width, uint32_t height)
{
	struct drm_mode_create_dumb buffer = { .width = width, .height = height, .bpp = 32 };
	if (drmIoctl(card, DRM_IOCTL_MODE_CREATE_DUMB, &buffer) != 0)
		err(EXIT_FAILURE, "cannot make a buffer");
	return buffer;
}

static void set_mode(int card, uint32_t crtc, drmModeConnector *connector)
{
	drmModeModeInfo *mode = &connector->modes[0];
	struct drm_mode_create_dumb buffer = create_buffer(card, mode->hdisplay, mode->vdisplay);
	uint32_t framebuffer;
	if (drmModeAddFB(card, buffer.width, buffer.height, 24, 32, buffer.pitch, buffer.handle,
	                 &framebuffer) != 0 ||
	    drmModeSetCrtc(card, crtc, framebuffer, 0, 0, &connector->connector_id, 1, mode) != 0)
		err(EXIT_FAILURE, "cannot set the mode");
}

int main(int argc, char **argv)
{
	if (argc != 2)
		errx(EXIT_FAILURE, "usage: untidy CARD");
	int card = open(argv[1], O_RDWR | O_CLOEXEC);
	drmModeRes *resources = drmModeGetResources(card);
	if (!resources)
		err(EXIT_FAILURE, "%s", argv[1]);
	uint32_t crtc = resources->crtcs[0];
	set_mode(card, crtc, drmModeGetConnector(card, resources->connectors[0]));

	uint16_t ramp[GAMMA_SIZE];
	for (int i = 0; i < GAMMA_SIZE; i++)
		ramp[i] = (uint16_t)(UINT16_MAX - i * 0x101);
	uint32_t cursor = create_buffer(card, CURSOR_SIZE, CURSOR_SIZE).handle;
	if (drmModeCrtcSetGamma(card, crtc, GAMMA_SIZE, ramp, ramp, ramp) != 0 ||
	    drmModeSetCursor(card, crtc, cursor, CURSOR_SIZE, CURSOR_SIZE) != 0)
		err(EXIT_FAILURE, "cannot set the gamma table and the cursor");
	puts("ready");
	fflush(stdout);
	pause();
	return EXIT_SUCCESS;
}
