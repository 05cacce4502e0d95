#include "builder/fonts.h"

#include <string.h>

#include "asset/formats/font_file.h"
#include "base/path.h"
#include "builder/gpu.h"
#include "builder/source.h"
#include "text/bmfont.h"
#include "text/installed.h"

static bool read_page(struct transaction *transaction, const char *font_path, const char *name,
                      struct image **page)
{
	char *path = path_beside(font_path, name);
	struct asset_query query = { .kind = ASSET_IMAGE, .path = path };
	struct resource *content;
	bool ok = transaction_load(transaction, &query, &content);
	*page = image_from_resource(content);
	ok = ok && check_image(transaction, path, *page);
	free(path);
	return ok;
}

/* Gives no `font` while its pages load. */
static bool assemble(struct transaction *transaction, const char *path, struct bmfont_file *file,
                     struct font **font)
{
	struct image *pages[MAX_BMFONT_PAGES] = { 0 };
	bool complete = true;
	for (size_t i = 0; i < MAX_BMFONT_PAGES; i++) {
		if (file->pages[i] && !read_page(transaction, path, file->pages[i], &pages[i]))
			return false;
		complete &= pages[i] || !file->pages[i];
	}
	*font = complete ? bmfont_create(file, pages, &transaction->error) : NULL;
	return *font || !complete;
}

/* If there is none, that adds to the error which says that there is no such file. */
static bool read_family(struct transaction *transaction, const char *name, struct font **font)
{
	*font = installed_font_recall(name);
	if (*font)
		return true;
	struct asset_query query = { .kind = ASSET_FAMILY, .path = name };
	struct resource *content;
	if (!transaction_load(transaction, &query, &content))
		return false;
	const struct font_search *search = (const struct font_search *)content;
	if (!search)
		return true;
	*font = search->font;
	if (*font)
		installed_font_remember(name, *font);
	return *font || error_set(&transaction->error, "%s; %s", transaction->error.message,
	                          search->error.message);
}

/* A file of that name comes first, even if it is damaged. */
static bool read_file_or_family(struct transaction *transaction, struct file_value *file)
{
	char *name = xstrdup(file->path);
	bool ok = build_read_file(transaction, ASSET_FONT, file);
	if (ok || strchr(name, '/')) {
		free(name);
		return ok;
	}
	struct asset_query query = { .kind = ASSET_PRESENCE, .path = file->path };
	struct resource *present;
	if (transaction_load(transaction, &query, &present)) {
		free(name);
		return !present; /* which is not known yet */
	}
	free(file->path);
	file->path = name;
	struct font *font;
	ok = read_family(transaction, name, &font);
	file->content = resource_ref((struct resource *)font);
	return ok;
}

static bool read_font(struct transaction *transaction, struct file_value *file)
{
	if (strcmp(file->path, PIXEL_FONT_NAME) == 0) {
		file->content = resource_ref(&font_pixel()->resource);
		return true;
	}
	if (!read_file_or_family(transaction, file))
		return false;
	struct bmfont_file *bmfont = bmfont_file_of(font_from_resource(file->content));
	if (!bmfont)
		return true;
	struct font *font = NULL;
	bool ok = assemble(transaction, file->path, bmfont, &font);
	resource_unref(file->content);
	file->content = (struct resource *)font;
	return ok || error_prefix(&transaction->error, "%s", file->path);
}

bool fonts_read(struct transaction *transaction, struct file_value *file)
{
	for (; file; file = file->fallback)
		if (!read_font(transaction, file))
			return false;
	return true;
}
