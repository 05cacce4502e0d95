/* What clients type: a template, which is expanded and laid out, and the code of a shader. */
#include <math.h>
#include <string.h>

#include "base/alloc.h"
#include "fuzz.h"
#include "scene/effects/glsl_period.h"
#include "text/glyph_cache.h"
#include "text/layout.h"
#include "text/markup.h"
#include "text/template.h"

#define STYLE_SIZE 4 /* the input's first bytes choose the style */

static const char *look_up(const void *text, const char *name)
{
	REQUIRE(template_is_name(name));
	return name[0] == 's'   ? "-1250"
	       : name[0] == 'n' ? "Zoë 勇者"
	       : name[0] == 'a' ? text
	                        : NULL;
}

static char *expand(const void *whole, const char *text)
{
	return template_expand(text, look_up, whole, &(struct template_time){ 0 });
}

static struct font *outline_font(void)
{
	static struct font *font;
	if (!font)
		font = font_open(SOURCE_FOLDER "/tests/vectors/ell.otf", &(struct error){ "" });
	REQUIRE(font);
	return font;
}

static void lay_out(const char *text, const uint8_t choices[STYLE_SIZE], bool is_marked)
{
	struct text_style style = {
		.fonts = { choices[0] & 1 ? outline_font() : NULL },
		.shrink = choices[0] & 2,
		.smooth = choices[0] & 4,
		.is_marked = is_marked,
		.align = (choices[0] >> 3) % 5,
		.valign = (choices[0] >> 5) % 3,
		.line_spacing = (choices[1] & 3) / 2.0,
		.size = choices[1] >> 2,
		.width = choices[2] & 0x80 ? INFINITY : choices[2] * 1.5,
		.height = choices[3] & 0x80 ? INFINITY : choices[3] * 1.5,
	};
	struct text_layout layout = { 0 };
	struct text_setter *setter = text_setter_create(&layout, text, &style);
	while (!text_setter_step(setter))
		continue;
	text_setter_destroy(setter);
	REQUIRE(isfinite(layout.size.x) && isfinite(layout.size.y));
	array_for_each(glyph, &layout.glyphs)
		REQUIRE(glyph->image && isfinite(glyph->area.x) && isfinite(glyph->area.y));
	text_layout_finish(&layout);
	glyph_cache_finish();
}

static bool scan_shader(const char *text)
{
	struct glsl glsl;
	struct error error;
	bool ok = glsl_init(&glsl, text, &error);
	for (int i = 0; ok && i < glsl.uniform_count; i++)
		REQUIRE(glsl.uniforms[i].count > 0 &&
		        glsl_find_uniform(&glsl, glsl.uniforms[i].name));
	if (ok && glsl_mentions(&glsl, "extra") && !glsl_find_uniform(&glsl, "extra"))
		ok = glsl_add_uniform(&glsl, "extra", GLSL_FLOAT, 1 + text[0] % 20u, &error);
	REQUIRE(!ok || glsl_period(&glsl) >= 0);
	glsl_finish(&glsl);
	return ok;
}

bool fuzz_text(const uint8_t *bytes, size_t size)
{
	if (size < STYLE_SIZE)
		return false;
	char *text = xasprintf("%.*s", (int)(size - STYLE_SIZE), (const char *)bytes + STYLE_SIZE);
	char *expanded = expand(text, text), *marked = markup_expand(text, expand, text);
	REQUIRE(strlen(expanded) <= MAX_TEXT_LENGTH);
	REQUIRE(!template_uses(text, &(struct table){ 0 }));
	lay_out(expanded, bytes, false);
	if (strcmp(marked, expanded) != 0)
		lay_out(marked, bytes, true);
	free(marked);
	bool ok = scan_shader(text);
	free(expanded);
	free(text);
	return ok;
}
