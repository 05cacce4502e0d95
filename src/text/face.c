/* Fonts that FreeType reads. */
#include <hb-ft.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include <freetype/ftbitmap.h>
#include <freetype/ftcolor.h>

#include "text/color_glyph.h"

#define SUBPIXELS 64.0
#define MAX_OWN_SIZE 256
#define MAX_GLYPH_LAYERS 256

struct face {
	struct font font;
	FT_Library library; /* its own, since threads cannot share one */
	FT_Face ft;
	uint8_t *bytes;
	hb_font_t *shaper; /* of a font that takes any size */
	struct strike strike;
};

uint64_t font_new_identity(void)
{
	static atomic_uint last;
	return (uint64_t)++last + 1;
}

static int load_flags(struct strike strike)
{
	return strike.antialiased ? FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP : FT_LOAD_TARGET_MONO;
}

static struct face *face_at(struct font *font, struct strike strike)
{
	struct face *face = (struct face *)font;
	if (font->own_size ||
	    (face->strike.size == strike.size && face->strike.antialiased == strike.antialiased))
		return face;
	face->strike = strike;
	if (font->largest_size) {
		hb_font_set_scale(face->shaper, strike.size * (int)SUBPIXELS,
		                  strike.size * (int)SUBPIXELS);
		return face;
	}
	FT_Set_Pixel_Sizes(face->ft, 0, (FT_UInt)strike.size);
	if (!face->shaper)
		face->shaper = hb_ft_font_create(face->ft, NULL);
	hb_ft_font_set_load_flags(face->shaper, load_flags(strike));
	hb_ft_font_changed(face->shaper);
	return face;
}

static bool has(struct font *font, uint32_t character)
{
	FT_Face ft = ((struct face *)font)->ft;
	/* Other encodings agree with Unicode only as far as ASCII goes. */
	bool is_unicode = ft->charmap && ft->charmap->encoding == FT_ENCODING_UNICODE;
	return (is_unicode || character < 0x80) && FT_Get_Char_Index(ft, character);
}

/* What FreeType's measures must be multiplied by. */
static double scale_of(const struct font *font, struct strike strike)
{
	return font->largest_size ? (double)strike.size / font->largest_size : 1;
}

static struct font_metrics metrics(struct font *font, struct strike strike)
{
	const FT_Size_Metrics *size = &face_at(font, strike)->ft->size->metrics;
	double height = (double)MAX(size->height, size->ascender - size->descender);
	double scale = scale_of(font, strike) / SUBPIXELS;
	return (struct font_metrics){ round((double)size->ascender * scale),
		                      MAX(round(height * scale), 1) };
}

static void shape_bitmaps(FT_Face ft, const struct run *run, struct shaped_glyphs *glyphs)
{
	for (size_t i = run->start; i < run->end; i++) {
		FT_UInt id = FT_Get_Char_Index(ft, run->text[i]);
		if (id && FT_Load_Glyph(ft, id, FT_LOAD_BITMAP_METRICS_ONLY) == 0)
			*array_push(&glyphs->list) = (struct shaped_glyph){
				.id = id,
				.cluster = (uint32_t)i,
				.advance = (double)ft->glyph->advance.x / SUBPIXELS,
			};
	}
}

