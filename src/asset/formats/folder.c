/* The asset that is a folder's settled name. */
#include "asset/decoder.h"
#include "asset/formats/text.h"

static struct resource *look_up(struct file_access *access, const char *path)
{
	file_access_examine(access);
	return text_file_create(file_access_settle(access, path));
}

const struct asset_decoder folder_decoder = { .look_up = look_up };
