#include "client/cli/screenshot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"

struct bytes {
	uint8_t *data;
	size_t size;
};

static bool decode_base64(const char *text, struct bytes *bytes)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	size_t length = strspn(text, digits);
	size_t padding = strspn(text + length, "=");
	if (text[length + padding] != '\0' || (length + padding) % 4 != 0)
		return false;

	uint8_t values[256] = { 0 };
	for (uint8_t i = 0; digits[i]; i++)
		values[(uint8_t)digits[i]] = i;

	*bytes = (struct bytes){ .data = xcalloc(length / 4 + 1, 3) };
	uint32_t bits = 0;
	for (size_t i = 0; i < length; i++) {
		bits = bits << 6 | values[(uint8_t)text[i]];
		if (i % 4 != 0)
			bytes->data[bytes->size++] = (uint8_t)(bits >> (6 - 2 * (i % 4)));
	}
	return true;
}

/* These three leave the cause of a failure in errno. */

static bool write_all(int descriptor, struct bytes bytes)
{
	for (size_t done = 0; done < bytes.size;) {
		ssize_t written = write(descriptor, bytes.data + done, bytes.size - done);
		if (written < 0)
			return false;
		done += (size_t)written;
	}
	return true;
}

static bool write_and_close(int descriptor, struct bytes bytes)
{
	if (descriptor < 0)
		return false;
	bool written = write_all(descriptor, bytes);
	return close(descriptor) == 0 && written;
}

static bool replace_file(const char *path, mode_t mode, struct bytes bytes)
{
	const char *slash = strrchr(path, '/');
	char *temporary =
		xasprintf("%.*s.scanstage-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path);
	int descriptor = mkostemp(temporary, O_CLOEXEC);
	if (descriptor >= 0)
		fchmod(descriptor, mode); /* fails on FAT, which has no modes to get wrong */
	bool replaced = write_and_close(descriptor, bytes) && rename(temporary, path) == 0;

	int cause = errno;
	if (!replaced && descriptor >= 0)
		unlink(temporary);
	free(temporary);
	errno = cause;
	return replaced;
}

static mode_t new_file_mode(void)
{
	mode_t mask = umask(0);
	umask(mask);
	return 0666 & ~mask;
}

static bool write_to(const char *path, struct bytes bytes)
{
	if (strcmp(path, "-") == 0)
		return write_all(STDOUT_FILENO, bytes);
	struct stat status;
	if (lstat(path, &status) < 0)
		return replace_file(path, new_file_mode(), bytes);
	if (S_ISREG(status.st_mode))
		return access(path, W_OK) == 0 && replace_file(path, status.st_mode & 0777, bytes);
	/* Renaming would replace the link, the pipe or the device itself. */
	return write_and_close(open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), bytes);
}

bool screenshot_save(const json_t *result, const char *path, struct error *error)
{
	const char *text = json_string_value(json_object_get(result, "data"));
	struct bytes bytes;
	if (!text || !decode_base64(text, &bytes))
		return error_set(error, "the daemon's answer holds no picture");
	bool saved = write_to(path, bytes) ||
	             error_set(error, "cannot write %s: %s", path, strerror(errno));
	free(bytes.data);
	return saved;
}
