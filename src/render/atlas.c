#include "render/atlas.h"

#include <string.h>

#define PAGE_SIZE 1024
#define MAX_SHARED_SIZE 320
#define WHITE_SIZE 4
#define ROWS_PER_UPLOAD 32
#define DEFAULT_BUDGET ((size_t)96 << 20)
/* Stills that are out of sight may never be back, so they get only a part of the budget. */
#define IDLE_SHARE 4

/* An image can go while another context is current, so this leaves GL to the next frame. */
static void destroy_entry(struct attachment *attachment)
{
	struct atlas_entry *entry = CONTAINER_OF(attachment, struct atlas_entry, attachment);
	for (size_t i = 0; i < entry->count; i++) {
		entry->pieces[i].page->live_area -= entry->pieces[i].area;
		list_remove(&entry->pieces[i].link);
	}
	list_remove(&attachment->link);
	free(entry);
}

static void destroy_page(struct atlas *atlas, struct atlas_page *page)
{
	atlas->bytes -= page->bytes;
	list_for_each_safe(struct atlas_piece, piece, &page->pieces, link)
		destroy_entry(&piece->entry->attachment);
	texture_finish(&page->texture);
	packer_finish(&page->packer);
	list_remove(&page->link);
	free(page);
}

static void use_page(struct atlas *atlas, struct atlas_page *page)
{
	if (page->last_used == atlas->frame)
		return;
	page->last_used = atlas->frame;
	list_remove(&page->link);
	list_append(&atlas->pages, &page->link);
}

/* Frees pages that have not been used for `age` frames, until `wanted` more bytes would fit. */
static void evict(struct atlas *atlas, size_t wanted, uint64_t age)
{
	list_for_each_safe(struct atlas_page, page, &atlas->pages, link) {
		if (atlas->bytes + wanted <= atlas->budget || atlas->frame - page->last_used < age)
			break;
		destroy_page(atlas, page);
	}
}

/* These return NULL if the driver has no memory. */
static struct atlas_page *create_page(struct atlas *atlas, int width, int height)
{
	size_t bytes = 4 * (size_t)width * (size_t)height;
	/* This frame may yet ask for what the last one used. */
	evict(atlas, bytes, 2);
	if (atlas->refused && bytes >= atlas->refused)
		return NULL;
	struct texture texture = { 0 };
	if (!texture_is_affordable(width, height) || !texture_resize(&texture, width, height)) {
		atlas->refused = bytes;
		return NULL;
	}
	struct atlas_page *page = xcalloc(1, sizeof(*page));
	page->texture = texture;
	page->bytes = bytes;
	page->last_used = atlas->frame;
	list_init(&page->pieces);
	list_append(&atlas->pages, &page->link);
	atlas->bytes += bytes;
	return page;
}

static void upload_white(void)
{
	uint32_t white[WHITE_SIZE * WHITE_SIZE];
	memset(white, 0xff, sizeof(white));
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WHITE_SIZE, WHITE_SIZE, GL_RGBA, GL_UNSIGNED_BYTE,
	                white);
}

static struct atlas_page *create_shared_page(struct atlas *atlas)
{
	struct atlas_page *page = create_page(atlas, PAGE_SIZE, PAGE_SIZE);
	if (!page)
		return NULL;
	page->shared = true;
	packer_reset(&page->packer, PAGE_SIZE, PAGE_SIZE);
	packer_place(&page->packer, &(struct box){ .width = WHITE_SIZE, .height = WHITE_SIZE });
	upload_white();
	return page;
}

void atlas_init(struct atlas *atlas)
{
	*atlas = (struct atlas){ .budget = DEFAULT_BUDGET };
	list_init(&atlas->pages);
	if (texture_resize(&atlas->white, WHITE_SIZE, WHITE_SIZE))
		upload_white();
}

