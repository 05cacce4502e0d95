#include "scene/nodes/video.h"

#include "base/clock.h"
#include "scene/nodes/sprite.h"

#define MAX_SPEED 16

struct list all_videos = { &all_videos, &all_videos };
static int video_count;

static struct image *first_frame(const struct video *video)
{
	return image_from_resource(video->file.content);
}

static int64_t duration_of(const struct video *video)
{
	return first_frame(video) ? first_frame(video)->frames.items[0].end : 0;
}

static struct rect frame_of(const struct video *video)
{
	const struct image *image = first_frame(video);
	return image ? (struct rect){ 0, 0, image->width, image->height } : (struct rect){ 0 };
}

static struct vec2 size_of(const struct video *video)
{
	return size_in_shape((struct vec2){ video->width, video->height }, frame_of(video));
}

static void derive_width(const void *video, double *width)
{
	*width = size_of(video).x;
}

static void derive_height(const void *video, double *height)
{
	*height = size_of(video).y;
}

static void derive_position(const void *video, double *ms)
{
	*ms = (double)((const struct video *)video)->time / NS_PER_MS;
}

static void derive_duration(const void *video, double *ms)
{
	*ms = (double)duration_of(video) / NS_PER_MS;
}

static const struct property video_properties[] = {
	{ FIELD(struct video, file), FILE_OF(ASSET_VIDEO), .flags = PROPERTY_OPTIONAL,
	  .help = "A video file, which starts from its beginning" },
	{ FIELD(struct video, loop), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Start again at the end; if false, the last frame stays" },
	{ FIELD(struct video, playing), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "False pauses it" },
	{ FIELD(struct video, position), DURATION, .flags = PROPERTY_OPTIONAL,
	  .derive = derive_position, .help = "How far into the file it is, in milliseconds" },
	{ REPORTED("duration", PROPERTY_NUMBER), .derive = derive_duration,
	  .help = "The length of the file, in milliseconds" },
	{ FIELD(struct video, speed), NUMBER(0, MAX_SPEED), .initial = { 1 },
	  .help = "How fast it plays; 2 is twice as fast" },
	{ FIELD(struct video, volume), NUMBER(0, 1), .initial = { 1 },
	  .help = "How loud its sound is" },
	{ FIELD(struct video, muted), .type = PROPERTY_BOOLEAN, .help = "Play it without sound" },
	{ FIELD(struct video, width), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_width, .help = "Width to draw at; by default it follows the file" },
	{ FIELD(struct video, height), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL,
	  .derive = derive_height, .help = "Height to draw at; by default it follows the file" },
	FIT_ROW(struct video),
	{ FIELD(struct video, smooth), .type = PROPERTY_BOOLEAN, .initial = { true },
	  .help = "Blend between pixels when scaled or turned" },
	BILLBOARD_ROW(BILLBOARD_FULL),
	{ 0 },
};

static void jump(struct video *video, int64_t time)
{
	video->time = MIN(time, duration_of(video));
	video->has_jumped = true;
	video->has_ended = false;
}

static void drop_player(struct video *video)
{
	resource_unref(video->player);
	video->player = NULL;
	video->frame = NULL;
	video->is_running = video->is_late = false;
}

static void video_changed(struct object *object, const struct object_change *change)
{
	struct video *video = (struct video *)object;
	/* At the first news of a request, which may also have given it a position. */
	if (video->file.content != video->begun) {
		video->begun = video->file.content;
		drop_player(video);
		jump(video, 0);
	}
	if (change->property && change->property->offset == offsetof(struct video, playing) &&
	    video->playing && video->has_ended)
		jump(video, 0);
	if (!isnan(video->position))
		jump(video, llround(video->position * NS_PER_MS));
	video->position = NAN;
}

static bool check_video(const struct object *object, struct error *error)
{
	return !object->is_new || video_count <= MAX_VIDEOS ||
	       error_set(error, "there may be at most %d videos", MAX_VIDEOS);
}

static void finish_video(struct object *object)
{
	struct video *video = (struct video *)object;
	drop_player(video);
	if (video->link.next) {
		list_remove(&video->link);
		video_count--;
	}
}

static void describe_video(const struct node *node, struct moment *moment, struct draw_quad *quad)
{
	const struct video *video = (const struct video *)node;
	if (!first_frame(video))
		return;
	struct vec2 size = size_of(video);
	quad->shape = (struct rect){ 0, 0, size.x, size.y };
	if (!video->frame && video->time > 0) {
		quad->paint.color.a = 0; /* the first frame would flash up */
		return;
	}
	quad->paint.fill = FILL_IMAGE;
	quad->paint.image = video->frame ? video->frame : first_frame(video);
	quad->paint.source = frame_of(video);
	quad->smooth = video->smooth;
	fit_quad(node, video->fit, quad);
	/* To wake only when a frame is due would often be too late for that refresh. */
	moment->moving = video->is_running;
}

static void prepare_video(const struct node *node, struct draw_list *list, bool is_urgent)
{
	list->is_unfinished |= ((const struct video *)node)->is_late;
}

const struct node_type video_type = {
	.base = { NODE_TYPE("video", struct video, video_properties), .help = "A video file",
	          .check = check_video, .changed = video_changed, .finish = finish_video },
	.describe = describe_video,
	.prepare = prepare_video,
};

void video_enlist(struct video *video)
{
	list_append(&all_videos, &video->link);
	video_count++;
}

const struct stage *video_drawn_by(const struct video *video)
{
	const struct object *object = &video->node.object;
	bool is_mask = false; /* which works unseen */
	for (; object && object->type->kind == OBJECT_NODE; object = object->parent) {
		const struct node *node = (const struct node *)object;
		is_mask |= node->mask_in != 0;
		if (!node->visible && !is_mask)
			return NULL;
	}
	return first_frame(video) ? (const struct stage *)object : NULL;
}

bool stack_has_video(const struct stack *stack)
{
	list_for_each(struct video, video, &all_videos, link)
		if (stack_find_seen(stack, video_drawn_by(video)) < STACK_PLACES)
			return true;
	return false;
}

void video_rewind(struct video *video)
{
	jump(video, 0);
}

void stage_rewind_videos(const struct stage *stage)
{
	list_for_each(struct video, video, &all_videos, link)
		if (video->has_ended && stage_of(&video->node.object) == stage)
			jump(video, 0);
}
