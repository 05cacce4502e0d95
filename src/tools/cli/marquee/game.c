#include "tools/cli/marquee/game.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/path.h"
#include "tools/cli/value.h"

#define MAX_PICTURES 32

/* A ROM's path, split at the folder that may be its system's. */
struct place {
	char *roms;
	const char *system; /* in `roms`, unless the front end's name for it is meant */
	const char *game;   /* the rest, with no extension */
};

static const char *home(void)
{
	const char *folder = getenv("HOME");
	return folder && *folder == '/' ? folder : "";
}

static mode_t type_of(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 ? status.st_mode & S_IFMT : 0;
}

/* At a game's start, front ends pass a path that is escaped for a shell. */
static char *find_rom(const char *given)
{
	char *folder = *given == '/' ? NULL : getcwd(NULL, 0);
	char *path = xasprintf("%s/%s", folder ? folder : "", given);
	if (!type_of(path)) {
		char *out = path;
		for (const char *in = path; *in; in++)
			*out++ = *in == '\\' && in[1] ? *++in : *in;
		*out = '\0';
	}
	char *clean = path_clean(path);
	free(path);
	free(folder);
	return clean;
}

static char *without_extension(const char *rom)
{
	char *stem = xstrdup(rom), *dot = strrchr(stem, '.');
	if (dot && dot > strrchr(stem, '/') + 1 && type_of(rom) != S_IFDIR)
		*dot = '\0';
	return stem;
}

static struct place place_at(const char *stem, const char *slash)
{
	char *roms = xasprintf("%.*s", (int)(slash - stem), stem), *last = strrchr(roms, '/');
	return (struct place){ roms, last ? last + 1 : roms, slash + 1 };
}

static struct place likeliest_place(const char *stem, const char *system)
{
	const char *roms = strstr(stem, "/roms/");
	const char *slash = roms ? strchr(roms + strlen("/roms/"), '/') : NULL;
	struct place place = place_at(stem, slash ? slash : strrchr(stem, '/'));
	if (!slash && *system)
		place.system = system;
	return place;
}

/* Takes `path`. */
static void add_file(struct game *game, char *path)
{
	if (type_of(path) == S_IFREG && json_array_size(game->pictures) < MAX_PICTURES)
		json_array_append_new(game->pictures, value_from_bytes(path));
	free(path);
}

/* Takes `stem`. */
static void add_pictures(struct game *game, char *stem)
{
	static const char *const extensions[] = {
		/* A still of the same name is then the fallback for a video. */
		"mp4",  "mkv",  "webm", "mov",  "avi",  "MP4", "MKV",  "WEBM", "MOV",
		"AVI",  "png",  "jpg",  "jpeg", "gif",  "PNG", "JPG",  "JPEG", "GIF",
		"apng", "webp", "heic", "heif", "avif", "bmp", "svg",  "svgz", "APNG",
		"WEBP", "HEIC", "HEIF", "AVIF", "BMP",  "SVG", "SVGZ",
	};
	for (size_t i = 0; i < LENGTH(extensions); i++)
		add_file(game, xasprintf("%s.%s", stem, extensions[i]));
	free(stem);
}

static bool read_lists(struct game *game, const char *rom, struct place place)
{
	char *lists[] = {
		xasprintf("%s/gamelist.xml", place.roms),
		xasprintf("%s/.emulationstation/gamelists/%s/gamelist.xml", home(), place.system),
		xasprintf("%s/ES-DE/gamelists/%s/gamelist.xml", home(), place.system),
		xasprintf("/etc/emulationstation/gamelists/%s/gamelist.xml", place.system),
	};
	struct gamelist_query query = { rom, place.roms, home() };
	bool is_found = false;
	for (size_t i = 0; i < LENGTH(lists); i++) {
		is_found = is_found || gamelist_find_in_file(&game->entry, &query, lists[i]);
		free(lists[i]);
	}
	return is_found;
}

/* Any folder above the ROM may be its system's, and the system may be named otherwise. */
static void read_entry(struct game *game, const char *rom, const char *system)
{
	bool is_found = false;
	for (const char *slash = rom; !is_found && (slash = strchr(slash + 1, '/'));) {
		struct place place = place_at(rom, slash);
		is_found = read_lists(game, rom, place);
		free(place.roms);
	}
	struct place place = likeliest_place(rom, "");
	if (!is_found && strcmp(place.system, system) != 0) {
		place.system = system;
		read_lists(game, rom, place);
	}
	free(place.roms);
}

static void add_es_de_pictures(struct game *game, const char *stem)
{
	for (const char *slash = stem; (slash = strchr(slash + 1, '/'));) {
		struct place place = place_at(stem, slash);
		add_pictures(game, xasprintf("%s/ES-DE/downloaded_media/%s/marquees/%s", home(),
		                             place.system, place.game));
		free(place.roms);
	}
}

static void find_game(struct game *game, const char *rom, const char *system, const char *own)
{
	char *stem = without_extension(rom);
	const char *base = strrchr(stem, '/') + 1;
	struct place place = likeliest_place(stem, system);
	game->system = xstrdup(place.system);
	read_entry(game, rom, system);
	if (!game->entry.name)
		game->entry.name = xstrdup(base);

	add_pictures(game, xasprintf("%s/%s/%s", own, place.system, place.game));
	if (game->entry.marquee)
		add_file(game, xstrdup(game->entry.marquee));
	add_pictures(game, xasprintf("%s/media/marquees/%s", place.roms, place.game));
	add_pictures(game, xasprintf("%s/.emulationstation/downloaded_media/%s/marquees/%s", home(),
	                             place.system, place.game));
	add_pictures(game, xasprintf("%s/images/%s-marquee", place.roms, base));
	add_es_de_pictures(game, stem);
	add_pictures(game, xasprintf("%s/%s", own, place.system));
	free(place.roms);
	free(stem);
}

void game_init(struct game *game, const char *rom, const char *system)
{
	*game = (struct game){ .pictures = json_array() };
	const char *folder = getenv("MARQUEE_DIR");
	char *own = folder && *folder ? xstrdup(folder) : xasprintf("%s/marquees", home());
	char *path = *rom ? find_rom(rom) : NULL;
	if (path && *path)
		find_game(game, path, system, own);
	if (*system && !(game->system && strcmp(game->system, system) == 0))
		add_pictures(game, xasprintf("%s/%s", own, system));
	if (!game->system)
		game->system = xstrdup(system);
	free(path);
	free(own);
}

void game_finish(struct game *game)
{
	free(game->system);
	gamelist_entry_finish(&game->entry);
	json_decref(game->pictures);
}
