#include "draw/shader.h"

#include "draw/attachment.h"

void shader_init(struct shader *shader)
{
	shader->serial = attachments_init(&shader->attachments);
}

void shader_finish(struct shader *shader)
{
	attachments_finish(&shader->attachments);
}
