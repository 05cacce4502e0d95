/* A drawing is given no address of its own, so librsvg follows no link in it but `data:`. */
#include <librsvg/rsvg.h>
#include <math.h>
#undef CLAMP /* GLib has one too */

#include "draw/color.h"
#include "media/helper/picture.h"

#define CSS_DPI 96

static void load(void)
{
	library_load("librsvg-2.so.2");
}

/* By its width and height, or else its viewBox, or else how far its shapes reach. */
static RsvgRectangle measure(RsvgHandle *handle)
{
	RsvgRectangle size = { 0 }, box;
	if (LOADED(rsvg_handle_get_intrinsic_size_in_pixels)(handle, &size.width, &size.height))
		return size;
	gboolean has_box;
	LOADED(rsvg_handle_get_intrinsic_dimensions)
	(handle, NULL, NULL, NULL, NULL, &has_box, &box);
	if (has_box)
		return (RsvgRectangle){ 0, 0, box.width, box.height };
	RsvgRectangle browser_default = { 0, 0, 300, 150 };
	if (!LOADED(rsvg_handle_get_geometry_for_layer)(handle, NULL, &browser_default, &box, NULL,
	                                                NULL))
		fail(FAILURE_DAMAGED);
	size = (RsvgRectangle){ 0, 0, box.x + box.width, box.y + box.height };
	return size.width > 0 && size.height > 0 ? size : browser_default;
}

static uint32_t whole_pixels(double size)
{
	return size > 0 ? (uint32_t)CLAMP(round(size), 1, INT32_MAX) : 0;
}

static void send_surface(cairo_surface_t *surface, struct picture_size size)
{
	LOADED(cairo_surface_flush)(surface);
	uint8_t *pixels = need(LOADED(cairo_image_surface_get_data)(surface));
	for (size_t i = 0; i < (size_t)size.width * (size_t)size.height; i++) {
		uint32_t word;
		memcpy(&word, pixels + 4 * i, sizeof(word));
		struct color color = { word >> 16, word >> 8, word, word >> 24 };
		if (color.a != 0 && color.a != 255)
			color = color_straighten(color);
		memcpy(pixels + 4 * i, &color, sizeof(color));
	}
	picture_send_frame(pixels, 4 * (size_t)size.width, 0);
}

static void decode(struct bytes file)
{
	RsvgHandle *handle = LOADED(rsvg_handle_new_from_data)(file.data, file.size, NULL);
	if (!handle)
		fail(FAILURE_DAMAGED);
	LOADED(rsvg_handle_set_dpi)(handle, CSS_DPI);
	RsvgRectangle own = measure(handle);
	struct picture_info info = { whole_pixels(own.width), whole_pixels(own.height), .frames = 1,
		                     .scales_itself = true };
	struct picture_size size =
		picture_send_info(info, (struct bytes){ 0 }, (struct bytes){ 0 });

	cairo_surface_t *surface =
		LOADED(cairo_image_surface_create)(CAIRO_FORMAT_ARGB32, size.width, size.height);
	if (LOADED(cairo_surface_status)(surface) != CAIRO_STATUS_SUCCESS)
		fail(FAILURE_MEMORY);
	cairo_t *cairo = LOADED(cairo_create)(surface);
	LOADED(cairo_scale)(cairo, size.width / own.width, size.height / own.height);
	if (!LOADED(rsvg_handle_render_document)(handle, cairo, &own, NULL))
		fail(FAILURE_DAMAGED);
	send_surface(surface, size);
}

const struct picture_format svg_format = { load, decode };
