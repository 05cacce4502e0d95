#include "shell/group.h"

#include "builder/reload.h"
#include "server/events.h"
#include "server/value.h"

/* NULL if there are none. */
static json_t *list_overlays(const struct shell *shell)
{
	json_t *names = stack_has_overlays(&shell->stack) ? json_array() : NULL;
	for (size_t i = MAX_STACK; i < STACK_PLACES && shell->stack.stages[i]; i++)
		json_array_append_new(names, json_string(shell_overlay_name(shell, i)));
	return names;
}

json_t *shell_to_json(const struct shell *shell)
{
	const struct screen *screen = shell->screen;
	struct screen_stats stats = screen_stats(screen);
	struct box area = screen_area(screen);
	const struct stage *stage = stack_top(screen_stack(screen));
	json_int_t queued = (json_int_t)shell->queue.waiting.count;
	/* clang-format off */
	return json_pack("{so so ss so* si si ss? so* so*}",
		"output", text_to_json(screen_name(screen)),
		"connector", text_to_json(screen_connector(screen)),
		"state", screen_state_name(stats.state),
		"reason", stats.reason ? text_to_json(stats.reason) : NULL,
		"width", area.width,
		"height", area.height,
		"stage", stage && stage->object.parent ? stage->object.name : NULL,
		"overlays", list_overlays(shell),
		"queued", queued ? json_integer(queued) : NULL);
	/* clang-format on */
}

static void publish_frame(void *data, uint64_t frame, int64_t time)
{
	struct shell *shell = data;
	shell->frame = frame;
	shell->frame_time = time;
	if (events_are_wanted(shell->group->server, EVENT_FRAME))
		events_publish_from(shell->group->server, shell->screen, EVENT_FRAME,
		                    json_pack("{sI so}", "frame", (json_int_t)frame, "time",
		                              number_to_json((double)time / NS_PER_MS)));
}

static void publish_transition_done(void *data, const char *stage)
{
	struct shell *shell = data;
	events_publish_from(shell->group->server, shell->screen, EVENT_TRANSITION_DONE,
	                    json_pack("{ss?}", "stage", stage));
}

static void publish_degraded(void *data, const char *path, bool is_left_out)
{
	struct shell *shell = data;
	events_publish_from(shell->group->server, shell->screen, EVENT_PICTURE_DEGRADED,
	                    json_pack("{so* sb}", "image", path ? path_to_json(path) : NULL,
	                              "left_out", is_left_out));
}

static void handle_settled(struct server *server, bool has_changed)
{
	reloads_prune(server);
	if (!has_changed)
		return;
	shell_for_each(shell, server->shells)
		shell_update(shell);
	players_update(&server->shells->players);
}

static void set_default_size(struct server *server)
{
	struct box area = screen_area(screen_next(server->screens, NULL));
	server->scene->default_width = area.width;
	server->scene->default_height = area.height;
}

static void handle_screen_change(void *data)
{
	struct shell *shell = data;
	struct server *server = shell->group->server;
	set_default_size(server);
	handle_settled(server, true);
	loan_apply(shell->group);
	events_publish(server, EVENT_OUTPUT_CHANGED, shell_to_json(shell));
}

static void handle_session_closed(struct server *server, uint64_t serial)
{
	loan_session_closed(server->shells, serial);
}

static void follow_videos(struct players *players)
{
	shell_for_each(shell, CONTAINER_OF(players, struct shell_group, players))
		shell_update_due(shell);
}

struct shell_group *shell_group_create(struct server *server)
{
	struct shell_group *group = xcalloc(1, sizeof(*group));
	group->server = server;
	list_init(&group->shells);
	players_init(&group->players, server, follow_videos);
	screen_for_each(screen, server->screens)
		screen_set_listener(screen, &(struct screen_listener){
						    .frame = publish_frame,
						    .transition_done = publish_transition_done,
						    .changed = handle_screen_change,
						    .degraded = publish_degraded,
						    .data = shell_create(group, screen),
					    });
	set_default_size(server);
	server->settled = handle_settled;
	server->session_closed = handle_session_closed;
	return group;
}

void shell_group_destroy(struct shell_group *group)
{
	if (!group)
		return;
	players_finish(&group->players);
	loan_finish(&group->loan);
	list_for_each_safe(struct shell, shell, &group->shells, link) {
		screen_set_listener(shell->screen, &(struct screen_listener){ 0 });
		shell_destroy(shell);
	}
	free(group);
}
