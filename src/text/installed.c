#include "text/installed.h"

#include <fontconfig/fontconfig.h>
#include <string.h>

#include "base/cache.h"
#include "base/log.h"
#include "text/background.h"

#define MAX_FAMILY_NAME 255
#define OPEN_FONT_BYTES (256 << 10) /* a guess; its file is only mapped */
#define NAMED_BUDGET ((size_t)16 * OPEN_FONT_BYTES)

/* A font to fall back on. It is opened when a character first needs it, and then stays open. */
struct candidate {
	struct background_job opening;
	char *path;
	int index;
	bool is_color;
	FcCharSet *characters;
	uint32_t sample; /* one of those */
	struct font *font;
};

/* For one weight, best first, and without those that add no character. */
struct ranking {
	struct background_job making;
	int weight;
	ARRAY(struct candidate) candidates;
	FcCharSet *characters; /* of them all */
};

static void make_ranking(struct background_job *job);

static struct ranking rankings[] = { { { .run = make_ranking }, .weight = FC_WEIGHT_REGULAR },
	                             { { .run = make_ranking }, .weight = FC_WEIGHT_BOLD } };
static struct cache named = { .by_age = { &named.by_age, &named.by_age } };
static bool is_disabled;

static FcConfig *load_config(void)
{
	return is_disabled ? NULL : FcInitLoadConfigAndFonts();
}

static bool locate(FcPattern *font, const char **path, int *index)
{
	return FcPatternGetString(font, FC_FILE, 0, (FcChar8 **)path) == FcResultMatch &&
	       FcPatternGetInteger(font, FC_INDEX, 0, index) == FcResultMatch;
}

static bool is_true(FcPattern *font, const char *property)
{
	FcBool value;
	return FcPatternGetBool(font, property, 0, &value) == FcResultMatch && value;
}

/* The libraries read a font's tables at its first glyph, which a frame should not pay for. */
static void warm_up(struct font *font, uint32_t code)
{
	struct strike strike = { 16, true };
	struct shaped_glyphs glyphs = { 0 };
	font->type->shape(font, strike, &(struct run){ &code, .text_length = 1, .end = 1 },
	                  &glyphs);
	array_for_each(glyph, &glyphs.list)
		resource_unref((struct resource *)font->type->draw(font, strike, glyph->id).image);
	array_finish(&glyphs.list);
}

static void open_candidate(struct background_job *job)
{
	struct candidate *candidate = CONTAINER_OF(job, struct candidate, opening);
	struct error error;
	candidate->font = font_open_face(candidate->path, candidate->index, &error);
	if (candidate->font)
		warm_up(candidate->font, candidate->sample);
	else
		log_error("%s: %s", candidate->path, error.message);
}

static void consider(struct ranking *ranking, FcPattern *font)
{
	struct candidate candidate = { { .run = open_candidate },
		                       .is_color = is_true(font, FC_COLOR) };
	const char *path;
	FcCharSet *characters;
	FcBool adds = FcFalse;
	if (!(candidate.is_color || is_true(font, FC_OUTLINE)) ||
	    !locate(font, &path, &candidate.index) ||
	    FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) != FcResultMatch ||
	    !FcCharSetMerge(ranking->characters, characters, &adds) ||
	    !(adds || candidate.is_color))
		return;
	candidate.path = xstrdup(path);
	candidate.characters = FcCharSetCopy(characters);
	*array_push(&ranking->candidates) = candidate;
}

static void make_ranking(struct background_job *job)
{
	struct ranking *ranking = CONTAINER_OF(job, struct ranking, making);
	FcConfig *config = load_config();
	if (!config)
		return;
	FcPattern *ideal = FcPatternBuild(NULL, FC_FAMILY, FcTypeString, "sans-serif", FC_WEIGHT,
	                                  FcTypeInteger, ranking->weight, NULL);
	FcConfigSubstitute(config, ideal, FcMatchPattern);
	FcDefaultSubstitute(ideal);
	FcFontSet *fonts = FcFontSort(config, ideal, FcFalse, NULL, &(FcResult){ 0 });
	ranking->characters = FcCharSetCreate();
	for (int i = 0; fonts && i < fonts->nfont; i++)
		consider(ranking, fonts->fonts[i]);
	if (fonts)
		FcFontSetDestroy(fonts);
	FcPatternDestroy(ideal);
	FcConfigDestroy(config);
}

