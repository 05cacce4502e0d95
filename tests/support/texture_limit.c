/*
 * Preloaded into a daemon with one output, this gives its GL driver only so much texture memory.
 * The test sets the limit, and reads the rest, in the file $TEXTURE_LIMIT.
 */
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define MAX_TEXTURES 65536

static struct {
	atomic_uint limit, used, refusals, refuses_framebuffers, refuses_buffers;
} * memory;

static unsigned sizes[MAX_TEXTURES];
static bool has_run_out;

void glTexImage2D(GLenum target, GLint level, GLint internalformat, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *pixels)
{
	unsigned size = 4U * (unsigned)width * (unsigned)height;
	if (memory->used + size > memory->limit) {
		memory->refusals++;
		has_run_out = true;
		return;
	}
	GLint texture;
	REAL(glGetIntegerv)(GL_TEXTURE_BINDING_2D, &texture);
	memory->used += size;
	sizes[texture % MAX_TEXTURES] += size;
	REAL(glTexImage2D)
	(target, level, internalformat, width, height, border, format, type, pixels);
}

void glDeleteTextures(GLsizei n, const GLuint *textures)
{
	for (GLsizei i = 0; i < n; i++) {
		memory->used -= sizes[textures[i] % MAX_TEXTURES];
		sizes[textures[i] % MAX_TEXTURES] = 0;
	}
	REAL(glDeleteTextures)(n, textures);
}

void glBufferData(GLenum target, GLsizeiptr size, const void *data, GLenum usage)
{
	if (memory->refuses_buffers)
		has_run_out = true;
	else
		REAL(glBufferData)(target, size, data, usage);
}

GLenum glGetError(void)
{
	GLenum error = has_run_out ? GL_OUT_OF_MEMORY : REAL(glGetError)();
	has_run_out = false;
	return error;
}

GLenum glCheckFramebufferStatus(GLenum target)
{
	return memory->refuses_framebuffers ? GL_FRAMEBUFFER_UNSUPPORTED
	                                    : REAL(glCheckFramebufferStatus)(target);
}

__attribute__((constructor)) static void map_memory(void)
{
	const char *path = getenv("TEXTURE_LIMIT");
	int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
	if (file < 0)
		abort();
	memory = mmap(NULL, sizeof(*memory), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
}
