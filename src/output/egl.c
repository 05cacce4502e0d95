#include "output/egl.h"

#include <GLES2/gl2.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <dlfcn.h>

/*
 * eglTerminate unloads Mesa's driver, and LeakSanitizer then reports what the driver's globals
 * pointed to. Keeping it loaded needs no suppression that could hide a leak of ours.
 */
int dlclose(void *library)
{
	return 0;
}
#endif

#define MAX_DEVICES 32

/* EGL gives the whole process one display for each device, and does not count its users. */
static struct list display_users = { &display_users, &display_users };

static bool is_display_used(EGLDisplay display)
{
	list_for_each(struct egl, user, &display_users, link)
		if (user->display == display)
			return true;
	return false;
}

EGLDeviceEXT egl_find_software_device(struct error *error)
{
	PFNEGLQUERYDEVICESEXTPROC query_devices =
		(PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
	PFNEGLQUERYDEVICESTRINGEXTPROC query_string =
		(PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
	EGLDeviceEXT devices[MAX_DEVICES];
	EGLint count = 0;
	if (query_devices && query_string)
		query_devices(MAX_DEVICES, devices, &count);
	for (EGLint i = 0; i < count; i++) {
		const char *extensions = query_string(devices[i], EGL_EXTENSIONS);
		if (extensions && strstr(extensions, "EGL_MESA_device_software"))
			return devices[i];
	}
	error_format(error, "EGL has no software renderer; install Mesa's libegl-mesa0 and "
	                    "libgl1-mesa-dri");
	return NULL;
}

bool egl_init(struct egl *egl, EGLenum platform, void *native_display, struct error *error)
{
	*egl = (struct egl){ .display = eglGetPlatformDisplay(platform, native_display, NULL) };
	if (egl->display)
		list_append(&display_users, &egl->link);
	if (!egl->display || !eglInitialize(egl->display, NULL, NULL))
		return error_set(error,
		                 "cannot start EGL (error 0x%x); install a driver, such as Mesa's "
		                 "libegl-mesa0 and libgl1-mesa-dri",
		                 (unsigned)eglGetError());

	static const EGLint gles2[] = { EGL_CONTEXT_CLIENT_VERSION, 2, EGL_NONE };
	eglBindAPI(EGL_OPENGL_ES_API);
	egl->context = eglCreateContext(egl->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, gles2);
	if (!egl->context ||
	    !eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context))
		return error_set(error, "the EGL driver gives no OpenGL ES 2 context (error 0x%x)",
		                 (unsigned)eglGetError());
	egl->is_software = strstr((const char *)glGetString(GL_RENDERER), "llvmpipe") != NULL;
	return true;
}

void egl_finish(struct egl *egl)
{
	if (!egl->display)
		return;
	if (egl->context) {
		eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
		eglDestroyContext(egl->display, egl->context);
	}
	list_remove(&egl->link);
	if (!is_display_used(egl->display))
		eglTerminate(egl->display);
	eglReleaseThread();
}

void egl_make_current(const struct egl *egl)
{
	/* Making a context current flushes it, even if it was current already. */
	if (eglGetCurrentContext() != egl->context)
		eglMakeCurrent(egl->display, EGL_NO_SURFACE, EGL_NO_SURFACE, egl->context);
}

void egl_flush(const struct egl *egl)
{
	/* The kernel waits for a GPU by itself, but knows nothing of llvmpipe's threads. */
	if (egl->is_software)
		glFinish();
	else
		glFlush();
}

bool egl_wrap_renderbuffer(unsigned renderbuffer, unsigned *framebuffer, struct error *error)
{
	glGenFramebuffers(1, framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
	                          renderbuffer);
	GLenum status = glCheckFramebufferStatus(GL_FRAMEBUFFER);
	if (status != GL_FRAMEBUFFER_COMPLETE)
		return error_set(error, "%s cannot draw into the buffer (status 0x%x, error 0x%x)",
		                 (const char *)glGetString(GL_RENDERER), status, glGetError());
	return true;
}
