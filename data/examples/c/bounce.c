/*
 * Bounces balls behind a caption, from a loop of its own. Each line on standard input becomes the
 * caption, a button or the end of input ends it.
 *
 *     cc bounce.c -o bounce $(pkg-config --cflags --libs scanstage)
 */
#include <poll.h>
#include <scanstage/client.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
	WIDTH = 320,
	HEIGHT = 240,
	BALLS = 24,
	SIZE = 8
};

struct game {
	struct scanstage *client;
	bool is_over;
	bool awaits_answer;
};

/* Goes from 0 to `range` and back as `distance` grows. */
static long to_and_fro(double distance, long range)
{
	long place = (long long)distance % (2 * range);
	return place < range ? place : 2 * range - place;
}

static void on_answer(void *data, enum scanstage_status status, const char *text)
{
	struct game *game = data;
	game->awaits_answer = false;
	if (status != SCANSTAGE_OK)
		fprintf(stderr, "bounce: %s\n", text);
}

static void move_balls(struct game *game, double ms)
{
	struct scanstage *client = game->client;
	for (int i = 0; i < BALLS; i++)
		scanstage_batch_add(client, "set", "{path: 'bounce/ball%d', x: %ld, y: %ld}", i,
		                    to_and_fro((ms + 50 * i) * 0.13, WIDTH - SIZE),
		                    to_and_fro((ms + 50 * i) * 0.17, HEIGHT - SIZE));
	game->awaits_answer = scanstage_send(client, "batch", scanstage_batch_take(client),
	                                     on_answer, game) == SCANSTAGE_OK;
}

static void on_event(void *data, const char *name, const char *params)
{
	struct game *game = data;
	if (strcmp(name, "frame") == 0 && !game->awaits_answer)
		move_balls(game, scanstage_get_number(params, "time", 0));
	else if (strcmp(name, "button") == 0 && scanstage_get_number(params, "pressed", 0))
		game->is_over = true;
}

static void read_caption(struct game *game)
{
	char line[256] = { 0 };
	game->is_over |= read(STDIN_FILENO, line, sizeof(line) - 1) <= 0;
	line[strcspn(line, "\n")] = '\0';
	const char *params = scanstage_format(game->client, "{caption: %s}", line);
	if (scanstage_send(game->client, "vars", params, NULL, NULL) != SCANSTAGE_OK)
		fprintf(stderr, "bounce: %s\n", scanstage_error(game->client));
}

static const char *describe_stage(struct scanstage *client)
{
	scanstage_format(client, "{path: 'bounce', type: 'stage', width: %d, height: %d,", WIDTH,
	                 HEIGHT);
	scanstage_format_more(client, "background: '#181030', owned: true, children: [");
	for (int i = 0; i < BALLS; i++)
		scanstage_format_more(client,
		                      "{name: 'ball%d', type: 'rect', width: %d, height: %d, "
		                      "color: '#ff%02x60'},",
		                      i, SIZE, SIZE, 10 * i);
	return scanstage_format_more(client,
	                             "{name: 'caption', type: 'text', text: '{caption}',"
	                             " x: %d, y: %d, anchor: [0.5, 0.5]}]}",
	                             WIDTH / 2, HEIGHT / 2);
}

static bool set_up(struct scanstage *client)
{
	return scanstage_connect(client) == SCANSTAGE_OK &&
	       scanstage_call(client, "vars", "{\"caption\": \"Type a line\"}", NULL) ==
	               SCANSTAGE_OK &&
	       scanstage_call(client, "add", describe_stage(client), NULL) == SCANSTAGE_OK &&
	       scanstage_call(client, "subscribe", "{\"events\": [\"frame\", \"button\"]}", NULL) ==
	               SCANSTAGE_OK &&
	       scanstage_call(client, "show", "{\"stage\": \"bounce\"}", NULL) == SCANSTAGE_OK;
}

int main(void)
{
	struct game game = { .client = scanstage_create(NULL) };
	scanstage_on_event(game.client, on_event, &game);
	bool is_well = set_up(game.client);
	while (is_well && !game.is_over) {
		struct pollfd ready[] = {
			{ .fd = scanstage_fd(game.client),
			  .events = scanstage_poll_events(game.client) },
			{ .fd = STDIN_FILENO, .events = POLLIN },
		};
		poll(ready, 2, -1);
		if (ready[1].revents)
			read_caption(&game);
		is_well = scanstage_dispatch(game.client) == SCANSTAGE_OK;
	}
	if (!is_well)
		fprintf(stderr, "bounce: %s\n", scanstage_error(game.client));
	scanstage_destroy(game.client);
	return !is_well;
}