static void shape(struct font *font, struct strike strike, const struct run *run,
                  struct shaped_glyphs *glyphs)
{
	struct face *face = face_at(font, strike);
	if (font->own_size) {
		shape_bitmaps(face->ft, run, glyphs);
		return;
	}
	hb_buffer_t *buffer = hb_buffer_create();
	hb_buffer_add_codepoints(buffer, run->text, (int)run->text_length, (unsigned)run->start,
	                         (int)(run->end - run->start));
	hb_buffer_set_script(buffer, (hb_script_t)run->script);
	hb_buffer_set_direction(buffer, run->right_to_left ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
	/* Without grey, the letters of a ligature such as "fi" run into a blot. */
	static const hb_feature_t no_ligatures = { HB_TAG('l', 'i', 'g', 'a'), 0,
		                                   HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END };
	hb_shape(face->shaper, buffer, &no_ligatures, !strike.antialiased && !run->right_to_left);
	if (run->right_to_left)
		hb_buffer_reverse(buffer);

	unsigned count;
	const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
	const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
	for (unsigned i = 0; i < count; i++)
		*array_push(&glyphs->list) = (struct shaped_glyph){
			.id = infos[i].codepoint,
			.cluster = infos[i].cluster,
			.advance = round(positions[i].x_advance / SUBPIXELS),
			.x = round(positions[i].x_offset / SUBPIXELS),
			.y = -round(positions[i].y_offset / SUBPIXELS),
			.is_joined = hb_glyph_info_get_glyph_flags(&infos[i]) &
			             HB_GLYPH_FLAG_UNSAFE_TO_BREAK,
		};
	hb_buffer_destroy(buffer);
}

static struct image *image_from_bitmap(FT_Library library, const FT_Bitmap *bitmap)
{
	FT_Bitmap levels;
	FT_Bitmap_Init(&levels);
	struct image *image = NULL;
	if (FT_Bitmap_Convert(library, bitmap, &levels, 1) == 0 && levels.width && levels.rows &&
	    levels.num_grays > 1)
		image = image_create((int)levels.width, (int)levels.rows);
	for (size_t i = 0; image && i < (size_t)levels.width * levels.rows; i++)
		memset(image->pixels + 4 * i, levels.buffer[i] * 255 / (levels.num_grays - 1), 4);
	FT_Bitmap_Done(library, &levels);
	return image;
}

static bool load_glyph(FT_Face ft, uint32_t id, int flags, int size)
{
	unsigned longest = MAX_GLYPH_EMS * (unsigned)MAX(size, 8);
	return FT_Load_Glyph(ft, id, flags) == 0 &&
	       MAX(ft->glyph->bitmap.width, ft->glyph->bitmap.rows) <= longest;
}

/* Its size is looked at before it is unpacked. */
static struct glyph draw_picture(struct face *face, struct strike strike, uint32_t id)
{
	int size = face->font.largest_size;
	if (!load_glyph(face->ft, id, FT_LOAD_COLOR | FT_LOAD_BITMAP_METRICS_ONLY, size) ||
	    !load_glyph(face->ft, id, FT_LOAD_COLOR, size) ||
	    face->ft->glyph->bitmap.pixel_mode != FT_PIXEL_MODE_BGRA)
		return (struct glyph){ 0 };
	return color_glyph_create(face->ft->glyph, scale_of(&face->font, strike));
}

/* Whether it is made of coloured outlines, none of which is too large. */
static bool has_layers(FT_Face ft, struct strike strike, uint32_t id)
{
	FT_LayerIterator layers = { 0 };
	FT_UInt layer, color;
	FT_Pos reach = (FT_Pos)SUBPIXELS * MAX_GLYPH_EMS * strike.size;
	while (FT_Get_Color_Glyph_Layer(ft, id, &layer, &color, &layers)) {
		const FT_Glyph_Metrics *box = &ft->glyph->metrics;
		if (layers.num_layers > MAX_GLYPH_LAYERS ||
		    !load_glyph(ft, layer, load_flags(strike), strike.size) ||
		    labs(box->horiBearingX) > reach || labs(box->horiBearingY) > reach)
			return false;
	}
	return layers.num_layers;
}

static struct glyph draw(struct font *font, struct strike strike, uint32_t id)
{
	struct face *face = face_at(font, strike);
	if (font->largest_size)
		return draw_picture(face, strike, id);
	FT_GlyphSlot slot = face->ft->glyph;
	int flags = font->own_size ? FT_LOAD_DEFAULT : load_flags(strike);
	if (font->is_color && has_layers(face->ft, strike, id))
		flags |= FT_LOAD_COLOR;
	if (!load_glyph(face->ft, id, flags, strike.size) ||
	    FT_Render_Glyph(slot, strike.antialiased ? FT_RENDER_MODE_NORMAL : FT_RENDER_MODE_MONO))
		return (struct glyph){ 0 };
	if (slot->bitmap.pixel_mode == FT_PIXEL_MODE_BGRA)
		return color_glyph_create(slot, 1);
	return (struct glyph){ image_from_bitmap(face->library, &slot->bitmap),
		               .left = slot->bitmap_left, .top = -slot->bitmap_top };
}

static const struct font_type face_type = { has, metrics, shape, draw };

static void destroy(struct resource *resource)
{
	struct face *face = (struct face *)resource;
	hb_font_destroy(face->shaper);
	FT_Done_FreeType(face->library);
	free(face->bytes);
	free(face);
}

/* Takes the largest of its sizes that is within the limit. */
static bool select_pictures(struct face *face, struct error *error)
{
	FT_Face ft = face->ft;
	for (int i = 0; i < ft->num_fixed_sizes; i++) {
		double size = round((double)ft->available_sizes[i].y_ppem / SUBPIXELS);
		if (size > face->font.largest_size && size <= MAX_OWN_SIZE &&
		    !FT_Select_Size(ft, i))
			face->font.largest_size = (int)size;
	}
	/* HarfBuzz reads the advances itself, since FreeType cannot scale them. */
	hb_face_t *tables = hb_ft_face_create(ft, NULL);
	face->shaper = hb_font_create(tables);
	hb_face_destroy(tables);
	return face->font.largest_size ||
	       error_set(error, "a colour font's pictures must be from 1 to %d pixels high",
	                 MAX_OWN_SIZE);
}

static bool open_face(struct face *face, const FT_Open_Args *source, int index, struct error *error)
{
	FT_Error fault = FT_Init_FreeType(&face->library);
	if (!fault)
		fault = FT_Open_Face(face->library, source, index, &face->ft);
	if (fault == FT_Err_Cannot_Open_Resource)
		return error_set(error, "the file cannot be opened");
	if (fault)
		return error_set(error, "this is no TTF, OTF, BDF, PCF or BMFont file, or it is "
		                        "damaged");
	FT_Face ft = face->ft;
	if (!ft->charmap && (!ft->num_charmaps || FT_Set_Charmap(ft, ft->charmaps[0])))
		return error_set(error, "the font does not say which characters its glyphs are");
	face->font.is_color = FT_HAS_COLOR(ft);
	face->font.is_bold = ft->style_flags & FT_STYLE_FLAG_BOLD;
	if (FT_IS_SCALABLE(ft))
		return true;
	if (FT_HAS_COLOR(ft))
		return select_pictures(face, error);
	if (FT_Select_Size(ft, 0))
		return error_set(error, "the font has neither outlines nor bitmaps");
	face->font.own_size = ft->size->metrics.y_ppem;
	return (face->font.own_size >= 1 && face->font.own_size <= MAX_OWN_SIZE) ||
	       error_set(error, "a bitmap font must be from 1 to %d pixels high", MAX_OWN_SIZE);
}

static struct font *create(const FT_Open_Args *source, int index, uint8_t *bytes,
                           struct error *error)
{
	struct face *face = xcalloc(1, sizeof(*face));
	face->font = (struct font){
		.resource = { .references = 1,
		              .bytes = (size_t)source->memory_size,
		              .destroy = destroy },
		.type = &face_type,
		.identity = font_new_identity(),
	};
	face->bytes = bytes;
	if (open_face(face, source, index, error))
		return &face->font;
	destroy(&face->font.resource);
	return NULL;
}

struct font *font_from_bytes(uint8_t *bytes, size_t size, struct error *error)
{
	FT_Open_Args source = { .flags = FT_OPEN_MEMORY,
		                .memory_base = bytes,
		                .memory_size = (FT_Long)size };
	return create(&source, 0, bytes, error);
}

struct font *font_open_face(const char *path, int index, struct error *error)
{
	FT_Open_Args source = { .flags = FT_OPEN_PATHNAME, .pathname = (char *)path };
	return create(&source, index, NULL, error);
}

struct font *font_open(const char *path, struct error *error)
{
	return font_open_face(path, 0, error);
}
