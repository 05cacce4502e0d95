#ifndef RENDER_EGL_H
#define RENDER_EGL_H

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include "base/error.h"
#include "base/list.h"

struct gbm_device;

/* A GLES2 context with no surface: it draws into framebuffer objects only. */
struct egl {
	struct list link;
	EGLDisplay display;
	EGLContext context;
	const char *renderer, *version; /* in the driver's own words */
	bool is_software;
};

/*
 * On the GPU of `gbm`, or with none on any, unless it must be `in_software`, which opens no card.
 * Leaves the context current. Call egl_finish even after a failure.
 */
bool egl_init(struct egl *egl, struct gbm_device *gbm, bool in_software, struct error *error);
/* Frees every GL object of the context with it. */
void egl_finish(struct egl *egl);

void egl_make_current(const struct egl *egl);

#endif
