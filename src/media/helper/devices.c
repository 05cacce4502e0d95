#include "media/helper/devices.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <linux/magic.h>
#include <linux/seccomp.h>
#include <linux/videodev2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/util.h"

/* The service's unit keeps no other path from them, and the call's other flags are dropped. */
#define KEPT_FLAGS (O_ACCMODE | O_NONBLOCK | O_DIRECTORY)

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

void devices_answer(int calls)
{
}
