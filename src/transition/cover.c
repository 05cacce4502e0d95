/*
 * An iris or a wipe between a picture and the cover, with no conversion. A row is so little work
 * that calls would be most of it, so this is one inlined loop for each format and vector width.
 */
#include "transition/blend.h"
#include "transition/span.h"
#include "transition/types.h"

#define STEP ((size_t)32)

/* Compilers split this into whatever the target's stores can take. */
typedef uint32_t block __attribute__((vector_size(STEP)));

/* Local copies stay in registers, where a store of bytes might have changed the originals. */
struct job {
	block pattern; /* the cover, repeated */
	struct scanstage_buffer to, from;
	bool in_place;
};

/* `size` is from `width` to twice that. The two stores overlap, to save a loop. */
SPECIALISED void fill_ends(uint8_t *to, size_t size, const block *pattern, size_t width)
{
	memcpy(to, pattern, width);
	memcpy(to + size - width, pattern, width);
}

SPECIALISED void fill_line(const struct job *job, uint8_t *to)
{
	if (job->in_place) /* the next row covers much the same */
		__builtin_prefetch(to + job->to.stride, 1);
	fill_ends(to, 2 * STEP, &job->pattern, STEP);
}

SPECIALISED void fill(const struct job *job, int y, int begin, int end)
{
	const block *pattern = &job->pattern;
	size_t pixel = pixel_size(job->to.format), size = (size_t)(end - begin) * pixel;
	uint8_t *to = pixel_row(&job->to, y) + (size_t)begin * pixel;
	if (__builtin_expect(size >= 2 * STEP, true)) {
		uint8_t *last = to + size - 2 * STEP;
		fill_line(job, to);
		/* Aligned as far as whole pixels allow: a store across cache lines costs two. */
		to += 2 * STEP - (uintptr_t)to % (2 * STEP) / pixel * pixel;
		for (; to < last; to += 2 * STEP)
			fill_line(job, to);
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

SPECIALISED void keep(const struct job *job, int y, int begin, int end)
{
	size_t pixel = pixel_size(job->to.format), offset = (size_t)begin * pixel;
	if (!job->in_place)
		memcpy(pixel_row(&job->to, y) + offset, pixel_row(&job->from, y) + offset,
		       (size_t)(end - begin) * pixel);
}

SPECIALISED void keep_or_fill(const struct job *job, bool keeps, int y, int begin, int end)
{
	if (keeps)
		keep(job, y, begin, end);
	else
		fill(job, y, begin, end);
}

SPECIALISED void cover_iris(const struct job *job, struct iris iris)
{
	for (int y = 0; y < job->to.height; y++) {
		struct span span = iris_span(&iris, y);
		fill(job, y, 0, span.begin);
		keep(job, y, span.begin, span.end);
		fill(job, y, span.end, job->to.width);
	}
}

/* The wipe has started. `keeps_left` stands in for its member, as a constant. */
SPECIALISED void cover_wipe(const struct job *job, struct wipe wipe, bool keeps_left,
                            uint32_t cover)
{
	enum scanstage_format format = job->to.format;
	for (int y = 0; y < job->to.height; y++, wipe.edge += wipe.slope) {
		uint64_t column = (uint64_t)wipe.edge / TRANSITION_WHOLE;
		if (__builtin_expect(column >= (uint64_t)wipe.width, false)) {
			keep_or_fill(job, (wipe.edge < 0) != keeps_left, y, 0, wipe.width);
			continue;
		}
		int edge = (int)column;
		keep_or_fill(job, keeps_left, y, 0, edge);
		uint32_t pixel = pixel_load(pixel_row(job->in_place ? &job->to : &job->from, y),
		                            (size_t)edge, format);
		pixel = blend_pixel(pixel, cover, TRANSITION_WHOLE / 2, format);
		pixel_store(pixel_row(&job->to, y), (size_t)edge, format, pixel);
		keep_or_fill(job, !keeps_left, y, edge + 1, wipe.width);
	}
}

SPECIALISED void cover_rows(enum scanstage_format format, bool in_place,
                            const struct blitter *blitter)
{
	size_t size = pixel_size(format);
	uint32_t repeated = blitter->cover * (size == 1 ? 0x01010101 : size == 2 ? 0x00010001 : 1);
	struct job job = { (block){ 0 } + htole32(repeated), *blitter->to, *blitter->picture,
		           in_place };
	job.to.format = format;

	if (blitter->transition->type == SCANSTAGE_TRANSITION_IRIS) {
		struct iris iris;
		iris_init(&iris, blitter->transition, blitter->width, blitter->height);
		cover_iris(&job, iris);
		return;
	}
	struct wipe wipe;
	wipe_init(&wipe, blitter->transition, blitter->width, blitter->height);
	if (wipe.keeps_left)
		cover_wipe(&job, wipe, true, blitter->cover);
	else
		cover_wipe(&job, wipe, false, blitter->cover);
}

SPECIALISED void cover_frame(const struct blitter *blitter)
{
	if (blitter->in_place) {
		WITH_FORMAT(cover_rows, blitter->format, true, blitter);
	} else {
		WITH_FORMAT(cover_rows, blitter->format, false, blitter);
	}
}

#if CPU_BUILDS_X86
__attribute__((target("avx2"))) static void cover_avx2(const struct blitter *blitter)
{
	cover_frame(blitter);
}
#endif

bool cover_directly(const struct blitter *blitter)
{
	if (!blitter->covered || blitter->staged)
		return false;
	/* Left to the general loop: a wipe with no edge yet, or one that needs a palette search. */
	if (blitter->transition->type == SCANSTAGE_TRANSITION_WIPE &&
	    (blitter->position == 0 || blitter->format == SCANSTAGE_FORMAT_INDEXED8))
		return false;
#if CPU_BUILDS_X86
	if (cpu_tier_current() == CPU_TIER_AVX2) {
		cover_avx2(blitter);
		return true;
	}
#endif
	cover_frame(blitter);
	return true;
}
