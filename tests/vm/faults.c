/*
 * Preloaded into the daemon, this makes the display misbehave. A fault is on while a file of its
 * name is in /run/faults. With ".once" after the name it happens one time, and the file goes.
 */
#undef _FORTIFY_SOURCE /* which would define read itself */
#include <dlfcn.h>
#include <errno.h>
#include <gbm.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <systemd/sd-event.h>
#include <unistd.h>
#include <xf86drmMode.h>

#define EXPORT __attribute__((visibility("default")))
#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static bool strikes(const char *fault)
{
	char lasting[64], once[64];
	snprintf(lasting, sizeof lasting, "/run/faults/%s", fault);
	snprintf(once, sizeof once, "/run/faults/%s.once", fault);
	return access(lasting, F_OK) == 0 || unlink(once) == 0;
}

EXPORT int drmModeAtomicCommit(int fd, drmModeAtomicReq *req, uint32_t flags, void *user_data)
{
	if (flags & DRM_MODE_PAGE_FLIP_EVENT) {
		if (strikes("commit")) {
			errno = EIO;
			return -EIO;
		}
		if (strikes("flip"))
			flags &= ~(uint32_t)DRM_MODE_PAGE_FLIP_EVENT;
	}
	if (flags & DRM_MODE_ATOMIC_TEST_ONLY && strikes("test")) {
		errno = ENOSPC;
		return -ENOSPC;
	}
	return REAL(drmModeAtomicCommit)(fd, req, flags, user_data);
}

/* The daemon hears of a flip only after it should have given up on it. */
EXPORT ssize_t read(int fd, void *buf, size_t nbytes)
{
	if (nbytes == sizeof(struct drm_event_vblank) && strikes("stall"))
		sleep(3);
	return REAL(read)(fd, buf, nbytes);
}

EXPORT struct gbm_bo *gbm_bo_create(struct gbm_device *gbm, uint32_t width, uint32_t height,
                                    uint32_t format, uint32_t flags)
{
	if (!strikes("buffer"))
		return REAL(gbm_bo_create)(gbm, width, height, format, flags);
	errno = ENOMEM;
	return NULL;
}

/* Loading a driver takes seconds on a small board, and here until SIGCONT. */
EXPORT struct gbm_device *gbm_create_device(int fd)
{
	if (strikes("slow-driver"))
		raise(SIGSTOP);
	return REAL(gbm_create_device)(fd);
}

/* No fault, but it spares a test the pauses between one try and the next. */
EXPORT int sd_event_source_set_time_relative(sd_event_source *s, uint64_t usec)
{
	return REAL(sd_event_source_set_time_relative)(s, strikes("haste") ? 1 : usec);
}

/* QEMU's monitor cannot be exchanged, so this plays one that has only 800x600. */
EXPORT drmModeConnector *drmModeGetConnector(int fd, uint32_t connectorId)
{
	drmModeConnector *connector = REAL(drmModeGetConnector)(fd, connectorId);
	if (!connector || !strikes("other-monitor"))
		return connector;
	int kept = 0;
	for (int i = 0; i < connector->count_modes; i++)
		if (connector->modes[i].hdisplay == 800 && connector->modes[i].vdisplay == 600)
			connector->modes[kept++] = connector->modes[i];
	connector->count_modes = kept;
	return connector;
}
