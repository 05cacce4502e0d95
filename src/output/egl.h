#ifndef OUTPUT_EGL_H
#define OUTPUT_EGL_H

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "base/error.h"
#include "base/list.h"

/* A GLES2 context with no surface: it draws into framebuffer objects only. */
struct egl {
	struct list link;
	EGLDisplay display;
	EGLContext context;
	bool is_software;
};

/* For EGL_PLATFORM_DEVICE_EXT. Returns NULL and says why in `error`. */
EGLDeviceEXT egl_find_software_device(struct error *error);

/* Leaves the context current. Call egl_finish even after a failure. */
bool egl_init(struct egl *egl, EGLenum platform, void *native_display, struct error *error);
/* Frees every GL object of the context with it. Takes a zeroed `egl` too. */
void egl_finish(struct egl *egl);

void egl_make_current(const struct egl *egl);
/* After this, whoever else uses a buffer sees all that the context drew into it. */
void egl_flush(const struct egl *egl);

/* Makes a framebuffer that draws into `renderbuffer`, and leaves it bound. */
bool egl_wrap_renderbuffer(unsigned renderbuffer, unsigned *framebuffer, struct error *error);

#endif
