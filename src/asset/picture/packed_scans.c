#include "asset/picture/packed_scans.h"

#include <jerror.h>
#include <string.h>

#include "base/alloc.h"

/* Each block is a mask of the coefficients that are not zero, and then those. */
#define MASK_WORDS (sizeof(uint64_t) / sizeof(JCOEF))

struct row {
	JCOEF *words; /* NULL while all are zero */
	size_t size;  /* in bytes */
};

/* One component. libjpeg leaves this type to its memory manager. */
struct jvirt_barray_control {
	struct jvirt_barray_control *next;
	JDIMENSION width, height;
	struct row *rows;
	JBLOCKARRAY window;        /* the rows that libjpeg has now */
	JDIMENSION first, written; /* the first of those, and how many it may change */
	JCOEF *spare;              /* room for any packed row */
};

/* In large steps, since the decoding starts again after each that has to wait for room. */
static void reserve(j_common_ptr jpeg, size_t bytes)
{
	struct packed_scans *scans = jpeg->client_data;
	scans->used += bytes;
	if (scans->used <= scans->reserved)
		return;
	size_t step = scans->used + scans->used / 4 - scans->reserved;
	scans->reserve(jpeg, step);
	scans->reserved += step;
}

static void pack(j_common_ptr jpeg, jvirt_barray_ptr plane, struct row *row, JBLOCKROW blocks)
{
	JCOEF *to = plane->spare;
	for (JDIMENSION x = 0; x < plane->width; x++) {
		JCOEF *start = to;
		uint64_t mask = 0;
		to += MASK_WORDS;
		for (int i = 0; i < DCTSIZE2; i++) {
			JCOEF value = blocks[x][i];
			*to = value;
			to += value != 0;
			mask |= (uint64_t)(value != 0) << i;
		}
		memcpy(start, &mask, sizeof(mask));
	}
	size_t size = (size_t)(to - plane->spare) * sizeof(JCOEF);
	if (size > row->size) {
		reserve(jpeg, size - row->size);
		JCOEF *words = realloc(row->words, size);
		if (!words) {
			ERREXIT1(jpeg, JERR_OUT_OF_MEMORY, 0);
			return;
		}
		*row = (struct row){ words, size };
	}
	memcpy(row->words, plane->spare, size);
}

static void unpack(JBLOCKROW blocks, JDIMENSION width, const JCOEF *from)
{
	memset(blocks, 0, width * sizeof(JBLOCK));
	for (JDIMENSION x = 0; from && x < width; x++) {
		uint64_t mask;
		memcpy(&mask, from, sizeof(mask));
		for (from += MASK_WORDS; mask; mask &= mask - 1)
			blocks[x][__builtin_ctzll(mask)] = *from++;
	}
}

static JBLOCKARRAY access_rows(j_common_ptr jpeg, jvirt_barray_ptr plane, JDIMENSION first,
                               JDIMENSION count, boolean writable)
{
	if (first + count > plane->height)
		ERREXIT(jpeg, JERR_BAD_VIRTUAL_ACCESS);
	for (JDIMENSION i = 0; i < plane->written; i++)
		pack(jpeg, plane, &plane->rows[plane->first + i], plane->window[i]);
	for (JDIMENSION i = 0; i < count; i++)
		unpack(plane->window[i], plane->width, plane->rows[first + i].words);
	plane->first = first;
	plane->written = writable ? count : 0;
	return plane->window;
}

static jvirt_barray_ptr add_plane(j_common_ptr jpeg, int pool, boolean is_zeroed, JDIMENSION width,
                                  JDIMENSION height, JDIMENSION rows_at_once)
{
	struct packed_scans *scans = jpeg->client_data;
	JBLOCKARRAY window = jpeg->mem->alloc_barray(jpeg, pool, width, rows_at_once);
	jvirt_barray_ptr plane = xcalloc(1, sizeof(*plane));
	*plane = (struct jvirt_barray_control){
		.next = scans->planes,
		.width = width,
		.height = height,
		.rows = xcalloc(height, sizeof(struct row)),
		.window = window,
		.spare = xcalloc(width, sizeof(uint64_t) + sizeof(JBLOCK)),
	};
	return scans->planes = plane;
}

void packed_scans_start(j_decompress_ptr jpeg)
{
	jpeg->mem->request_virt_barray = add_plane;
	jpeg->mem->access_virt_barray = access_rows;
}

void packed_scans_finish(struct packed_scans *scans)
{
	for (jvirt_barray_ptr plane; (plane = scans->planes);) {
		scans->planes = plane->next;
		for (JDIMENSION y = 0; y < plane->height; y++)
			free(plane->rows[y].words);
		free(plane->rows);
		free(plane->spare);
		free(plane);
	}
}
