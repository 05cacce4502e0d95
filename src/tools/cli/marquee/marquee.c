#include "tools/cli/marquee/marquee.h"

#include <err.h>
#include <getopt.h>

#include "base/alloc.h"
#include "base/byte_escape.h"
#include "client/client.h"
#include "tools/cli/background.h"
#include "tools/cli/marquee/game.h"
#include "tools/cli/value.h"
#include "tools/connection.h"
#include "tools/option_table.h"

/* Too short to notice, and longer than a step of fast scrolling, which so costs no search. */
#define SETTLE_MS 50

/* The texts are empty unless given. */
struct request {
	const char *rom, *system, *name, *year, *art, *output;
	bool is_start, is_end;
};

void marquee_print_help(void)
{
	fputs("Usage: scanstage marquee [OPTION...] [--] [ROM]\n"
	      "Show a game's marquee, or else its system's, or else its name, and set the\n"
	      "variables game, system, year and playing. It returns at once, as with --no-wait.\n"
	      "\n"
	      "  --system NAME   By default the ROM's folder. With no ROM, show the system\n"
	      "  --name TEXT     By default from gamelist.xml, or else the ROM's\n"
	      "  --year YEAR     By default from gamelist.xml\n"
	      "  --art FILE      A picture or a video to try before all others\n"
	      "  --start         The game is starting, so set playing to 1\n"
	      "  --end           The game has ended, so only empty playing\n"
	      "  --output NAME   The marquee's output; by default the main one\n"
	      "  --socket PATH   The daemon's socket\n"
	      "\n"
	      "Your own pictures are SYSTEM/GAME.png and SYSTEM.png in $MARQUEE_DIR, or else in\n"
	      "~/marquees, and may be videos such as GAME.mp4. Scraped ones are found through\n"
	      "gamelist.xml and in the usual folders.\n",
	      stdout);
}

static json_t *readable(const char *given, const char *found)
{
	char *escaped = bytes_escape(*given || !found ? given : found);
	char *text = bytes_to_readable(escaped);
	json_t *value = json_string(text);
	free(text);
	free(escaped);
	return value;
}

/* It does not wait for the picture, so that the next can cancel a slow one. */
static void show(struct connection *connection, const struct request *request)
{
	struct game game;
	game_init(&game, request->rom, request->system);
	json_t *name = readable(request->name, game.entry.name);
	json_t *system = readable("", game.system);
	json_t *params = json_pack("{sO}", "text", json_string_length(name) ? name : system);
	if (*request->art)
		json_array_insert_new(game.pictures, 0, value_from_bytes(request->art));
	if (json_array_size(game.pictures))
		json_object_set(params, "image", game.pictures);
	if (*request->output)
		json_object_set_new(params, "output", value_from_bytes(request->output));

	connection_call(connection, "vars",
	                json_pack("{so so so ss}", "game", name, "system", system, "year",
	                          readable(request->year, game.entry.year), "playing",
	                          request->is_start ? "1" : ""),
	                NO_DEADLINE);
	connection_check(connection, client_notify(connection->client, "show", params));
	json_decref(params);
	game_finish(&game);
}

static enum exit_status send_in_background(const struct request *request, const char *socket_path)
{
	struct connection connection;
	connection_init(&connection, socket_path);
	client_serve_files_from_process(connection.client);
	char *output = xasprintf("output=%s", *request->output ? request->output : "main");
	char *words[] = { request->is_end ? "vars" : "show", output, NULL };
	bool is_connected =
		background_connect(connection.client, words, SETTLE_MS, &connection.error);
	if (!is_connected)
		warnx("%s", connection.error.message);
	else if (request->is_end)
		connection_call(&connection, "vars", json_pack("{ss}", "playing", ""), NO_DEADLINE);
	else
		show(&connection, request);
	free(output);
	connection_finish(&connection);
	return is_connected ? EXIT_DONE : EXIT_REFUSED;
}

enum exit_status marquee_command(int argc, char **argv, const char *socket_path)
{
	struct request request = { "", "", "", "", "", "", false, false };
	bool wants_help = false;
	const struct option_row rows[] = {
		{ "art", .text = &request.art },
		{ "end", .flag = &request.is_end },
		{ "help", 'h', .flag = &wants_help },
		{ "name", .text = &request.name },
		{ "output", .text = &request.output, .is_utf8 = true },
		{ "socket", .text = &socket_path },
		{ "start", .flag = &request.is_start },
		{ "system", .text = &request.system },
		{ "year", .text = &request.year },
		{ 0 },
	};
	option_table_read(rows, argc, argv, "h", "see `scanstage marquee --help`");
	if (wants_help) {
		marquee_print_help();
		return EXIT_DONE;
	}
	if (optind < argc)
		request.rom = argv[optind++];
	if (optind < argc ||
	    !(*request.rom || *request.system || *request.name || *request.art || request.is_end)) {
		warnx("marquee needs one ROM, or --system; see `scanstage marquee --help`");
		return EXIT_USAGE;
	}
	return send_in_background(&request, socket_path);
}
