/*
 * Preloaded into the daemon, this passes llvmpipe off as a GPU, so that dma-bufs are imported. It
 * can read those that are dumb buffers of its own card.
 */
#include <GLES2/gl2.h>
#include <dlfcn.h>

#define EXPORT __attribute__((visibility("default")))
#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

EXPORT const GLubyte *glGetString(GLenum name)
{
	return name == GL_RENDERER ? (const GLubyte *)"a GPU" : REAL(glGetString)(name);
}

/* The kernel would wait for a real one. */
EXPORT void glFlush(void)
{
	REAL(glFinish)();
}
