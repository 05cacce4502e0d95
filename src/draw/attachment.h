#ifndef DRAW_ATTACHMENT_H
#define DRAW_ATTACHMENT_H

#include "base/list.h"

/* What a renderer keeps for an image or a shader. When that goes, `destroy` unlinks it. */
struct attachment {
	struct list link;
	const void *owner;
	void (*destroy)(struct attachment *attachment);
};

/* A number by which a thing can be known after its address has been used again. */
uint64_t next_serial(void);
/* Returns one for their thing. */
uint64_t attachments_init(struct list *attachments);
void attachments_finish(struct list *attachments);

static inline struct attachment *attachment_find(const struct list *attachments, const void *owner)
{
	list_for_each(struct attachment, attachment, attachments, link)
		if (attachment->owner == owner)
			return attachment;
	return NULL;
}

#endif