static bool covers(const FcCharSet *characters, struct cluster cluster)
{
	for (size_t i = 0; i < cluster.count; i++)
		if (!FcCharSetHasChar(characters, cluster.codes[i]) &&
		    !code_is_invisible(cluster.codes[i]))
			return false;
	return true;
}

static bool search(struct ranking *ranking, struct cluster cluster, bool is_color,
                   struct font **found)
{
	array_for_each(candidate, &ranking->candidates) {
		if (candidate->is_color != is_color || !covers(candidate->characters, cluster))
			continue;
		if (!candidate->sample)
			candidate->sample = cluster.codes[0];
		if (!background_has_done(&candidate->opening))
			return false;
		if (candidate->font && font_has_all(candidate->font, cluster)) {
			*found = candidate->font;
			break;
		}
	}
	return true;
}

bool installed_font_for(const struct font_wish *wish, struct font **found)
{
	struct ranking *ranking = &rankings[wish->is_bold];
	*found = NULL;
	if (is_disabled)
		return true;
	if (!background_has_done(&ranking->making))
		return false;
	if (!ranking->characters || !covers(ranking->characters, wish->cluster))
		return true;
	if (!wish->is_emoji && !search(ranking, wish->cluster, false, found))
		return false;
	return *found || search(ranking, wish->cluster, true, found);
}

/* The plainest of the fonts that fit `filter`, which it destroys; or NULL. */
static FcPattern *plainest(FcConfig *config, FcPattern *filter)
{
	FcFontSet *fonts = FcFontList(config, filter, NULL);
	FcPattern *ideal = FcPatternCreate(), *best = NULL;
	FcDefaultSubstitute(ideal);
	if (fonts && fonts->nfont)
		best = FcFontSetMatch(config, &fonts, 1, ideal, &(FcResult){ 0 });
	if (fonts)
		FcFontSetDestroy(fonts);
	FcPatternDestroy(ideal);
	FcPatternDestroy(filter);
	return best;
}

static FcPattern *find_named(FcConfig *config, const char *name)
{
	FcPattern *font =
		plainest(config, FcPatternBuild(NULL, FC_FAMILY, FcTypeString, name, NULL));
	char *family = xstrdup(name);
	for (char *space; !font && (space = strrchr(family, ' '));) {
		*space = '\0';
		font = plainest(config,
		                FcPatternBuild(NULL, FC_FAMILY, FcTypeString, family, FC_STYLE,
		                               FcTypeString, name + (space - family) + 1, NULL));
	}
	free(family);
	return font ? font
	            : plainest(config, FcPatternBuild(NULL, FC_FULLNAME, FcTypeString, name, NULL));
}

struct font *installed_font_open(const char *name, struct error *error)
{
	FcConfig *config = strlen(name) <= MAX_FAMILY_NAME ? load_config() : NULL;
	FcPattern *match = config ? find_named(config, name) : NULL;
	struct font *font = NULL;
	const char *path;
	int index;
	if (!match || !locate(match, &path, &index))
		error_format(error,
		             "no installed font has that name (see `fc-list : family style`)");
	else if (!(font = font_open_face(path, index, error)))
		error_add_context(error, "%s", path);
	if (font) {
		font->is_named = true;
		font->resource.bytes = OPEN_FONT_BYTES;
		warm_up(font, 'A');
	}
	if (match)
		FcPatternDestroy(match);
	if (config)
		FcConfigDestroy(config);
	return font;
}

struct font *installed_font_recall(const char *name)
{
	return font_from_resource(cache_get(&named, name));
}

void installed_font_remember(const char *name, struct font *font)
{
	cache_add(&named, name, &font->resource);
	cache_trim_to(&named, NAMED_BUDGET);
}

void installed_fonts_disable(void)
{
	is_disabled = true;
}

void installed_fonts_finish(void)
{
	background_wait();
	for (struct ranking *ranking = rankings; ranking < rankings + LENGTH(rankings); ranking++) {
		array_for_each(candidate, &ranking->candidates) {
			resource_unref((struct resource *)candidate->font);
			FcCharSetDestroy(candidate->characters);
			free(candidate->path);
		}
		array_finish(&ranking->candidates);
		if (ranking->characters)
			FcCharSetDestroy(ranking->characters);
		*ranking = (struct ranking){ { .run = make_ranking }, .weight = ranking->weight };
	}
	cache_finish(&named);
}
