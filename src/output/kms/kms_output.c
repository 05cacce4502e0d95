#include "output/kms/kms_output.h"

#include "base/log.h"
#include "output/impl.h"
#include "output/kms/connector.h"
#include "output/kms/mode.h"
#include "output/kms/pipe.h"
#include "output/pacer.h"
#include "pixel/format.h"

struct kms_output {
	struct output base;
	struct kms_card *card;
	struct kms_pipe pipe;
	struct kms_gamma gamma;
	struct egl egl;
	struct kms_buffer buffers[2];
	int back; /* the index of the buffer that is not on screen */
	struct pacer pacer;
	struct kms_flip_listener listener;
	unsigned sequence; /* the vertical blank count at the previous flip */
};

static struct kms_output *kms_from(struct output *output)
{
	return CONTAINER_OF(output, struct kms_output, base);
}

static void finish_buffers(struct kms_output *kms)
{
	for (size_t i = 0; i < LENGTH(kms->buffers); i++)
		kms_buffer_finish(&kms->buffers[i]);
	kms_gamma_finish(&kms->gamma);
	kms->pipe.gamma = NULL;
}

static void kms_destroy(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	pacer_finish(&kms->pacer);
	kms_pipe_finish(&kms->pipe); /* first: removing a buffer that is on screen blanks it */
	if (kms->egl.context)
		egl_make_current(&kms->egl);
	finish_buffers(kms);
	egl_finish(&kms->egl);
	kms_card_destroy(kms->card);
	free(kms);
}

static void kms_make_current(struct output *output)
{
	egl_make_current(&kms_from(output)->egl);
}

static unsigned kms_begin_draw(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	kms_buffer_unmap(&kms->buffers[kms->back]);
	return kms->buffers[kms->back].gl_framebuffer;
}

static bool kms_begin_write(struct output *output, struct scanstage_buffer *buffer,
                            struct error *error)
{
	struct kms_output *kms = kms_from(output);
	egl_flush(&kms->egl);
	return kms_buffer_map(&kms->buffers[kms->back], GBM_BO_TRANSFER_WRITE, buffer, error);
}

static bool kms_commit(struct output *output, struct error *error)
{
	struct kms_output *kms = kms_from(output);
	struct kms_buffer *back = &kms->buffers[kms->back];
	kms_buffer_unmap(back);
	egl_flush(&kms->egl);
	if (kms->pipe.gamma && !kms_gamma_set(&kms->gamma, &output->palette, error))
		return false;
	if (!kms_pipe_show(&kms->pipe, back, &kms->listener, error))
		return false;
	kms->back = !kms->back;
	pacer_submit(&kms->pacer);
	return true;
}

/* A card with no vertical blank completes a flip at once, and its count stays at 0. */
static void on_flipped(struct kms_flip_listener *listener, unsigned sequence, int64_t time)
{
	struct kms_output *kms = CONTAINER_OF(listener, struct kms_output, listener);
	bool waited_for_blank = sequence != kms->sequence;
	kms->sequence = sequence;
	if (waited_for_blank)
		pacer_present(&kms->pacer, time);
	else
		pacer_hold(&kms->pacer);
}

static bool kms_read(struct output *output, const struct scanstage_buffer *to, struct error *error)
{
	struct kms_output *kms = kms_from(output);
	struct kms_buffer *front = &kms->buffers[!kms->back];
	struct scanstage_buffer from;
	if (!kms_buffer_map(front, GBM_BO_TRANSFER_READ, &from, error))
		return false;
	from.palette = &output->shown_palette;
	pixel_convert(to, &from);
	kms_buffer_unmap(front);
	return true;
}

static void kms_hurry(struct output *output)
{
	pacer_hurry(&kms_from(output)->pacer);
}

static const struct output_impl kms_impl = {
	.destroy = kms_destroy,
	.make_current = kms_make_current,
	.begin_draw = kms_begin_draw,
	.begin_write = kms_begin_write,
	.commit = kms_commit,
	.read = kms_read,
	.hurry = kms_hurry,
};

static bool init_buffers(struct kms_output *kms, enum scanstage_format format, struct error *error)
{
	finish_buffers(kms);
	if (!kms_pipe_has_format(&kms->pipe, kms_buffer_fourcc(format)))
		return error_set(error, "its plane does not take that format");
	if (format == SCANSTAGE_FORMAT_INDEXED8) {
		if (!kms_gamma_init(&kms->gamma, kms->pipe.card, kms->pipe.crtc, error))
			return false;
		kms->pipe.gamma = &kms->gamma;
	}
	for (size_t i = 0; i < LENGTH(kms->buffers); i++)
		if (!kms_buffer_init(&kms->buffers[i], kms->pipe.card, &kms->egl, kms->base.width,
		                     kms->base.height, format, error))
			return false;
	return kms_pipe_test(&kms->pipe, &kms->buffers[0], error);
}

static bool try_format(struct kms_output *kms, enum scanstage_format format, struct error *error)
{
	kms->base.format = format;
	return init_buffers(kms, format, error) ||
	       error_prefix(error, "%dx%d in %s", kms->base.width, kms->base.height,
	                    output_format_name(&kms->base));
}

/* A plane may list a format and then refuse it, so each is tried out in turn. */
static bool choose_format(struct kms_output *kms, const struct output_settings *settings,
                          struct error *error)
{
	if (settings->scanout_format)
		return try_format(kms, *settings->scanout_format, error);

	const enum scanstage_format formats[] = { settings->format, SCANSTAGE_FORMAT_XRGB8888,
		                                  SCANSTAGE_FORMAT_RGB565 };
	error_format(error, "its plane takes neither RGB565 nor XRGB8888");
	for (size_t i = 0; i < LENGTH(formats); i++)
		if ((i == 0 || formats[i] != formats[0]) &&
		    kms_pipe_has_format(&kms->pipe, kms_buffer_fourcc(formats[i])) &&
		    try_format(kms, formats[i], error))
			return true;
	return false;
}

static bool set_up(struct kms_output *kms, sd_event *loop, struct kms_card *card,
                   const drmModeConnector *connector, const struct output_settings *settings,
                   struct error *error)
{
	const drmModeModeInfo *mode = kms_mode_choose(connector, settings, error);
	if (!mode)
		return false;
	kms->base.width = mode->hdisplay;
	kms->base.height = mode->vdisplay;
	kms->base.period = (int64_t)(NS_PER_SECOND / kms_mode_refresh(mode));
	return kms_card_claim(card, loop, error) &&
	       kms_pipe_init(&kms->pipe, card, connector, mode, error) &&
	       egl_init(&kms->egl, EGL_PLATFORM_GBM_KHR, card->gbm, error) &&
	       choose_format(kms, settings, error) &&
	       pacer_init(&kms->pacer, &kms->base, loop, error);
}

struct output *kms_output_create(sd_event *loop, struct kms_card *card,
                                 const drmModeConnector *connector,
                                 const struct output_settings *settings, struct error *error)
{
	struct kms_output *kms = xcalloc(1, sizeof *kms);
	struct output *output = &kms->base;
	output->impl = &kms_impl;
	kms->listener.flipped = on_flipped;
	kms_connector_name(connector, output->name, sizeof output->name);
	if (!set_up(kms, loop, card, connector, settings, error)) {
		error_add_context(error, "%s", output->name);
		kms_destroy(output);
		return NULL;
	}
	kms->card = card;
	log_info("%s on %s: %dx%d@%.4g, %s", output->name, card->path, output->width,
	         output->height, kms_mode_refresh(&kms->pipe.mode), output_format_name(output));
	return output;
}
