#include "text/breaks.h"

#include <linebreak.h>
#include <thai/thwbrk.h>

#include "base/alloc.h"
#include "base/log.h"
#include "text/background.h"

#define IDEOGRAPH 0x4e00
#define ITERATION_MARK 0x3005 /* which begins no line */

static ThBrk *thai_words;

static void load_thai_words(struct background_job *job)
{
	thai_words = th_brk_new(NULL);
	if (!thai_words)
		log_error("Thai lines cannot break between words; install libthai-data");
}

static struct background_job thai_job = { .run = load_thai_words };

static bool is_thai(uint32_t code)
{
	return code_is_in(code, 0xe01, 0xe4e);
}

static void break_thai_phrase(const uint32_t *codes, size_t count, enum line_break *breaks)
{
	thwchar_t *phrase = xcalloc(count + 1, sizeof(*phrase));
	int *places = xcalloc(count, sizeof(*places));
	for (size_t i = 0; i < count; i++)
		phrase[i] = (thwchar_t)codes[i];
	for (int i = th_brk_wc_find_breaks(thai_words, phrase, places, count); i-- > 0;)
		if ((size_t)places[i] < count)
			breaks[places[i]] = BREAK_PLAIN;
	free(places);
	free(phrase);
}

/* Thai has no spaces between its words, and Unicode leaves them to a dictionary. */
static bool break_thai(const uint32_t *codes, size_t count, enum line_break *breaks)
{
	for (size_t start = 0, end; start < count; start = end + 1) {
		for (end = start; is_thai(codes[end]);)
			end++;
		if (end > start && !background_has_done(&thai_job))
			return false;
		if (end > start && thai_words)
			break_thai_phrase(codes + start, end - start, breaks + start);
	}
	return true;
}

/*
 * One code that breaks as the cluster should, or 0 if it has no say. Debian 12's libunibreak is
 * older than the rules for emoji, and lets a small kana begin a line.
 */
static uint32_t stand_in_for(struct cluster cluster)
{
	uint32_t base = cluster.codes[0];
	if (code_is_invisible(base) && base != SOFT_HYPHEN && base != ZERO_WIDTH_SPACE &&
	    base != WORD_JOINER && base != BYTE_ORDER_MARK)
		return 0;
	if (cluster_is_emoji(cluster) && base > 0xff)
		return IDEOGRAPH;
	bool is_small_kana =
		code_is_in(base, 0x31f0, 0x31ff) || code_is_in(base, 0xff67, 0xff70) ||
		(code_is_in(base, 0x3041, 0x30fc) &&
	         code_is_one_of(base, U"ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶー"));
	return is_small_kana ? ITERATION_MARK : base;
}

/* With its punctuation and symbols, and the private codes that fonts use for icons. */
static bool is_latin(uint32_t code)
{
	return (code < 0x370 && code != SOFT_HYPHEN) || code_is_in(code, 0x1e00, 0x1eff) ||
	       code_is_in(code, 0x2010, 0x205e) || code_is_in(code, 0x2070, 0x2bff) ||
	       code_is_in(code, 0xe000, 0xf8ff) || code_is_in(code, 0xfb00, 0xfb06);
}

/* Stages are designed around these breaks: "1/2" stays whole, and any space will do. */
static bool latin_breaks_between(uint32_t before, uint32_t after)
{
	return before == ' ' || (before == '-' && code_is_cased(after));
}

bool breaks_find(const uint32_t *codes, size_t count, enum line_break *breaks)
{
	if (!break_thai(codes, count, breaks))
		return false;
	utf32_t *stand_ins = xcalloc(count + 1, sizeof(*stand_ins));
	size_t *starts = xcalloc(count + 1, sizeof(*starts)), length = 0;
	bool is_all_latin = true;
	for (size_t i = 0; i < count;) {
		struct cluster cluster = cluster_at(codes + i);
		starts[length] = i;
		stand_ins[length] = stand_in_for(cluster);
		is_all_latin &= is_latin(stand_ins[length]);
		length += stand_ins[length] != 0;
		i += cluster.count;
	}
	char *after = xcalloc(length + 1, 1);
	if (!is_all_latin) {
		init_linebreak();
		set_linebreaks_utf32(stand_ins, length, NULL, after);
	}

	uint32_t last_word_end = 0;
	for (size_t i = 1; i < length; i++) {
		uint32_t before = stand_ins[i - 1], code = stand_ins[i];
		last_word_end = before == ' ' ? last_word_end : before;
		bool may_break = is_latin(last_word_end) && is_latin(code)
		                         ? latin_breaks_between(before, code)
		                         : after[i - 1] == LINEBREAK_ALLOWBREAK;
		if (may_break && !code_is_space(code))
			breaks[starts[i]] = before == SOFT_HYPHEN ? BREAK_HYPHEN : BREAK_PLAIN;
	}
	free(after);
	free(starts);
	free(stand_ins);
	return true;
}

void breaks_finish(void)
{
	background_wait();
	if (thai_words)
		th_brk_delete(thai_words);
	thai_words = NULL;
	thai_job.is_done = false;
}
