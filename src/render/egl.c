#include "render/egl.h"

#include <string.h>

#include "render/gl.h"

#ifdef __SANITIZE_ADDRESS__
/*
 * eglTerminate unloads Mesa's driver, and LeakSanitizer then reports what the driver's globals
 * pointed to. Keeping it loaded needs no suppression that could hide a leak of ours.
 */
int dlclose(void *library);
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

static EGLDeviceEXT find_software_device(void)
{
	PFNEGLQUERYDEVICESEXTPROC query_devices =
		PROC(PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT);
	PFNEGLQUERYDEVICESTRINGEXTPROC query_string =
		PROC(PFNEGLQUERYDEVICESTRINGEXTPROC, eglQueryDeviceStringEXT);
	EGLDeviceEXT devices[MAX_DEVICES];
	EGLint count = 0;
	if (query_devices && query_string)
		query_devices(MAX_DEVICES, devices, &count);
	for (EGLint i = 0; i < count; i++) {
		const char *extensions = query_string(devices[i], EGL_EXTENSIONS);
		if (extensions && strstr(extensions, "EGL_MESA_device_software"))
			return devices[i];
	}
	return NULL;
}

static EGLDisplay get_display(struct gbm_device *gbm, bool in_software)
{
	if (gbm)
		return eglGetPlatformDisplay(EGL_PLATFORM_GBM_KHR, gbm, NULL);
	/* The surfaceless platform may open a card, and so become its master. */
	if (in_software)
		return eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, find_software_device(), NULL);
	return eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
}

bool egl_init(struct egl *egl, struct gbm_device *gbm, bool in_software, struct error *error)
{
	*egl = (struct egl){ .display = get_display(gbm, in_software) };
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
	egl->renderer = (const char *)glGetString(GL_RENDERER);
	egl->version = (const char *)glGetString(GL_VERSION);
	egl->is_software = strstr(egl->renderer, "llvmpipe") || strstr(egl->renderer, "softpipe");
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
