#include "media/helper/devices.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <linux/seccomp.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/util.h"

#define OWN_DESCRIPTORS "/proc/self/fd/"

/* As the kernel names them, with no links. A star also matches slashes. */
static const struct {
	enum device_use use;
	mode_t type;
	const char *pattern;
} allowed[] = {
	{ USE_CODECS, S_IFDIR, "/dev" },
	{ USE_CODECS, S_IFCHR, "/dev/dma_heap/*" },
	{ USE_CODECS, S_IFCHR, "/dev/media*" },
	{ USE_CODECS, S_IFCHR, "/dev/video*" },
	{ USE_CODECS, S_IFDIR, "/sys/*" },
	{ USE_CODECS, S_IFREG, "/sys/*/uevent" },
	{ USE_FONTS, S_IFDIR, "/etc/fonts/*" },
	{ USE_FONTS, S_IFREG, "/etc/fonts/*" },
	{ USE_FONTS, S_IFDIR, "/usr/*share/font*" },
	{ USE_FONTS, S_IFREG, "/usr/*share/font*" },
	{ USE_FONTS, S_IFREG, "/var/cache/fontconfig/*" },
};

/* As opposed to a camera. */
static bool is_codec(int device)
{
	struct v4l2_capability card;
	return ioctl(device, VIDIOC_QUERYCAP, &card) == 0 &&
	       card.device_caps & (V4L2_CAP_VIDEO_M2M | V4L2_CAP_VIDEO_M2M_MPLANE);
}

bool devices_have_codec(void)
{
	glob_t paths = { 0 };
	glob("/dev/video*", GLOB_NOSORT, NULL, &paths);
	bool has_codec = false;
	for (size_t i = 0; !has_codec && i < paths.gl_pathc; i++) {
		int device = open(paths.gl_pathv[i], O_RDWR | O_NONBLOCK | O_CLOEXEC);
		has_codec = is_codec(device);
		close(device);
	}
	globfree(&paths);
	return has_codec;
}

static bool is_allowed(const char *path, mode_t type, enum device_use use)
{
	for (size_t i = 0; i < LENGTH(allowed); i++)
		if (use == allowed[i].use && type == allowed[i].type &&
		    fnmatch(allowed[i].pattern, path, 0) == 0)
			return true;
	return false;
}

/* It judges the file that it has found and then opens that one, so no link can be swapped. */
static int open_if_allowed(const char *path, int flags, enum device_use use)
{
	int found = open(path, O_PATH | O_CLOEXEC), file = -1;
	char link[32], name[PATH_MAX] = "";
	snprintf(link, sizeof(link), OWN_DESCRIPTORS "%d", found);
	struct stat status;
	if (found >= 0 && fstat(found, &status) == 0 &&
	    readlink(link, name, sizeof(name) - 1) > 0 &&
	    is_allowed(name, status.st_mode & S_IFMT, use))
		file = open(link,
		            S_ISCHR(status.st_mode) ? flags & (O_ACCMODE | O_NONBLOCK) : O_RDONLY);
	if (found >= 0)
		close(found);
	if (file >= 0 && fnmatch("/dev/video*", name, 0) == 0 && !is_codec(file)) {
		close(file);
		return -1;
	}
	return file;
}

static int open_for(const struct seccomp_notif *call, enum device_use use)
{
	char asked[PATH_MAX] = "", path[PATH_MAX + 64];
	snprintf(path, sizeof(path), "/proc/%u/mem", call->pid);
	int memory = open(path, O_RDONLY | O_CLOEXEC);
	if (memory < 0)
		return -1;
	ssize_t size =
		pread(memory, asked, sizeof(asked) - 1, (off_t)(uintptr_t)call->data.args[1]);
	close(memory);

	size_t own = strlen(OWN_DESCRIPTORS);
	if (strncmp(asked, OWN_DESCRIPTORS, own) == 0)
		snprintf(path, sizeof(path), "/proc/%u/fd/%s", call->pid, asked + own);
	else if (asked[0] != '/')
		snprintf(path, sizeof(path), "/proc/%u/fd/%d/%s", call->pid,
		         (int)call->data.args[0], asked);
	else
		snprintf(path, sizeof(path), "%s", asked);
	return size > 0 ? open_if_allowed(path, (int)call->data.args[2], use) : -1;
}

void devices_answer(int calls, enum device_use use)
{
	struct seccomp_notif call = { 0 };
	if (ioctl(calls, SECCOMP_IOCTL_NOTIF_RECV, &call) < 0)
		return;
	struct seccomp_notif_resp answer = { .id = call.id, .val = -1 };
	int file = open_for(&call, use);
	if (file >= 0) {
		answer.val = ioctl(
			calls, SECCOMP_IOCTL_NOTIF_ADDFD,
			&(struct seccomp_notif_addfd){ .id = call.id, .srcfd = (uint32_t)file });
		close(file);
	}
	/* libudev does without its database if that is missing, but not if it is forbidden. */
	answer.error = answer.val < 0 ? -ENOENT : 0;
	ioctl(calls, SECCOMP_IOCTL_NOTIF_SEND, &answer);
}
