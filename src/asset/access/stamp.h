#ifndef ASSET_ACCESS_STAMP_H
#define ASSET_ACCESS_STAMP_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

#include "base/clock.h"

/* Which file a path has led to. It differs after any save, and is zero if there was no file. */
struct file_stamp {
	uint64_t device, inode, size, changed_at;
};

static inline struct file_stamp file_stamp_of(const struct stat *file)
{
	return (struct file_stamp){ file->st_dev, file->st_ino, (uint64_t)file->st_size,
		                    (uint64_t)file->st_ctim.tv_sec * NS_PER_SECOND +
		                            (uint64_t)file->st_ctim.tv_nsec };
}

static inline bool file_stamp_equal(struct file_stamp a, struct file_stamp b)
{
	return memcmp(&a, &b, sizeof(a)) == 0;
}

#endif
