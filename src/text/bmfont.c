#include "text/bmfont.h"

#include <string.h>

struct page {
	struct image *image;
	enum {
		PAGE_UNSEEN,
		PAGE_COLOR,
		PAGE_COVERAGE
	} kind;
};

struct bmfont {
	struct font font;
	struct bmfont_file *file;
	struct page pages[MAX_BMFONT_PAGES];
};

static int compare(int a, int b)
{
	return (a > b) - (a < b);
}

int bmfont_compare_glyphs(const void *a, const void *b)
{
	const struct bmfont_glyph *left = a, *right = b;
	return compare(left->code, right->code);
}

int bmfont_compare_kernings(const void *a, const void *b)
{
	const struct bmfont_kerning *left = a, *right = b;
	return left->first != right->first ? compare(left->first, right->first)
	                                   : compare(left->second, right->second);
}

static const struct bmfont_file *file_of(const struct font *font)
{
	return ((const struct bmfont *)font)->file;
}

static const struct bmfont_glyph *find_glyph(const struct bmfont_file *file, uint32_t code)
{
	struct bmfont_glyph key = { .code = (int)code };
	return bsearch(&key, file->glyphs.items, file->glyphs.count, sizeof(key),
	               bmfont_compare_glyphs);
}

static int kerning_of(const struct bmfont_file *file, const uint32_t pair[2])
{
	if (!file->kernings.count)
		return 0;
	struct bmfont_kerning key = { (int)pair[0], (int)pair[1], 0 };
	const struct bmfont_kerning *found =
		bsearch(&key, file->kernings.items, file->kernings.count, sizeof(key),
	                bmfont_compare_kernings);
	return found ? found->amount : 0;
}

static bool has(struct font *font, uint32_t character)
{
	return find_glyph(file_of(font), character);
}

static struct font_metrics metrics(struct font *font, struct strike strike)
{
	return (struct font_metrics){ file_of(font)->base, file_of(font)->line_height };
}

static void shape(struct font *font, struct strike strike, const struct run *run,
                  struct shaped_glyphs *glyphs)
{
	const struct bmfont_file *file = file_of(font);
	for (size_t i = run->start; i < run->end; i++) {
		const struct bmfont_glyph *glyph = find_glyph(file, run->text[i]);
		int kerning = i + 1 < run->text_length ? kerning_of(file, run->text + i) : 0;
		if (glyph)
			*array_push(&glyphs->list) = (struct shaped_glyph){
				.id = run->text[i],
				.cluster = (uint32_t)i,
				.advance = glyph->advance + kerning,
			};
	}
}

/* An 8-bit export is opaque grey, where white is ink. */
static bool is_coverage(struct page *page)
{
	const uint8_t *pixel = page->image->pixels;
	size_t count = (size_t)page->image->width * (size_t)page->image->height;
	for (size_t i = 0; i < count && page->kind == PAGE_UNSEEN; i++, pixel += 4)
		if (pixel[3] != UINT8_MAX || pixel[0] != pixel[1] || pixel[0] != pixel[2])
			page->kind = PAGE_COLOR;
	if (page->kind == PAGE_UNSEEN)
		page->kind = PAGE_COVERAGE;
	return page->kind == PAGE_COVERAGE;
}

static struct glyph draw(struct font *font, struct strike strike, uint32_t id)
{
	const struct bmfont_glyph *glyph = find_glyph(file_of(font), id);
	struct image *image =
		glyph->width && glyph->height ? image_create(glyph->width, glyph->height) : NULL;
	if (!image)
		return (struct glyph){ 0 };
	struct page *page = &((struct bmfont *)font)->pages[glyph->page];
	size_t row = 4 * (size_t)glyph->width, page_row = 4 * (size_t)page->image->width;
	const uint8_t *first =
		page->image->pixels + (size_t)glyph->y * page_row + 4 * (size_t)glyph->x;
	for (size_t y = 0; y < (size_t)glyph->height; y++)
		memcpy(image->pixels + y * row, first + y * page_row, row);
	if (is_coverage(page))
		for (size_t i = 0; i < row * (size_t)glyph->height; i += 4)
			image->pixels[i + 3] = image->pixels[i];
	return (struct glyph){ image, .left = glyph->left,
		               .top = glyph->top - file_of(font)->base };
}

static void destroy(struct resource *resource)
{
	struct bmfont *font = (struct bmfont *)resource;
	for (size_t i = 0; i < MAX_BMFONT_PAGES; i++)
		resource_unref((struct resource *)font->pages[i].image);
	resource_unref(&font->file->font.resource);
	free(font);
}

static bool check_pages(const struct bmfont_file *file, struct image *const *pages,
                        struct error *error)
{
	array_for_each(glyph, &file->glyphs) {
		if (!glyph->width || !glyph->height)
			continue;
		const struct image *page = pages[glyph->page];
		const char *name = file->pages[glyph->page];
		if (page->stored_width != page->width || page->stored_height != page->height)
			return error_set(error, "%s is too large; export pages of up to 2048x2048",
			                 name);
		if (glyph->x + glyph->width > page->width ||
		    glyph->y + glyph->height > page->height)
			return error_set(error, "character %d reaches outside %s, which is %dx%d",
			                 glyph->code, name, page->width, page->height);
	}
	return true;
}

struct font *bmfont_create(struct bmfont_file *file, struct image *const *pages,
                           struct error *error)
{
	static const struct font_type type = { has, metrics, shape, draw };
	const uint64_t odd_multiplier = UINT64_C(0x9e3779b97f4a7c15);
	if (!check_pages(file, pages, error))
		return NULL;
	struct bmfont *font = xcalloc(1, sizeof(*font));
	font->font = file->font;
	font->font.resource = (struct resource){ .references = 1, .destroy = destroy };
	font->font.type = &type;
	font->file = (struct bmfont_file *)resource_ref(&file->font.resource);
	for (size_t i = 0; i < MAX_BMFONT_PAGES; i++) {
		if (!pages[i])
			continue;
		font->pages[i].image = image_from_resource(resource_ref(&pages[i]->resource));
		font->font.identity = font->font.identity * odd_multiplier + pages[i]->serial;
	}
	return &font->font;
}
