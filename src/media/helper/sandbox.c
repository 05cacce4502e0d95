#include "media/helper/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/dma-buf.h>
#include <linux/dma-heap.h>
#include <linux/sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <sys/resource.h>

#include "media/helper/channel.h"

#define MAX_DECODER_MEMORY (INT64_C(1) << 30)
#define MAX_FILE_SIZE (32 << 20) /* of shared memory, which the other limit leaves out */
#define DESCRIPTOR_BITS 8
#define IOCTL_TYPE(type) SCMP_A1(SCMP_CMP_MASKED_EQ, 0xff00, (type) << 8)

/* Those that a processor lacks are left out of its filter. */
static const int plain_calls[] = {
	SCMP_SYS(brk),
	SCMP_SYS(clock_gettime),
	SCMP_SYS(clock_gettime64),
	SCMP_SYS(clock_nanosleep),
	SCMP_SYS(clock_nanosleep_time64),
	SCMP_SYS(close),
	SCMP_SYS(exit),
	SCMP_SYS(exit_group),
	SCMP_SYS(futex),
	SCMP_SYS(futex_time64),
	SCMP_SYS(getpid),
	SCMP_SYS(getrandom),
	SCMP_SYS(gettid),
	SCMP_SYS(gettimeofday),
	SCMP_SYS(madvise),
	SCMP_SYS(memfd_create),
	SCMP_SYS(mprotect),
	SCMP_SYS(mremap),
	SCMP_SYS(munmap),
	SCMP_SYS(pread64),
	SCMP_SYS(recvmsg),
	SCMP_SYS(restart_syscall),
	SCMP_SYS(rseq),
	SCMP_SYS(rt_sigaction),
	SCMP_SYS(rt_sigprocmask),
	SCMP_SYS(rt_sigreturn),
	SCMP_SYS(sched_getaffinity),
	SCMP_SYS(sched_yield),
	SCMP_SYS(sendmsg),
	SCMP_SYS(set_robust_list),
	SCMP_SYS(sigaltstack),
};

/* FFmpeg finds its devices through libudev, which walks /sys. Fontconfig walks its folders. */
static const int hardware_calls[] = {
	SCMP_SYS(_llseek),    SCMP_SYS(access),    SCMP_SYS(eventfd2),   SCMP_SYS(faccessat),
	SCMP_SYS(faccessat2), SCMP_SYS(fstat),     SCMP_SYS(fstat64),    SCMP_SYS(fstatat64),
	SCMP_SYS(fstatfs),    SCMP_SYS(fstatfs64), SCMP_SYS(getdents64), SCMP_SYS(lseek),
	SCMP_SYS(newfstatat), SCMP_SYS(poll),      SCMP_SYS(ppoll),      SCMP_SYS(ppoll_time64),
	SCMP_SYS(read),       SCMP_SYS(readlink),  SCMP_SYS(readlinkat), SCMP_SYS(statfs),
	SCMP_SYS(statfs64),   SCMP_SYS(statx),
};

/* The file may be open for writing, so these are for the other descriptors. */
static const struct {
	int call;
	unsigned descriptor; /* which argument */
} writing_calls[] = {
	{ SCMP_SYS(ftruncate), 0 }, { SCMP_SYS(ftruncate64), 0 }, { SCMP_SYS(mmap), 4 },
	{ SCMP_SYS(mmap2), 4 },     { SCMP_SYS(write), 0 },
};

static bool allow_all(scmp_filter_ctx filter, const int *calls, size_t count)
{
	int result = 0;
	for (size_t i = 0; i < count; i++)
		result |= seccomp_rule_add(filter, SCMP_ACT_ALLOW, calls[i], 0);
	return result == 0;
}

static bool allow_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp condition)
{
	return seccomp_rule_add(filter, SCMP_ACT_ALLOW, call, 1, condition) == 0;
}

