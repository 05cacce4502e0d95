/*
 * Preloaded into the daemon, this keeps the number of live GL objects in the file $CENSUS. Whenever
 * the figure for the heap there is made negative, the next frame measures it.
 */
#include <GLES2/gl2.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define REAL(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static struct {
	int32_t Textures, Buffers, Framebuffers, Renderbuffers, Program, Shader;
	int32_t heap_kib;
} * live;

/* GL ignores the name 0. */
static int count_names(GLsizei count, const GLuint *names)
{
	int named = 0;
	for (GLsizei i = 0; i < count; i++)
		named += names[i] != 0;
	return named;
}

#define COUNT_GENERATED(kind, names) \
	void glGen##kind(GLsizei n, GLuint *(names)) \
	{ \
		REAL(glGen##kind)(n, names); \
		live->kind += count_names(n, names); \
	} \
	void glDelete##kind(GLsizei n, const GLuint *(names)) \
	{ \
		live->kind -= count_names(n, names); \
		REAL(glDelete##kind)(n, names); \
	}

COUNT_GENERATED(Textures, textures)
COUNT_GENERATED(Buffers, buffers)
COUNT_GENERATED(Framebuffers, framebuffers)
COUNT_GENERATED(Renderbuffers, renderbuffers)

GLuint glCreateProgram(void)
{
	live->Program++;
	return REAL(glCreateProgram)();
}

void glDeleteProgram(GLuint program)
{
	live->Program -= program != 0;
	REAL(glDeleteProgram)(program);
}

GLuint glCreateShader(GLenum type)
{
	live->Shader++;
	return REAL(glCreateShader)(type);
}

void glDeleteShader(GLuint shader)
{
	live->Shader -= shader != 0;
	REAL(glDeleteShader)(shader);
}

void glViewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
	if (live->heap_kib < 0) {
		struct mallinfo2 heap = mallinfo2();
		live->heap_kib = (int32_t)((heap.uordblks + heap.hblkhd) >> 10);
	}
	REAL(glViewport)(x, y, width, height);
}

__attribute__((constructor)) static void map_counts(void)
{
	const char *path = getenv("CENSUS");
	int file = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
	if (file < 0)
		abort();
	live = mmap(NULL, sizeof(*live), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
	close(file);
}
