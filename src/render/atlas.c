#include "render/atlas.h"

#include <string.h>

#include "base/clock.h"
#include "draw/hash.h"

#define PAGE_SIZE 1024
#define MAX_SHARED_SIZE 320
#define WHITE_SIZE 4
#define BAND_ROWS 32
#define PART_BUCKETS 4096
/* So many texels take too little time to put off. */
#define QUICK_AREA (512 * 512)
#define DEFAULT_BUDGET ((size_t)96 << 20)
/* Stills that are out of sight may never be back, so they get only a part of the budget. */
#define IDLE_SHARE 4

_Static_assert(MAX_TEXTURE_SIZE <= 64 * BAND_ROWS, "a piece has a bit for each band");

/* An image can go while another context is current, so this leaves GL to the next frame. */
static void destroy_entry(struct attachment *attachment)
{
	struct atlas_entry *entry = CONTAINER_OF(attachment, struct atlas_entry, attachment);
	for (size_t i = 0; i < entry->count; i++) {
		entry->pieces[i].page->live_area -= entry->pieces[i].area;
		list_remove(&entry->pieces[i].link);
	}
	list_remove(&attachment->link);
	list_remove(&entry->link);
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
static struct atlas_page *create_page(struct atlas *atlas, GLenum format, int width, int height)
{
	size_t bytes = 4 * (size_t)width * (size_t)height;
	/* This frame may yet ask for what the last one used. */
	evict(atlas, bytes, 2);
	if (atlas->refused && bytes >= atlas->refused)
		return NULL;
	struct texture texture = { 0 };
	if (!texture_is_affordable(width, height) ||
	    !texture_resize_as(&texture, format, GL_UNSIGNED_BYTE, width, height)) {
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

static void upload_white(GLenum format)
{
	uint32_t white[WHITE_SIZE * WHITE_SIZE];
	memset(white, 0xff, sizeof(white));
	glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WHITE_SIZE, WHITE_SIZE, format, GL_UNSIGNED_BYTE,
	                white);
}

static struct atlas_page *create_shared_page(struct atlas *atlas)
{
	struct atlas_page *page = create_page(atlas, atlas->shared_format, PAGE_SIZE, PAGE_SIZE);
	if (!page)
		return NULL;
	page->shared = true;
	packer_reset(&page->packer, PAGE_SIZE, PAGE_SIZE);
	packer_place(&page->packer, &(struct box){ .width = WHITE_SIZE, .height = WHITE_SIZE });
	upload_white(page->texture.format);
	return page;
}

void atlas_init(struct atlas *atlas, GLenum shared_format)
{
	*atlas = (struct atlas){ .budget = DEFAULT_BUDGET,
		                 .shared_format = shared_format,
		                 .frame = 1,
		                 .deadline = INT64_MAX };
	list_init(&atlas->pages);
	if (texture_resize(&atlas->white, WHITE_SIZE, WHITE_SIZE))
		upload_white(GL_RGBA);
}

void atlas_finish(struct atlas *atlas)
{
	list_for_each_safe(struct atlas_page, page, &atlas->pages, link)
		destroy_page(atlas, page);
	texture_finish(&atlas->white);
	free(atlas->parts);
	array_finish(&atlas->staging);
}

static bool is_spare(const struct atlas_page *page)
{
	return page->fleeting && page->live_area == 0;
}

static struct atlas_page *find_own_page(struct atlas *atlas, int width, int height)
{
	list_for_each(struct atlas_page, page, &atlas->pages, link)
		if (is_spare(page) && page->texture.width == width &&
		    page->texture.height == height)
			return page;
	return create_page(atlas, GL_RGBA, width, height);
}

static struct atlas_page *find_room(struct atlas *atlas, struct box *room, bool share)
{
	if (!share)
		return find_own_page(atlas, room->width, room->height);
	list_for_each(struct atlas_page, page, &atlas->pages, link)
		if (page->shared && packer_place(&page->packer, room))
			return page;
	struct atlas_page *page = create_shared_page(atlas);
	if (!page)
		return create_page(atlas, GL_RGBA, room->width, room->height);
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

static void swap_red_and_blue(uint8_t *texel, size_t count)
{
	for (; count > 0; count--, texel += 4)
		SWAP(texel[0], texel[2]);
}

/* GLES 2.0 cannot upload part of a row, so the rows go through `staging`. */
static void upload_band(struct atlas *atlas, const struct image *image, struct atlas_piece *piece,
                        int band)
{
	struct box room = piece->room;
	int top = band * BAND_ROWS, rows = MIN(BAND_ROWS, room.height - top);
	array_reserve(&atlas->staging, (size_t)room.width * BAND_ROWS);
	for (int i = 0; i < rows; i++)
		copy_row_with_border(atlas->staging.items + (size_t)i * room.width, image,
		                     piece->stored, piece->stored.y + top + i - 1);
	const struct texture *texture = &piece->page->texture;
	if (texture->format != GL_RGBA)
		swap_red_and_blue((uint8_t *)atlas->staging.items,
		                  (size_t)room.width * (size_t)rows);
	glBindTexture(GL_TEXTURE_2D, texture->id);
	glTexSubImage2D(GL_TEXTURE_2D, 0, room.x, room.y + top, room.width, rows, texture->format,
	                GL_UNSIGNED_BYTE, atlas->staging.items);
	piece->missing &= ~(UINT64_C(1) << band);
}

/* Those with the rows from `first` to `last`. */
static uint64_t bands_between(int first, int last)
{
	return (UINT64_MAX << first / BAND_ROWS) & (UINT64_MAX >> (63 - last / BAND_ROWS));
}

static uint64_t bands_of(const struct atlas_piece *piece, struct rect source)
{
	struct rect part = rect_intersect(source, piece->part);
	if (rect_is_empty(part))
		return 0;
	/* With a row more each way for smoothing. */
	struct box rows = box_from_rect(rect_round_out(rect_map(part, piece->part, piece->texels)));
	return bands_between(MAX(rows.y - piece->room.y - 1, 0),
	                     MIN(rows.y - piece->room.y + rows.height, piece->room.height - 1));
}

/* Returns whether it has all of `bands` by the deadline. */
static bool upload(struct atlas *atlas, const struct image *image, struct atlas_piece *piece,
                   uint64_t bands, int64_t deadline)
{
	while (piece->missing & bands && monotonic_now() < deadline)
		upload_band(atlas, image, piece, __builtin_ctzll(piece->missing & bands));
	return !(piece->missing & bands);
}

static bool add_piece(struct atlas *atlas, struct atlas_entry *entry, const struct image *image,
                      struct box part, int side)
{
	struct box room = { .width = part.width + 2, .height = part.height + 2 };
	/* The frames of a stream would wear a shared page out every moment. */
	bool share = side <= MAX_SHARED_SIZE && !image->is_fleeting;
	struct atlas_page *page = find_room(atlas, &room, share);
	if (!page)
		return false;
	page->animated |= image->is_frame;
	page->fleeting = image->is_fleeting;
	use_page(atlas, page);

	struct atlas_piece *piece = &entry->pieces[entry->count++];
	*piece = (struct atlas_piece){
		.entry = entry,
		.page = page,
		.part = rect_map(rect_from_box(part),
		                 (struct rect){ 0, 0, image->stored_width, image->stored_height },
		                 (struct rect){ 0, 0, image->width, image->height }),
		.texels = rect_grow(rect_from_box(room), -1),
		.area = (size_t)room.width * (size_t)room.height,
		.stored = part,
		.room = room,
		.missing = bands_between(0, room.height - 1),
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

static struct atlas_entry *create_entry(const void *owner, struct image *image, size_t count)
{
	struct atlas_entry *entry = xcalloc(1, sizeof(*entry) + count * sizeof(entry->pieces[0]));
	entry->attachment = (struct attachment){ .owner = owner, .destroy = destroy_entry };
	list_append(&image->attachments, &entry->attachment.link);
	list_init(&entry->link);
	return entry;
}

static struct atlas_entry *add_entry(struct atlas *atlas, struct image *image)
{
	int width = image->stored_width, height = image->stored_height;
	size_t count = count_pieces(width, height);
	struct atlas_entry *entry = create_entry(atlas, image, count);
	for (size_t i = 0; i < count; i++) {
		if (!add_piece(atlas, entry, image, piece_at(width, height, i),
		               MAX(width, height))) {
			destroy_entry(&entry->attachment);
			return NULL;
		}
	}
	return entry;
}

static struct atlas_entry *entry_of(const struct atlas *atlas, const struct image *image)
{
	struct attachment *known = attachment_find(&image->attachments, atlas);
	return known ? CONTAINER_OF(known, struct atlas_entry, attachment) : NULL;
}

const struct atlas_entry *atlas_find(const struct atlas *atlas, const struct image *image)
{
	for (; image; image = image->coarse) {
		const struct atlas_entry *entry = entry_of(atlas, image);
		if (entry && (entry->is_complete || entry->late_in != atlas->frame))
			return entry;
	}
	return NULL;
}

enum atlas_outcome atlas_load(struct atlas *atlas, struct image *image, struct rect source,
                              bool may_be_late)
{
	int64_t deadline = image->stored_width * image->stored_height > QUICK_AREA ? atlas->deadline
	                                                                           : INT64_MAX;
	struct atlas_entry *entry = entry_of(atlas, image);
	if (!entry && may_be_late && monotonic_now() >= deadline)
		return ATLAS_LATE;
	if (!entry && !(entry = add_entry(atlas, image)))
		return ATLAS_NO_MEMORY;
	for (size_t i = 0; i < entry->count; i++)
		use_page(atlas, entry->pieces[i].page);
	if (entry->is_complete)
		return ATLAS_LOADED;

	bool has_source = true, has_all = true;
	for (struct atlas_piece *piece = entry->pieces; piece < entry->pieces + entry->count;
	     piece++) {
		has_source &= upload(atlas, image, piece, bands_of(piece, source),
		                     may_be_late ? deadline : INT64_MAX);
		has_all &= upload(atlas, image, piece, UINT64_MAX, deadline);
	}
	entry->is_complete = has_all;
	if (has_all)
		image_drop_coarse(image);
	if (!has_source)
		entry->late_in = atlas->frame;
	return has_source ? ATLAS_LOADED : ATLAS_LATE;
}

static struct list *bucket_of(const struct atlas *atlas, const struct image *image, struct box part)
{
	return &atlas->parts[(HASH(image->serial, part) >> 32) % PART_BUCKETS];
}

const struct atlas_entry *atlas_find_part(const struct atlas *atlas, const struct image *image,
                                          struct box part)
{
	if (!atlas->parts)
		return NULL;
	struct list *bucket = bucket_of(atlas, image, part);
	list_for_each(struct atlas_entry, entry, bucket, link)
		if (entry->serial == image->serial && box_equal(entry->pieces->stored, part))
			return entry;
	return NULL;
}

static void create_buckets(struct atlas *atlas)
{
	atlas->parts = xcalloc(PART_BUCKETS, sizeof(*atlas->parts));
	for (size_t i = 0; i < PART_BUCKETS; i++)
		list_init(&atlas->parts[i]);
}

enum atlas_outcome atlas_load_part(struct atlas *atlas, struct image *image, struct box part,
                                   int64_t deadline)
{
	const struct atlas_entry *known = atlas_find_part(atlas, image, part);
	if (known) {
		use_page(atlas, known->pieces->page);
		return ATLAS_LOADED;
	}
	if (monotonic_now() >= deadline)
		return ATLAS_LATE;
	if (!atlas->parts)
		create_buckets(atlas);
	struct atlas_entry *entry = create_entry(atlas->parts, image, 1);
	if (!add_piece(atlas, entry, image, part, MAX(part.width, part.height))) {
		destroy_entry(&entry->attachment);
		return ATLAS_NO_MEMORY;
	}
	entry->serial = image->serial;
	list_append(bucket_of(atlas, image, part), &entry->link);
	upload(atlas, image, entry->pieces, UINT64_MAX, INT64_MAX);
	return ATLAS_LOADED;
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

bool atlas_surely_holds(const struct atlas *atlas, const struct image *image)
{
	size_t bytes = 4 * (size_t)(image->stored_width + 2) * (size_t)(image->stored_height + 2);
	list_for_each(struct atlas_page, page, &atlas->pages, link)
		if (!page->shared && page->bytes >= bytes)
			return true;
	return entry_of(atlas, image);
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
		return page->live_area == 0 && !page->fleeting;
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
	list_for_each_safe(struct atlas_page, page, &atlas->pages, link)
		if (is_spare(page))
			destroy_page(atlas, page);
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
