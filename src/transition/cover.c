/*
 * An iris or a wipe in place, which only has to cover the ends of each row. A row is so little work
 * that calls would be most of it, so this is one inlined loop for each format and vector width.
 */
#include "transition/blend.h"
#include "transition/span.h"
#include "transition/types.h"

#define STEP ((size_t)32)

/* Compilers split this into whatever the target's stores can take. */
typedef uint32_t block __attribute__((vector_size(STEP)));

/* `size` is from `width` to twice that. The two stores overlap, to save a loop. */
SPECIALISED void fill_ends(uint8_t *to, size_t size, const block *pattern, size_t width)
{
	memcpy(to, pattern, width);
	memcpy(to + size - width, pattern, width);
}

SPECIALISED void fill(uint8_t *row, int begin, int end, const block *pattern,
                      const struct scanstage_buffer *buffer)
{
	size_t pixel = pixel_size(buffer->format);
	uint8_t *to = row + (size_t)begin * pixel;
	size_t size = (size_t)(end - begin) * pixel;
	if (__builtin_expect(size >= 2 * STEP, true)) {
		uint8_t *last = to + size - 2 * STEP;
		__builtin_prefetch(to + buffer->stride, 1); /* the next row covers much the same */
		fill_ends(to, 2 * STEP, pattern, STEP);
		/* Aligned as far as whole pixels allow: a store across cache lines costs two. */
		for (to += 2 * STEP - (uintptr_t)to % (2 * STEP) / pixel * pixel; to < last;
		     to += 2 * STEP) {
			__builtin_prefetch(to + buffer->stride, 1);
			fill_ends(to, 2 * STEP, pattern, STEP);
		}
		fill_ends(last, 2 * STEP, pattern, STEP);
	} else if (size >= STEP) {
		fill_ends(to, size, pattern, STEP);
	} else if (size >= 16) {
		fill_ends(to, size, pattern, 16);
	} else if (size >= 8) {
		fill_ends(to, size, pattern, 8);
	} else if (size >= 4) {
		fill_ends(to, size, pattern, 4);
	} else if (size >= 2) {
		fill_ends(to, size, pattern, 2);
	} else if (size == 1) {
		memcpy(to, pattern, 1);
	}
}

SPECIALISED void cover_iris(struct iris iris, struct scanstage_buffer to, const block *pattern)
{
	for (int y = 0; y < to.height; y++) {
		struct span span = iris_span(&iris, y);
		fill(pixel_row(&to, y), 0, span.begin, pattern, &to);
		fill(pixel_row(&to, y), span.end, to.width, pattern, &to);
	}
}

/* The wipe has started. `keeps_left` stands in for its member, as a constant. */
SPECIALISED void cover_wipe(struct wipe wipe, bool keeps_left, struct scanstage_buffer to,
                            const block *pattern)
{
	uint32_t cover = pixel_load(pattern, 0, to.format);
	for (int y = 0, edge = wipe.edge; y < to.height; y++, edge += wipe.slope) {
		uint8_t *row = pixel_row(&to, y);
		if (__builtin_expect((unsigned)edge < (unsigned)to.width, true)) {
			uint32_t pixel = pixel_load(row, (size_t)edge, to.format);
			pixel = blend_pixel(pixel, cover, TRANSITION_WHOLE / 2, to.format);
			pixel_store(row, (size_t)edge, to.format, pixel);
			fill(row, keeps_left ? edge + 1 : 0, keeps_left ? to.width : edge, pattern,
			     &to);
		} else if ((edge < 0) == keeps_left) {
			fill(row, 0, to.width, pattern, &to);
		}
	}
}

SPECIALISED void cover_rows(enum scanstage_format format, const struct painter *painter)
{
	/* Local copies stay in registers, where a store of bytes might have changed the originals.
	 */
	struct scanstage_buffer to = *painter->to;
	to.format = format;
	size_t size = pixel_size(format);
	uint32_t repeated = painter->cover * (size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1);
	const block pattern = (block){ 0 } + htole32(repeated);

	if (painter->transition->type == SCANSTAGE_TRANSITION_IRIS) {
		struct iris iris;
		iris_init(&iris, painter->transition, to.width, to.height);
		cover_iris(iris, to, &pattern);
		return;
	}
	struct wipe wipe;
	wipe_init(&wipe, painter->transition, to.width, to.height);
	if (wipe.keeps_left)
		cover_wipe(wipe, true, to, &pattern);
	else
		cover_wipe(wipe, false, to, &pattern);
}

#if CPU_BUILDS_X86
__attribute__((target("avx2"))) static void cover_avx2(const struct painter *painter)
{
	WITH_FORMAT(cover_rows, painter->format, painter);
}
#endif

bool cover_in_place(const struct painter *painter)
{
	if (!painter->in_place)
		return false;
	/* Left to the general loop: a wipe with no edge yet, or one that needs a palette search. */
	if (painter->transition->type == SCANSTAGE_TRANSITION_WIPE &&
	    (painter->position == 0 || painter->format == SCANSTAGE_FORMAT_INDEXED8))
		return false;
#if CPU_BUILDS_X86
	if (cpu_tier_current() == CPU_TIER_AVX2) {
		cover_avx2(painter);
		return true;
	}
#endif
	WITH_FORMAT(cover_rows, painter->format, painter);
	return true;
}
