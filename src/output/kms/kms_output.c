#include "output/kms/kms_output.h"

#include <string.h>
#include <xf86drm.h>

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
	struct output_settings wanted; /* its size and rate alone */
	unsigned sequence;             /* the vertical blank count at the previous flip */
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
	if (!output->restores_screen || kms->card->is_gone || !drmIsMaster(kms->card->fd))
		kms->pipe.needs_restore = kms->gamma.needs_restore = false;
	pacer_finish(&kms->pacer);
	kms_pipe_finish(&kms->pipe); /* first: removing a buffer that is on screen blanks it */
	if (kms->egl.context)
		egl_make_current(&kms->egl);
	finish_buffers(kms);
	egl_finish(&kms->egl);
	kms_card_unref(kms->card);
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
	if (!kms_pipe_show(&kms->pipe, back, error))
		return false;
	kms->back = !kms->back;
	pacer_submit(&kms->pacer);
	return true;
}

/* A card with no vertical blank completes a flip at once, and its count stays at 0. */
static void on_flipped(struct kms_route *route, unsigned sequence, int64_t time)
{
	struct kms_output *kms = CONTAINER_OF(route, struct kms_output, pipe.route);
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

static void kms_reset(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	pacer_cancel(&kms->pacer);
	kms_pipe_reset(&kms->pipe);
}

static bool kms_switch_off(struct output *output, struct error *error)
{
	struct kms_output *kms = kms_from(output);
	return kms_pipe_switch_off(&kms->pipe, &kms->buffers[!kms->back], error);
}

static void kms_keep_lit(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	struct error error;
	if (!kms->pipe.is_lit && drmIsMaster(kms->card->fd) &&
	    !kms_pipe_show(&kms->pipe, &kms->buffers[!kms->back], &error))
		log_error("%s: %s", output->name, error.message);
}

static const drmModeModeInfo *choose_mode(const struct kms_output *kms,
                                          const drmModeConnector *connector, struct error *error)
{
	if (connector && kms_connector_has_monitor(connector))
		return kms_mode_choose(connector, &kms->wanted, error);
	error_format(error, "no monitor is connected");
	return NULL;
}

static enum output_status kms_check(struct output *output, struct error *error)
{
	struct kms_output *kms = kms_from(output);
	if (!kms_card_refresh(kms->card)) {
		error_format(error, "%s has been removed", kms->card->path);
		return OUTPUT_ABSENT;
	}
	if (!kms_card_become_master(kms->card, error))
		return OUTPUT_BUSY;

	drmModeConnector *connector = drmModeGetConnector(kms->card->fd, kms->pipe.route.connector);
	const drmModeModeInfo *mode = choose_mode(kms, connector, error);
	bool is_same =
		mode && (memcmp(mode, &kms->pipe.mode, offsetof(drmModeModeInfo, type)) == 0 ||
	                 error_set(error, "its monitor has other modes now"));
	drmModeFreeConnector(connector);
	return is_same ? OUTPUT_READY : OUTPUT_ABSENT;
}

static const struct output_impl kms_impl = {
	.destroy = kms_destroy,
	.make_current = kms_make_current,
	.begin_draw = kms_begin_draw,
	.begin_write = kms_begin_write,
	.commit = kms_commit,
	.read = kms_read,
	.hurry = kms_hurry,
	.reset = kms_reset,
	.check = kms_check,
	.switch_off = kms_switch_off,
	.keep_lit = kms_keep_lit,
};

static bool init_buffers(struct kms_output *kms, enum scanstage_format format, struct error *error)
{
	finish_buffers(kms);
	if (format == SCANSTAGE_FORMAT_INDEXED8) {
		if (!kms_gamma_init(&kms->gamma, kms->pipe.card, kms->pipe.route.crtc, error))
			return false;
		kms->pipe.gamma = &kms->gamma;
	}
	for (size_t i = 0; i < LENGTH(kms->buffers); i++)
		if (!kms_buffer_init(&kms->buffers[i], kms->pipe.card, &kms->egl, kms->base.width,
		                     kms->base.height, format, error))
			return false;
	return kms_pipe_test(&kms->pipe, &kms->buffers[0], error);
}

static enum output_status try_format(struct kms_output *kms, enum scanstage_format format,
                                     struct error *error)
{
	kms->base.format = format;
	bool is_listed = kms_pipe_has_format(&kms->pipe, kms_buffer_fourcc(format));
	if (!is_listed)
		error_format(error, "its plane does not take that format");
	else if (init_buffers(kms, format, error))
		return OUTPUT_READY;
	error_add_context(error, "%dx%d in %s", kms->base.width, kms->base.height,
	                  output_format_name(&kms->base));
	return is_listed ? OUTPUT_BROKEN : OUTPUT_MISTAKEN;
}

/* A plane may list a format and then refuse it, so each is tried out in turn. */
static enum output_status choose_format(struct kms_output *kms,
                                        const struct output_settings *settings, struct error *error)
{
	if (settings->scanout_format)
		return try_format(kms, *settings->scanout_format, error);

	const enum scanstage_format formats[] = { settings->format, SCANSTAGE_FORMAT_XRGB8888,
		                                  SCANSTAGE_FORMAT_RGB565 };
	enum output_status status = OUTPUT_ABSENT;
	error_format(error, "its plane takes neither RGB565 nor XRGB8888");
	for (size_t i = 0; i < LENGTH(formats) && status != OUTPUT_READY; i++)
		if ((i == 0 || formats[i] != formats[0]) &&
		    kms_pipe_has_format(&kms->pipe, kms_buffer_fourcc(formats[i])))
			status = try_format(kms, formats[i], error);
	return status;
}

static enum output_status set_up(struct kms_output *kms, sd_event *loop,
                                 const drmModeConnector *connector,
                                 const struct output_settings *settings, struct error *error)
{
	const drmModeModeInfo *mode = choose_mode(kms, connector, error);
	if (!mode || !kms_card_claim(kms->card, loop, error) ||
	    !kms_pipe_init(&kms->pipe, kms->card, connector, mode, error))
		return OUTPUT_ABSENT;
	kms->pipe.route.flipped = on_flipped;
	kms->base.width = mode->hdisplay;
	kms->base.height = mode->vdisplay;
	kms->base.period = (int64_t)(NS_PER_SECOND / kms_mode_refresh(mode));
	if (!pacer_init(&kms->pacer, &kms->base, loop, error) ||
	    !egl_init(&kms->egl, EGL_PLATFORM_GBM_KHR, kms->card->gbm, error))
		return OUTPUT_BROKEN;
	return choose_format(kms, settings, error);
}

enum output_status kms_output_create(sd_event *loop, struct kms_card *card,
                                     const drmModeConnector *connector,
                                     const struct output_settings *settings, struct output **output,
                                     struct error *error)
{
	struct kms_output *kms = xcalloc(1, sizeof *kms);
	struct output *base = &kms->base;
	base->impl = &kms_impl;
	kms->card = kms_card_ref(card);
	kms->wanted = (struct output_settings){
		.width = settings->width,
		.height = settings->height,
		.refresh = settings->refresh,
	};
	kms_connector_name(connector, base->name, sizeof base->name);
	enum output_status status = set_up(kms, loop, connector, settings, error);
	if (status != OUTPUT_READY) {
		error_add_context(error, "%s", base->name);
		kms_destroy(base);
		return status;
	}
	base->device = card->path;
	output_finish_creating(base, settings);
	*output = base;
	return OUTPUT_READY;
}

struct kms_card *kms_output_card(struct output *output)
{
	return kms_from(output)->card;
}