void atlas_finish(struct atlas *atlas)
{
	list_for_each_safe(struct atlas_page, page, &atlas->pages, link)
		destroy_page(atlas, page);
	texture_finish(&atlas->white);
	array_finish(&atlas->staging);
}

static struct atlas_page *find_room(struct atlas *atlas, struct box *room, bool share)
{
	if (!share)
		return create_page(atlas, room->width, room->height);
	list_for_each(struct atlas_page, page, &atlas->pages, link)
		if (page->shared && packer_place(&page->packer, room))
			return page;
	struct atlas_page *page = create_shared_page(atlas);
	if (!page)
		return create_page(atlas, room->width, room->height);
	packer_place(&page->packer, room);
	return page;
}

/* The border lets smoothing at a piece's edge find the right colour. */
static void copy_row_with_border(uint32_t *to, const struct image *image, struct box part, int y)
{
	int last_x = image->stored_width - 1, last_y = image->stored_height - 1;
	const uint32_t *row =
		(const uint32_t *)image->pixels + (size_t)CLAMP(y, 0, last_y) * image->stored_width;
	to[0] = row[MAX(part.x - 1, 0)];
	memcpy(to + 1, row + part.x, (size_t)part.width * sizeof(*row));
	to[part.width + 1] = row[MIN(part.x + part.width, last_x)];
}

/* GLES 2.0 cannot upload part of a row, so the rows go through `staging`. */
static void upload(struct atlas *atlas, const struct image *image, struct box part, struct box room)
{
	array_reserve(&atlas->staging, (size_t)room.width * ROWS_PER_UPLOAD);
	for (int top = 0; top < room.height; top += ROWS_PER_UPLOAD) {
		int rows = MIN(ROWS_PER_UPLOAD, room.height - top);
		for (int i = 0; i < rows; i++)
			copy_row_with_border(atlas->staging.items + (size_t)i * room.width, image,
			                     part, part.y + top + i - 1);
		glTexSubImage2D(GL_TEXTURE_2D, 0, room.x, room.y + top, room.width, rows, GL_RGBA,
		                GL_UNSIGNED_BYTE, atlas->staging.items);
	}
}

static bool add_piece(struct atlas *atlas, struct atlas_entry *entry, const struct image *image,
                      struct box part)
{
	struct box room = { .width = part.width + 2, .height = part.height + 2 };
	bool share = MAX(image->stored_width, image->stored_height) <= MAX_SHARED_SIZE;
	struct atlas_page *page = find_room(atlas, &room, share);
	if (!page)
		return false;
	page->animated |= image->is_frame;
	glBindTexture(GL_TEXTURE_2D, page->texture.id);
	upload(atlas, image, part, room);

	struct atlas_piece *piece = &entry->pieces[entry->count++];
	*piece = (struct atlas_piece){
		.entry = entry,
		.page = page,
		.part = rect_map(rect_from_box(part),
		                 (struct rect){ 0, 0, image->stored_width, image->stored_height },
		                 (struct rect){ 0, 0, image->width, image->height }),
		.texels = rect_grow(rect_from_box(room), -1),
		.area = (size_t)room.width * (size_t)room.height,
	};
	list_append(&page->pieces, &piece->link);
	page->used_area += piece->area;
	page->live_area += piece->area;
	return true;
}

static size_t count_pieces(int width, int height)
{
	return (size_t)howmany(width, MAX_PIECE_SIZE) * howmany(height, MAX_PIECE_SIZE);
}

static struct box piece_at(int width, int height, size_t index)
{
	int across = howmany(width, MAX_PIECE_SIZE);
	int x = (int)index % across * MAX_PIECE_SIZE, y = (int)index / across * MAX_PIECE_SIZE;
	return (struct box){ x, y, MIN(width - x, MAX_PIECE_SIZE),
		             MIN(height - y, MAX_PIECE_SIZE) };
}

