/* Fills the first connected screen with green, and puts the old picture back at SIGTERM. */
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

static drmModeConnector *find_connector(int card)
{
	drmModeRes *resources = drmModeGetResources(card);
	for (int i = 0; resources && i < resources->count_connectors; i++) {
		drmModeConnector *connector = drmModeGetConnector(card, resources->connectors[i]);
		if (connector && connector->connection == DRM_MODE_CONNECTED)
			return connector;
	}
	errx(EXIT_FAILURE, "no screen is connected");
}

static uint32_t make_picture(int card, uint32_t width, uint32_t height)
{
	uint32_t handle, pitch, picture;
	uint64_t size, offset;
	if (drmModeCreateDumbBuffer(card, width, height, 32, 0, &handle, &pitch, &size) != 0 ||
	    drmModeMapDumbBuffer(card, handle, &offset) != 0 ||
	    drmModeAddFB(card, width, height, 24, 32, pitch, handle, &picture) != 0)
		err(EXIT_FAILURE, "cannot make a buffer");
	uint32_t *pixels = mmap(NULL, size, PROT_WRITE, MAP_SHARED, card, (off_t)offset);
	if (pixels == MAP_FAILED)
		err(EXIT_FAILURE, "cannot map the buffer");
	for (size_t i = 0; i < size / sizeof(*pixels); i++)
		pixels[i] = 0x00ff00;
	return picture;
}

int main(void)
{
	sigset_t ending;
	sigemptyset(&ending);
	sigaddset(&ending, SIGTERM);
	sigprocmask(SIG_BLOCK, &ending, NULL);

	int card = open("/dev/dri/card0", O_RDWR);
	drmModeConnector *connector = find_connector(card);
	/* Like RetroArch, it takes the CRTC to be lit. */
	drmModeEncoder *encoder = drmModeGetEncoder(card, connector->encoder_id);
	drmModeCrtc *old = encoder ? drmModeGetCrtc(card, encoder->crtc_id) : NULL;
	if (!old || !old->mode_valid)
		errx(EXIT_FAILURE, "the screen is dark");
	if (drmModeSetCrtc(card, old->crtc_id, make_picture(card, old->width, old->height), 0, 0,
	                   &connector->connector_id, 1, &old->mode) != 0)
		err(EXIT_FAILURE, "cannot show the picture");
	sigwait(&ending, &(int){ 0 });
	drmModeSetCrtc(card, old->crtc_id, old->buffer_id, 0, 0, &connector->connector_id, 1,
	               &old->mode);
	return EXIT_SUCCESS;
}
