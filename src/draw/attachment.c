#include "draw/attachment.h"

#include <pthread.h>

uint64_t attachments_init(struct list *attachments)
{
	/* Workers make images too, and ARMv6 has no 64-bit atomics. */
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static uint64_t last_serial;

	list_init(attachments);
	pthread_mutex_lock(&lock);
	uint64_t serial = ++last_serial;
	pthread_mutex_unlock(&lock);
	return serial;
}

void attachments_finish(struct list *attachments)
{
	list_for_each_safe(struct attachment, attachment, attachments, link)
		attachment->destroy(attachment);
}
