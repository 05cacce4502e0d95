#include "output/kms/kms_output.h"

#include <gbm.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/log.h"
#include "output/impl.h"
#include "output/kms/connector.h"
#include "output/kms/lease.h"
#include "output/kms/picture.h"
#include "output/kms/pipe.h"
#include "output/kms/properties.h"
#include "pixel/enlarge.h"

struct kms_output {
	struct output base;
	struct kms_card *card;
	struct kms_pipe pipe;
	struct kms_gamma gamma;
	struct output_settings wanted; /* its size and rate alone */
	unsigned sequence;             /* the vertical blank count at the previous flip */
	size_t render_nodes;           /* how many Mesa could choose from */
};

static struct kms_output *kms_from(struct output *output)
{
	return CONTAINER_OF(output, struct kms_output, base);
}

static void kms_retire(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	if (!output->restores_screen || kms->card->stays_lit || kms->card->is_gone ||
	    !drmIsMaster(kms->card->fd))
		kms->pipe.needs_restore = kms->gamma.needs_restore = false;
	/* The next process removes them. */
	for (size_t i = 0; kms->card->stays_lit && i < LENGTH(output->pool); i++) {
		if (output->pool[i])
			output->pool[i]->framebuffer_id = 0;
		output->direct.buffers[i].framebuffer_id = 0;
	}
	kms_pipe_finish(&kms->pipe);
	kms->pipe = (struct kms_pipe){ 0 };
}

static void kms_destroy(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	kms_gamma_finish(&kms->gamma);
	if (output->gbm)
		gbm_device_destroy(output->gbm);
	kms_card_unref(kms->card);
	free(kms);
}

static bool kms_test(struct output *output, const struct output_state *state)
{
	struct error ignored;
	return kms_pipe_test(&kms_from(output)->pipe, state, &ignored);
}

static bool kms_lists(struct output *output, const struct pixel_buffer *picture)
{
	const struct kms_pipe *pipe = &kms_from(output)->pipe;
	bool has_colors = pipe->plane_properties[PLANE_COLOR_ENCODING] &&
	                  pipe->plane_properties[PLANE_COLOR_RANGE];
	return (has_colors || !pixel_buffer_is_yuv(picture)) &&
	       kms_plane_has_format(pipe->card->fd, pipe->route.plane,
	                            buffer_format_fourcc(picture->format));
}

static bool kms_load(struct output *output, struct output_buffer *buffer,
                     struct pixel_buffer *picture)
{
	return kms_picture_load(buffer, output->gbm, picture);
}

static bool kms_commit(struct output *output, const struct output_state *state, struct error *error)
{
	struct kms_output *kms = kms_from(output);
	return (!kms->pipe.gamma || kms_gamma_set(&kms->gamma, &state->palette, error)) &&
	       kms_pipe_show(&kms->pipe, state, error);
}

/* A card with no vertical blank completes a flip at once, and its count stays at 0. */
static void on_flipped(struct kms_route *route, unsigned sequence, int64_t time)
{
	struct kms_output *kms = CONTAINER_OF(route, struct kms_output, pipe.route);
	bool waited_for_blank = sequence != kms->sequence;
	kms->sequence = sequence;
	if (waited_for_blank)
		pacer_present(&kms->base.pacer, time);
	else
		pacer_hold(&kms->base.pacer);
}

static void kms_reset(struct output *output)
{
	kms_pipe_reset(&kms_from(output)->pipe);
}

/* Makes `state` the frame that shows, in a buffer of the mode's size. */
static bool enlarge_shown(struct output *output, struct output_state *state, struct error *error)
{
	struct output_state *shown = &output->shown;
	struct scanstage_buffer from, to;
	state->box = output_whole_screen(output).box;
	state->buffer = output_take_buffer(output, output->width, output->height, error);
	if (state->buffer && shown->buffer->picture)
		return output->direct.draw(output->direct.data, shown, state->buffer, error);
	if (!state->buffer || !output_buffer_map(shown->buffer, BUFFER_READ, &from, error))
		return false;
	bool is_mapped = output_buffer_map(state->buffer, BUFFER_WRITE, &to, error);
	from.palette = &shown->palette;
	if (is_mapped)
		pixel_enlarge(&to, shown->box.x, shown->box.y, shown->box.width, shown->box.height,
		              &from);
	output_buffer_unmap(state->buffer);
	output_buffer_unmap(shown->buffer);
	return is_mapped;
}

/* A picture's owner would wait for it for as long as the screen is off. */
static bool kms_switch_off(struct output *output, struct error *error)
{
	struct output_state state = output->shown;
	if (state.buffer->picture && !enlarge_shown(output, &state, error))
		state = output->shown;
	if (!kms_pipe_switch_off(&kms_from(output)->pipe, &state, error))
		return false;
	output->shown = state;
	output_trim_direct(output);
	return true;
}

