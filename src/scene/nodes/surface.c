#include "scene/nodes/surface.h"

#include <string.h>

#include "scene/nodes/playback.h"
#include "scene/nodes/recolor.h"

/* A presented frame, with the colours that the surface's properties give it. */
struct tinted_frame {
	struct pixel_buffer buffer;
	struct resource *presented;
};

static const char *const yuv_matrix_names[] = {
	[YUV_BT601] = "bt601",
	[YUV_BT709] = "bt709",
	[YUV_BT2020] = "bt2020",
	NULL,
};

static const struct property surface_properties[] = {
	{ FIELD(struct surface, premultiplied), .type = PROPERTY_BOOLEAN,
	  .help = "Its frames' colours are already multiplied by their alpha" },
	{ FIELD(struct surface, yuv_matrix), CHOICE(yuv_matrix_names),
	  .help = "How YUV becomes RGB; HD video is usually bt709" },
	{ FIELD(struct surface, full_range), .type = PROPERTY_BOOLEAN,
	  .help = "Y goes from 0 to 255, as in JPEG, and not from 16 to 235" },
	{ 0 },
};

/* These go through the journal as properties do, but are in no table. */
static const struct property picture_member = { FIELD(struct sprite, image), FILE_OF(ASSET_IMAGE) },
			     presented_member = { FIELD(struct surface, presented),
	                                          FILE_OF(ASSET_IMAGE) };

static struct pixel_buffer *presented_by(const struct surface *surface)
{
	return (struct pixel_buffer *)surface->presented.content;
}

static void destroy_tinted(struct resource *resource)
{
	struct tinted_frame *tinted = (struct tinted_frame *)resource;
	resource_unref((struct resource *)tinted->buffer.palette);
	resource_unref(tinted->presented);
	free(tinted);
}

/* With no palette of its own, a frame is grey. Returns a new reference, to `last` if that suits. */
static struct palette *choose_palette(const struct surface *surface, struct palette *last,
                                      struct moment *moment)
{
	const struct palette *own = presented_by(surface)->palette,
			     *swap = palette_from_resource(surface->sprite.palette.content);
	struct color colors[MAX_PALETTE_COLORS];
	for (int i = 0; i < MAX_PALETTE_COLORS; i++) {
		uint8_t grey = (uint8_t)i;
		colors[i] = swap && i < swap->count ? swap->colors[i]
		            : own                   ? own->colors[i]
		                                    : (struct color){ grey, grey, grey, 255 };
		if (own)
			colors[i].a = own->colors[i].a;
	}
	recolor_cycle(&surface->sprite, colors, moment);
	if (last && memcmp(last->colors, colors, sizeof(colors)) == 0)
		return palette_from_resource(resource_ref(&last->resource));
	struct palette *palette = palette_create();
	palette->count = MAX_PALETTE_COLORS;
	memcpy(palette->colors, colors, sizeof(colors));
	return palette;
}

/* Brings the picture up to date. It is left alone if it is, so that it is not uploaded again. */
static void refresh(const struct surface *surface, struct moment *moment)
{
	struct image *image = sprite_picture(&surface->sprite);
	if (!image)
		return;
	const struct pixel_buffer *shown = image->buffer;
	struct pixel_buffer wanted = *presented_by(surface);
	wanted.resource = (struct resource){ .destroy = destroy_tinted };
	wanted.matrix = surface->yuv_matrix;
	wanted.is_full_range = surface->full_range;
	wanted.is_premultiplied = surface->premultiplied;
	if (wanted.format == BUFFER_INDEXED8)
		wanted.palette = choose_palette(surface, shown->palette, moment);

	if (shown->resource.destroy == destroy_tinted &&
	    ((const struct tinted_frame *)shown)->presented == surface->presented.content &&
	    shown->palette == wanted.palette && shown->matrix == wanted.matrix &&
	    shown->is_full_range == wanted.is_full_range &&
	    shown->is_premultiplied == wanted.is_premultiplied) {
		resource_unref((struct resource *)wanted.palette);
		return;
	}
	struct tinted_frame *tinted = xcalloc(1, sizeof(*tinted));
	*tinted = (struct tinted_frame){ wanted, resource_ref(surface->presented.content) };
	image_set_buffer(image, &tinted->buffer);
}

static struct resource *create_picture(struct pixel_buffer *frame)
{
	return &image_from_buffer(frame, frame->width, frame->height)->resource;
}

bool surface_present(struct scene *scene, struct surface *surface, struct pixel_buffer *frame,
                     struct error *error)
{
	struct object *object = &surface->sprite.node.object;
	scene_set(scene, object, &presented_member,
	          (union value){ .file.content = &frame->resource });
	/* Another picture would start an animation again. */
	const struct image *image = sprite_picture(&surface->sprite);
	if (image && image->width == frame->width && image->height == frame->height)
		return true;
	scene_set(scene, object, &picture_member,
	          (union value){ .file.content = create_picture(frame) });
	return object_check(object, error);
}

static void finish_surface(struct object *object)
{
	struct surface *surface = (struct surface *)object;
	resource_unref(surface->sprite.image.content);
	resource_unref(surface->presented.content);
	surface->sprite.image.content = surface->presented.content = NULL;
}

/* So that saving a stage file does not blank it. To `add` the surface itself again does. */
static void inherit_frame(struct surface *surface)
{
	struct object *object = &surface->sprite.node.object;
	const struct object *old = object->replaces;
	if (!old || !old->parent || old->type != object->type || presented_by(surface))
		return;
	struct pixel_buffer *frame = presented_by((const struct surface *)old);
	if (!frame)
		return;
	surface->presented.content = resource_ref(&frame->resource);
	surface->sprite.image.content = create_picture(frame);
	struct error unused;
	if (!object_check(object, &unused))
		finish_surface(object);
}

static void surface_changed(struct object *object, const struct object_change *change)
{
	struct surface *surface = (struct surface *)object;
	inherit_frame(surface);
	playback_changed(object, change);
	/* Now, since no frame may come to give the last buffer back. */
	refresh(surface, &(struct moment){ .time = change->time });
}

static void describe_surface(const struct node *node, struct moment *moment, struct draw_quad *quad)
{
	const struct surface *surface = (const struct surface *)node;
	if (records_count(surface->sprite.cycle))
		refresh(surface, moment);
	sprite_describe(node, moment, quad);
}

const struct node_type surface_type = {
	.base = { SPRITE_TYPE("surface", struct surface, surface_properties),
	          .help = "Pixels that a program shares, frame by frame",
	          .changed = surface_changed, .finish = finish_surface },
	.describe = describe_surface,
	.measure = sprite_measure_panel,
	.list_parts = sprite_list_panel,
};
