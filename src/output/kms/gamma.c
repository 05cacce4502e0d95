#include "output/kms/gamma.h"

#include <errno.h>
#include <string.h>

#include "base/log.h"
#include "output/kms/properties.h"

static bool create_blob(const struct kms_gamma *gamma, const void *data, size_t size,
                        uint32_t *blob, struct error *error)
{
	if (drmModeCreatePropertyBlob(gamma->card->fd, data, size, blob) != 0)
		return error_set(error, "cannot give %s a gamma table: %s", gamma->card->path,
		                 strerror(errno));
	return true;
}

static void destroy_blob(const struct kms_gamma *gamma, uint32_t blob)
{
	if (blob)
		drmModeDestroyPropertyBlob(gamma->card->fd, blob);
}

/* The kernel frees a blob whose owner has gone as soon as we replace it, so the id will not do. */
static bool save(struct kms_gamma *gamma, uint32_t blob, struct error *error)
{
	drmModePropertyBlobRes *table = blob ? drmModeGetPropertyBlob(gamma->card->fd, blob) : NULL;
	bool saved =
		!table || create_blob(gamma, table->data, table->length, &gamma->saved_blob, error);
	drmModeFreePropertyBlob(table);
	return saved;
}

static void restore(const struct kms_gamma *gamma)
{
	drmModeAtomicReq *request = drmModeAtomicAlloc();
	drmModeAtomicAddProperty(request, gamma->crtc, gamma->property, gamma->saved_blob);
	if (drmModeAtomicCommit(gamma->card->fd, request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL) != 0)
		log_error("%s: cannot restore the gamma table: %s", gamma->card->path,
		          strerror(errno));
	drmModeAtomicFree(request);
}

bool kms_gamma_init(struct kms_gamma *gamma, const struct kms_card *card, uint32_t crtc,
                    struct error *error)
{
	struct kms_property property = kms_property_find(card->fd, crtc, "GAMMA_LUT");
	*gamma = (struct kms_gamma){ .card = card, .crtc = crtc, .property = property.id };
	if (!property.id)
		return error_set(error, "%s has no gamma table to hold a palette", card->path);
	return save(gamma, (uint32_t)property.value, error) &&
	       kms_gamma_set(gamma, &(struct scanstage_palette){ .count = 1 }, error);
}

void kms_gamma_finish(struct kms_gamma *gamma)
{
	if (gamma->needs_restore)
		restore(gamma);
	destroy_blob(gamma, gamma->blob);
	destroy_blob(gamma, gamma->saved_blob);
	*gamma = (struct kms_gamma){ 0 };
}

bool kms_gamma_set(struct kms_gamma *gamma, const struct scanstage_palette *palette,
                   struct error *error)
{
	if (gamma->blob &&
	    memcmp(gamma->palette.colors, palette->colors, sizeof palette->colors) == 0)
		return true;

	struct drm_color_lut table[LENGTH(palette->colors)];
	for (size_t i = 0; i < LENGTH(table); i++) {
		uint32_t color = palette->colors[i];
		table[i] = (struct drm_color_lut){
			.red = (uint16_t)((color >> 16 & 0xff) * 0x101),
			.green = (uint16_t)((color >> 8 & 0xff) * 0x101),
			.blue = (uint16_t)((color & 0xff) * 0x101),
		};
	}
	uint32_t blob = 0;
	if (!create_blob(gamma, table, sizeof table, &blob, error))
		return false;
	destroy_blob(gamma, gamma->blob); /* the CRTC keeps a reference of its own */
	gamma->blob = blob;
	gamma->palette = *palette;
	gamma->is_stale = true;
	return true;
}