/* A borrower puts our buffer back when it ends, with a call that cannot scale it. */
static void kms_keep_lit(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	struct output_state state = output->shown;
	bool is_whole = !state.buffer->picture &&
	                scanout_equal(output_state_scanout(&state), output_whole_screen(output));
	if (!drmIsMaster(kms->card->fd) || (kms->pipe.is_lit && is_whole))
		return;
	struct error error;
	kms_pipe_reset(&kms->pipe); /* so that the commit waits for any flip before it */
	if ((is_whole || enlarge_shown(output, &state, &error)) &&
	    kms_pipe_show(&kms->pipe, &state, &error)) {
		output->shown = state;
		output_trim_direct(output);
	} else {
		log_error("%s: %s", output->name, error.message);
	}
}

bool output_is_lit(struct output *output)
{
	struct kms_output *kms = kms_from(output);
	int fd = kms->card->fd;
	return kms_property_find(fd, kms->pipe.route.crtc, "ACTIVE").value &&
	       kms_property_find(fd, kms->pipe.route.plane, "FB_ID").value;
}

int output_lease(struct output *output, dev_t card, struct error *error)
{
	struct stat status;
	struct kms_output *kms = output->impl ? kms_from(output) : NULL;
	if (!kms || fstat(kms->card->fd, &status) < 0 || status.st_rdev != card ||
	    !kms_card_become_master(kms->card, error))
		return -1;
	/* A program that is killed takes its picture with it. */
	if (!output_is_lit(output))
		output_prepare_loan(output);
	int lease = kms_lease_create(kms->card, &kms->pipe.route);
	if (lease < 0)
		error_format(error, "%s refuses: %s", kms->card->path, strerror(-lease));
	return MAX(lease, -1);
}

static size_t count_render_nodes(void)
{
	size_t count = 0;
	glob_t nodes = { 0 };
	glob("/dev/dri/renderD*", 0, NULL, &nodes);
	for (size_t i = 0; i < nodes.gl_pathc; i++)
		count += access(nodes.gl_pathv[i], R_OK | W_OK) == 0;
	globfree(&nodes);
	return count;
}

bool output_has_new_gpu(struct output *output)
{
	return output->gbm && count_render_nodes() > kms_from(output)->render_nodes;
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
	.retire = kms_retire,
	.destroy = kms_destroy,
	.test = kms_test,
	.lists = kms_lists,
	.load = kms_load,
	.commit = kms_commit,
	.reset = kms_reset,
	.check = kms_check,
	.switch_off = kms_switch_off,
	.keep_lit = kms_keep_lit,
};

/* The black buffer stands for the frame that shows, until there is one. */
static bool test_format(struct kms_output *kms, struct error *error)
{
	struct output *output = &kms->base;
	output_empty_pool(output);
	kms_gamma_finish(&kms->gamma);
	kms->pipe.gamma = output->format == SCANSTAGE_FORMAT_INDEXED8 ? &kms->gamma : NULL;
	if (kms->pipe.gamma && !kms_gamma_init(&kms->gamma, kms->card, kms->pipe.route.crtc, error))
		return false;
	output->shown.box = output_whole_screen(output).box;
	output->shown.buffer = output_take_buffer(output, output->width, output->height, error);
	return output->shown.buffer && kms_pipe_test(&kms->pipe, &output->shown, error);
}

static enum output_status try_format(struct kms_output *kms, enum scanstage_format format,
                                     struct error *error)
{
	kms->base.format = format;
	bool is_listed = kms_plane_has_format(kms->card->fd, kms->pipe.route.plane,
	                                      output_buffer_fourcc(format));
	if (!is_listed)
		error_format(error, "its plane does not take that format");
	else if (test_format(kms, error))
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
		    kms_plane_has_format(kms->card->fd, kms->pipe.route.plane,
		                         output_buffer_fourcc(formats[i])))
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
	if (kms_route_is_leased(&kms->pipe.route, kms->card)) {
		error_format(error, "a program has a lease on it from before the daemon's restart");
		return OUTPUT_BUSY;
	}
	kms->pipe.route.flipped = on_flipped;
	kms->base.width = mode->hdisplay;
	kms->base.height = mode->vdisplay;
	kms->base.can_scale = kms->pipe.plane_properties[PLANE_SCALING_FILTER];
	/* Each output has its own, since Mesa chooses the GPU once, when the device is made. */
	kms->render_nodes = count_render_nodes();
	kms->base.gbm = gbm_create_device(kms->card->fd);
	if (!kms->base.gbm) {
		error_format(error, "GBM has no driver for %s; install libgl1-mesa-dri",
		             kms->card->path);
		return OUTPUT_ABSENT;
	}
	output_init(&kms->base, loop, kms_mode_refresh(mode));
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
	snprintf(base->name, sizeof(base->name), "%s", kms_connector_name(connector).text);
	enum output_status status = set_up(kms, loop, connector, settings, error);
	if (status != OUTPUT_READY) {
		error_add_context(error, "%s", base->name);
		output_destroy(base);
		return status;
	}
	base->device = card->path;
	*output = base;
	return OUTPUT_READY;
}
