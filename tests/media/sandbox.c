/* What a decoder can and cannot do once it is confined, with and without hardware. */
#include "media/helper/sandbox.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libudev.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "media/helper/channel.h"
#include "media/helper/devices.h"
#include "unit.h"

/* Check's own assertions write to a file. The line that fails is the exit status. */
#define EXPECT(condition) ((condition) ? (void)0 : _exit(__LINE__))
#define BROKER 3
#define STRAY 9

static char secret[] = "/tmp/scanstage-secret-XXXXXX";

static void *do_nothing(void *data)
{
	return NULL;
}

static void try_decoding(void)
{
	char byte;
	EXPECT(pread(MEDIA_FILE, &byte, 1, 0) == 1 && byte == 'x');
	int memory = memfd_create("frame", MFD_ALLOW_SEALING);
	EXPECT(ftruncate(memory, 1) == 0 && fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK) == 0);
	EXPECT(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, memory, 0) != MAP_FAILED);
	pthread_t thread;
	EXPECT(pthread_create(&thread, NULL, do_nothing, NULL) == 0);
	EXPECT(pthread_join(thread, NULL) == 0);
}

static void try_the_forbidden(pid_t parent)
{
	char byte;
	EXPECT(open(secret, O_RDONLY) < 0 && unlink(secret) < 0 && !opendir("/tmp"));
	EXPECT(open("/dev/null", O_RDWR) < 0 && open("/proc/self/fd/0", O_RDWR) < 0);
	EXPECT(pread(STRAY, &byte, 1, 0) < 0 && errno == EBADF);
	EXPECT(socket(AF_UNIX, SOCK_STREAM, 0) < 0 && kill(parent, 0) < 0);
	EXPECT(syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) < 0);
	EXPECT(execl("/bin/false", "false", NULL) < 0);

	EXPECT(write(MEDIA_FILE, "y", 1) < 0 && ftruncate(MEDIA_FILE, 0) < 0);
	EXPECT(mmap(NULL, 1, PROT_WRITE, MAP_SHARED, MEDIA_FILE, 0) == MAP_FAILED);
	EXPECT(dup(MEDIA_FILE) < 0 && fcntl(MEDIA_FILE, F_DUPFD_CLOEXEC, 0) < 0);
}

/* As Raspberry Pi OS's FFmpeg does, but for a device that every machine has. */
static void try_finding_devices(void)
{
	EXPECT(opendir("/dev"));
	struct udev *udev = udev_new();
	struct udev_enumerate *search = udev_enumerate_new(udev);
	udev_enumerate_add_match_subsystem(search, "mem");
	udev_enumerate_add_match_sysname(search, "null");
	EXPECT(udev_enumerate_scan_devices(search) >= 0 && udev_enumerate_get_list_entry(search));
	struct udev_device *device = udev_device_new_from_syspath(
		udev, udev_list_entry_get_name(udev_enumerate_get_list_entry(search)));
	EXPECT(device && strcmp(udev_device_get_devnode(device), "/dev/null") == 0);
	EXPECT(udev_device_new_from_devnum(udev, 'c', udev_device_get_devnum(device)));

	char path[64];
	snprintf(path, sizeof(path), "..%s", secret);
	EXPECT(openat(dirfd(opendir("/dev")), path, O_RDONLY) < 0);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", open(secret, O_PATH));
	EXPECT(open(path, O_RDONLY) < 0);
	EXPECT(write(open("/sys/class/mem/null/uevent", O_RDWR), "", 0) < 0);
}

static void try_finding_fonts(void)
{
	EXPECT(opendir("/usr/share/fonts") && !opendir("/usr/share") && !opendir("/dev"));
	EXPECT(open("/usr/share/fonts/../../../etc/passwd", O_RDONLY) < 0);
}

static noreturn void be_decoder(int file, int broker, enum device_use use, pid_t parent)
{
	dup2(file, MEDIA_FILE);
	dup2(file, STRAY);
	EXPECT(sandbox_enter(broker < 0 ? -1 : dup2(broker, BROKER)));
	try_decoding();
	try_the_forbidden(parent);
	if (use == USE_FONTS)
		try_finding_fonts();
	else if (broker >= 0)
		try_finding_devices();
	else
		EXPECT(open("/", O_PATH) < 0 && access("/", F_OK) < 0);
	_exit(0);
}

START_TEST(a_decoder_reaches_only_what_it_needs)
{
	bool has_broker = _i > 0;
	enum device_use use = _i == 2 ? USE_FONTS : USE_CODECS;
	memset(secret + strlen(secret) - 6, 'X', 6);
	int file = mkstemp(secret), broker[2], calls = -1, status;
	ck_assert_int_eq(write(file, "x", 1), 1);
	ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, broker), 0);
	pid_t parent = getpid(), child = fork();
	if (child == 0)
		be_decoder(file, has_broker ? broker[1] : -1, use, parent);
	close(broker[1]);
	packet_receive(broker[0], &(char){ 0 }, 1, &calls, 1, 0);
	struct pollfd watch = { .fd = calls, .events = POLLIN };
	while (waitpid(child, &status, WNOHANG) == 0)
		if (poll(&watch, 1, 10) > 0 && watch.revents & POLLIN)
			devices_answer(calls, use);
	unlink(secret);
	ck_assert_msg(status == 0, "line %d, or signal %d", WEXITSTATUS(status), WTERMSIG(status));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_loop_test(tests, a_decoder_reaches_only_what_it_needs, 0, 3);
}
