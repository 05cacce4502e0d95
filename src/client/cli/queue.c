#include "client/cli/queue.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/clock.h"

/* A `show` also locks the byte this far past its place. */
#define SHOWS ((off_t)1 << 62)

static uint64_t hash_text(uint64_t hash, const char *text)
{
	for (; text && *text; text++)
		hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001b3); /* FNV-1a */
	return hash;
}

static char *queue_path(const char *socket_path)
{
	const char *folder = secure_getenv("XDG_RUNTIME_DIR");
	if (!folder || access(folder, W_OK) < 0)
		folder = "/tmp";
	char *start = socket_path[0] == '/' ? NULL : getcwd(NULL, 0);
	uint64_t hash = hash_text(hash_text(UINT64_C(0xcbf29ce484222325), start), socket_path);
	free(start);
	return xasprintf("%s/scanstage-%u-%016" PRIx64 ".queue", folder, geteuid(), hash);
}

static bool open_queue(struct queue *queue, const char *socket_path, int flags, struct error *error)
{
	char *path = queue_path(socket_path);
	struct stat status;
	queue->place = monotonic_now();
	queue->file = open(path, flags | O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
	if (queue->file < 0) {
		error_format(error, "%s: %s", path, strerror(errno));
	} else if (fstat(queue->file, &status) < 0 || status.st_uid != geteuid()) {
		error_format(error, "%s: it is another user's; set XDG_RUNTIME_DIR", path);
		close(queue->file);
		queue->file = -1;
	}
	free(path);
	return queue->file >= 0;
}

static bool lock(const struct queue *queue, int command, short type, off_t start, off_t length)
{
	struct flock range = { .l_type = type, .l_start = start, .l_len = length };
	return TEMP_FAILURE_RETRY(fcntl(queue->file, command, &range)) == 0;
}

bool queue_join(struct queue *queue, const char *socket_path, bool is_show, struct error *error)
{
	if (!open_queue(queue, socket_path, O_CREAT, error))
		return false;
	/* A command that started at the same time may be in the way. */
	while (!lock(queue, F_OFD_SETLK, F_WRLCK, queue->place, 1)) {
		if (errno != EAGAIN)
			return error_set(error, "cannot join the queue: %s", strerror(errno));
		queue->place = monotonic_now();
	}
	if (is_show)
		lock(queue, F_OFD_SETLK, F_WRLCK, SHOWS + queue->place, 1);
	return true;
}

void queue_wait_for_turn(const struct queue *queue)
{
	lock(queue, F_OFD_SETLKW, F_RDLCK, 0, queue->place);
}

bool queue_has_later_show(const struct queue *queue)
{
	struct flock range = { .l_type = F_RDLCK, .l_start = SHOWS + queue->place + 1 };
	return fcntl(queue->file, F_OFD_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

void queue_wait_until_served(const char *socket_path)
{
	struct queue queue;
	struct error ignored;
	if (!open_queue(&queue, socket_path, 0, &ignored))
		return;
	queue_wait_for_turn(&queue);
	close(queue.file);
}
