#include "media/helper/picture.h"

#include <dlfcn.h>
#include <stdlib.h>

/* FFmpeg reads past the end of what it decodes. */
#define PADDING 64

static struct picture_size wanted;
static void *library;

const struct picture_format *picture_format_for(enum job_type type)
{
	static const struct picture_format *const formats[] = {
		[JOB_WEBP] = &webp_format,
		[JOB_HEIF] = &heif_format,
		[JOB_BMP] = &bmp_format,
		[JOB_SVG] = &svg_format,
	};
	return type < LENGTH(formats) ? formats[type] : NULL;
}

void picture_run(const struct picture_format *format)
{
	if (media_file_size > MAX_PICTURE_FILE_SIZE)
		fail(FAILURE_FILE_SIZE);
	size_t size = (size_t)media_file_size;
	uint8_t *data = need(calloc(size + PADDING, 1));
	ssize_t count = pread(MEDIA_FILE, data, size, 0);
	if (count != (ssize_t)size)
		fail(count < 0 ? FAILURE_UNREADABLE : FAILURE_TRUNCATED);
	format->decode((struct bytes){ data, size });
	channel_flush();
	free(data);
}

struct picture_size picture_send_info(struct picture_info info, struct bytes exif,
                                      struct bytes profile)
{
	if (!info.width || !info.height || !info.frames)
		fail(FAILURE_DAMAGED);
	info.exif_size = (uint32_t)MIN(exif.size, MAX_SENT_EXIF);
	info.profile_size = profile.size <= MAX_SENT_PROFILE ? (uint32_t)profile.size : 0;
	channel_write(&info, sizeof(info));
	channel_write(exif.data, info.exif_size);
	channel_write(profile.data, info.profile_size);
	channel_flush();
	if (packet_receive(CHANNEL, &wanted, sizeof(wanted), NULL, 0, 0) != sizeof(wanted))
		_exit(EXIT_SUCCESS);
	return wanted;
}

void picture_send_frame(const uint8_t *pixels, size_t stride, uint32_t milliseconds)
{
	channel_write(&milliseconds, sizeof(milliseconds));
	for (int y = 0; y < wanted.height; y++, pixels += stride)
		channel_write(pixels, 4 * (size_t)wanted.width);
}

void library_load(const char *name)
{
	library = dlopen(name, RTLD_LAZY);
	if (!library)
		fail(FAILURE_LIBRARY);
}

void *library_find(const char *symbol)
{
	void *found = dlsym(library, symbol);
	if (!found)
		fail(FAILURE_LIBRARY);
	return found;
}
