/* Preloaded into the daemon, this makes each frame take $FRAME_US longer to draw. */
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

static GLint last_width;

void glViewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
	last_width = width;
	REAL(glViewport)(x, y, width, height);
}

/* A draw that only warms a program up is one pixel wide. */
void glFlush(void)
{
	const char *delay = getenv("FRAME_US");
	if (delay && last_width > 1)
		usleep((useconds_t)strtoul(delay, NULL, 10));
	REAL(glFlush)();
}
