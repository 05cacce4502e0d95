#include "draw/attachment.h"

#include <stdatomic.h>

uint64_t next_serial(void)
{
	/* Workers make images too. A long is the widest atomic that every Pi has. */
	static atomic_ulong last_serial;
	return ++last_serial;
}

uint64_t attachments_init(struct list *attachments)
{
	list_init(attachments);
	return next_serial();
}

void attachments_finish(struct list *attachments)
{
	list_for_each_safe(struct attachment, attachment, attachments, link)
		attachment->destroy(attachment);
}
