#include "scene/nodes/video.h"

static const struct property video_properties[] = { { 0 } };

const struct node_type video_type = {
	.base = { NODE_TYPE("video", struct video, video_properties), .help = "A video file" },
};
