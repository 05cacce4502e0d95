#include "tools/cli/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"

static uint64_t hash_text(uint64_t hash, const char *text)
{
	for (; text && *text; text++)
		hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3); /* FNV-1a */
	return hash;
}

static char *queue_path(const char *socket_path, const char *output)
{
	const char *folder = secure_getenv("XDG_RUNTIME_DIR");
	if (!folder || access(folder, W_OK) < 0)
		folder = "/tmp";
	char *start = socket_path[0] == '/' ? NULL : getcwd(NULL, 0);
	uint64_t hash = hash_text(hash_text(UINT64_C(0xcbf29ce484222325), start), socket_path);
	hash = hash_text(hash, output);
	free(start);
	return xasprintf("%s/scanstage-%u-%016" PRIx64 ".%s", folder, geteuid(), hash,
	                 output ? "shows" : "queue");
}

static int open_queue(const char *socket_path, const char *output, int flags, struct error *error)
{
	char *path = queue_path(socket_path, output);
	struct stat status;
	int file = open(path, flags | O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	if (file < 0) {
		error_format(error, "%s: %s", path, strerror(errno));
	} else if (fstat(file, &status) < 0 || status.st_uid != geteuid()) {
		error_format(error, "%s: it is another user's; set XDG_RUNTIME_DIR", path);
		close(file);
		file = -1;
	}
	free(path);
	return file;
}

static bool lock(int file, int command, short type, off_t start, off_t length)
{
	struct flock range = { .l_type = type, .l_start = start, .l_len = length };
	return TEMP_FAILURE_RETRY(fcntl(file, command, &range)) == 0;
}

bool queue_join(struct queue *queue, const char *socket_path, const char *show_output,
                struct error *error)
{
	queue->place = monotonic_now();
	queue->shows = -1;
	queue->file = open_queue(socket_path, NULL, O_CREAT, error);
	if (queue->file < 0)
		return false;
	/* A command that started at the same time may be in the way. */
	while (!lock(queue->file, F_OFD_SETLK, F_WRLCK, queue->place, 1)) {
		if (errno != EAGAIN)
			return error_set(error, "cannot join the queue: %s", strerror(errno));
		queue->place = monotonic_now();
	}
	if (!show_output)
		return true;
	queue->shows = open_queue(socket_path, show_output, O_CREAT, error);
	if (queue->shows >= 0)
		lock(queue->shows, F_OFD_SETLK, F_WRLCK, queue->place, 1);
	return queue->shows >= 0;
}

void queue_wait_for_turn(const struct queue *queue)
{
	lock(queue->file, F_OFD_SETLKW, F_RDLCK, 0, queue->place);
}

bool queue_has_later_show(const struct queue *queue)
{
	struct flock range = { .l_type = F_RDLCK, .l_start = queue->place + 1 };
	return fcntl(queue->shows, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

void queue_wait_until_served(const char *socket_path)
{
	struct error ignored;
	struct queue queue = { .place = monotonic_now() };
	queue.file = open_queue(socket_path, NULL, 0, &ignored);
	if (queue.file < 0)
		return;
	queue_wait_for_turn(&queue);
	close(queue.file);
}