/* Bit by bit, since the kernel ignores the upper half of what "not 0" would compare. */
static bool allow_unless_file(scmp_filter_ctx filter, int call, unsigned argument,
                              const struct scmp_arg_cmp *condition)
{
	_Static_assert(MEDIA_FILE == 0, "it is the one descriptor with no bit set");
	int result = 0;
	for (scmp_datum_t bit = 1; bit < 1 << DESCRIPTOR_BITS; bit <<= 1) {
		struct scmp_arg_cmp conditions[2] = { SCMP_CMP(argument, SCMP_CMP_MASKED_EQ, bit,
			                                       bit) };
		if (condition)
			conditions[1] = *condition;
		result |= seccomp_rule_add_array(filter, SCMP_ACT_ALLOW, call, condition ? 2 : 1,
		                                 conditions);
	}
	return result == 0;
}

static bool allow_fcntl(scmp_filter_ctx filter, unsigned command)
{
	return allow_unless_file(filter, SCMP_SYS(fcntl), 0, &SCMP_A1(SCMP_CMP_EQ, command, 0)) &&
	       allow_unless_file(filter, SCMP_SYS(fcntl64), 0, &SCMP_A1(SCMP_CMP_EQ, command, 0));
}

static bool allow_decoding(scmp_filter_ctx filter)
{
	bool ok = allow_all(filter, plain_calls, LENGTH(plain_calls));
	for (size_t i = 0; i < LENGTH(writing_calls); i++)
		ok &= allow_unless_file(filter, writing_calls[i].call, writing_calls[i].descriptor,
		                        NULL);
	/* A filter cannot see clone3's flags, and the C library falls back to clone. */
	return ok && seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0) == 0 &&
	       allow_if(filter, SCMP_SYS(clone),
	                SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD)) &&
	       allow_if(filter, SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid())) &&
	       allow_fcntl(filter, F_ADD_SEALS);
}

static bool allow_hardware(scmp_filter_ctx filter)
{
	return allow_all(filter, hardware_calls, LENGTH(hardware_calls)) &&
	       allow_fcntl(filter, F_GETFL) && allow_fcntl(filter, F_SETFD) &&
	       allow_fcntl(filter, F_DUPFD_CLOEXEC) &&
	       allow_if(filter, SCMP_SYS(ioctl), IOCTL_TYPE('V')) &&
	       allow_if(filter, SCMP_SYS(ioctl), IOCTL_TYPE('|')) &&
	       allow_if(filter, SCMP_SYS(ioctl), IOCTL_TYPE(DMA_BUF_BASE)) &&
	       allow_if(filter, SCMP_SYS(ioctl), IOCTL_TYPE(DMA_HEAP_IOC_MAGIC)) &&
	       /* Such a descriptor can be neither read nor written. */
	       allow_if(filter, SCMP_SYS(openat), SCMP_A2(SCMP_CMP_MASKED_EQ, O_PATH, O_PATH)) &&
	       seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(openat), 1,
	                        SCMP_A2(SCMP_CMP_MASKED_EQ, O_PATH, 0)) == 0;
}

static void lower_limit(int resource, int64_t value)
{
	struct rlimit limit;
	if (getrlimit(resource, &limit) == 0) {
		limit.rlim_cur = limit.rlim_max = MIN(limit.rlim_cur, (rlim_t)value);
		setrlimit(resource, &limit);
	}
}

static void limit_resources(void)
{
	lower_limit(RLIMIT_CORE, 0);
#ifndef __SANITIZE_ADDRESS__ /* which maps terabytes, and writes its reports to a file */
	int64_t machine = (int64_t)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
	lower_limit(RLIMIT_DATA, MIN(machine / 2, MAX_DECODER_MEMORY));
	lower_limit(RLIMIT_FSIZE, MAX_FILE_SIZE);
	dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
#endif
	/* If memory runs out, the kernel should end a decoder and not the daemon. */
	dprintf(open("/proc/self/oom_score_adj", O_WRONLY), "500");
}

bool sandbox_enter(int broker)
{
	limit_resources();
	closefrom(MAX(broker, STDERR_FILENO) + 1);
	scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
	bool ok = filter && allow_decoding(filter) && (broker < 0 || allow_hardware(filter)) &&
	          seccomp_load(filter) == 0;
	if (ok && broker >= 0) {
		int calls = seccomp_notify_fd(filter);
		ok = packet_send(broker, "", 1, &calls, 1, 0);
		close(calls);
		close(broker);
	}
	seccomp_release(filter);
	return ok;
}