static const struct atlas_entry *add_entry(struct atlas *atlas, struct image *image)
{
	int width = image->stored_width, height = image->stored_height;
	size_t count = count_pieces(width, height);
	struct atlas_entry *entry = xcalloc(1, sizeof(*entry) + count * sizeof(entry->pieces[0]));
	entry->attachment = (struct attachment){ .owner = atlas, .destroy = destroy_entry };
	list_append(&image->attachments, &entry->attachment.link);
	for (size_t i = 0; i < count; i++) {
		if (!add_piece(atlas, entry, image, piece_at(width, height, i))) {
			destroy_entry(&entry->attachment);
			return NULL;
		}
	}
	return entry;
}

const struct atlas_entry *atlas_find(const struct atlas *atlas, const struct image *image)
{
	struct attachment *known = attachment_find(&image->attachments, atlas);
	return known ? CONTAINER_OF(known, struct atlas_entry, attachment) : NULL;
}

bool atlas_load(struct atlas *atlas, struct image *image)
{
	const struct atlas_entry *entry = atlas_find(atlas, image);
	if (!entry)
		entry = add_entry(atlas, image);
	for (size_t i = 0; entry && i < entry->count; i++)
		use_page(atlas, entry->pieces[i].page);
	return entry;
}

struct texture *atlas_white(struct atlas *atlas)
{
	struct atlas_page *latest = NULL;
	list_for_each(struct atlas_page, page, &atlas->pages, link)
		if (page->shared)
			latest = page;
	if (!latest && !(latest = create_shared_page(atlas)))
		return &atlas->white;
	use_page(atlas, latest);
	return &latest->texture;
}

bool atlas_has_as_large(const struct atlas *atlas, int width, int height)
{
	list_for_each(struct atlas_page, page, &atlas->pages, link)
		if (!page->shared && page->bytes >= 4 * (size_t)(width + 2) * (size_t)(height + 2))
			return true;
	return false;
}

bool atlas_could_hold(int width, int height)
{
	size_t count = count_pieces(width, height);
	struct texture *probes = xcalloc(count, sizeof(*probes));
	bool fits = true;
	for (size_t i = 0; fits && i < count; i++) {
		struct box part = piece_at(width, height, i);
		fits = texture_is_affordable(part.width + 2, part.height + 2) &&
		       texture_resize(&probes[i], part.width + 2, part.height + 2);
	}
	for (size_t i = 0; i < count; i++)
		texture_finish(&probes[i]);
	free(probes);
	return fits;
}

/* The few images left on a worn page are simply uploaded again when they are next drawn. */
static bool is_worn_out(const struct atlas_page *page)
{
	if (!page->shared)
		return page->live_area == 0;
	return page->used_area - page->live_area > PAGE_SIZE * PAGE_SIZE / 8 &&
	       page->live_area < page->used_area / 2;
}

void atlas_begin_frame(struct atlas *atlas)
{
	atlas->frame++;
	atlas->refused = 0;
	list_for_each_safe(struct atlas_page, page, &atlas->pages, link)
		if (is_worn_out(page))
			destroy_page(atlas, page);
}

static bool is_idle_still(const struct atlas *atlas, const struct atlas_page *page)
{
	return !page->animated && page->last_used != atlas->frame;
}

void atlas_trim(struct atlas *atlas)
{
	size_t idle = 0;
	list_for_each(struct atlas_page, page, &atlas->pages, link)
		idle += is_idle_still(atlas, page) ? page->bytes : 0;
	list_for_each_safe(struct atlas_page, page, &atlas->pages, link) {
		if (idle > atlas->budget / IDLE_SHARE && is_idle_still(atlas, page)) {
			idle -= page->bytes;
			destroy_page(atlas, page);
		}
	}
	evict(atlas, 0, 1);
}

bool atlas_shed(struct atlas *atlas, uint64_t age)
{
	size_t before = atlas->bytes;
	list_for_each_safe(struct atlas_page, page, &atlas->pages, link)
		if (atlas->frame - page->last_used >= age)
			destroy_page(atlas, page);
	return atlas->bytes < before;
}
