/* A file that decodes is then put to use by a daemon, with the requests in scripts/. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/alloc.h"
#include "client/allowed_paths.h"
#include "daemon/settings_file.h"
#include "fuzz.h"
#include "media/helper/container.h"
#include "text/installed.h"
#include "tools/cli/marquee/gamelist.h"

#define DESCRIPTORS_CHECKED 24

void fail_requirement(const char *condition, const char *file, int line)
{
	fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
	abort();
}

static bool serve_script(const char *name)
{
	char *path = xasprintf("%s/scripts/%s.jsonl", FUZZ_FOLDER, name), script[4096];
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = read(descriptor, script, sizeof(script));
	REQUIRE(size > 0 && (size_t)size < sizeof(script));
	close(descriptor);
	free(path);
	return daemon_serve(script, (size_t)size, false);
}

/* A client reads every document too, for the files that it names. */
static void set_document(const uint8_t *bytes, size_t size)
{
	json_t *paths = json_object();
	allowed_paths_add_named(paths, "/folder/input", files_set_input(bytes, size));
	json_decref(paths);
}

static bool fuzz_requests(const uint8_t *bytes, size_t size)
{
	files_set_input(bytes, size);
	return daemon_serve(bytes, size, true);
}

static bool fuzz_stage(const uint8_t *bytes, size_t size)
{
	set_document(bytes, size);
	bool is_playlist = memmem(bytes, size, "\"items\"", strlen("\"items\""));
	return files_input_decodes(&document_decoder, ASSET_DOCUMENT) &&
	       serve_script(is_playlist ? "playlist" : "stage");
}

static bool fuzz_atlas(const uint8_t *bytes, size_t size)
{
	set_document(bytes, size);
	return files_input_decodes(&sheet_decoder, ASSET_SHEET) && serve_script("atlas");
}

static bool fuzz_preset(const uint8_t *bytes, size_t size)
{
	set_document(bytes, size);
	return files_input_decodes(&text_decoder, ASSET_SHADER) && serve_script("preset");
}

static bool fuzz_map(const uint8_t *bytes, size_t size)
{
	set_document(bytes, size);
	if (files_input_decodes(&map_decoder, ASSET_MAP))
		return serve_script("map");
	if (files_input_decodes(&tileset_decoder, ASSET_TILESET))
		return serve_script("tileset");
	return files_input_decodes(&template_decoder, ASSET_TEMPLATE) && serve_script("template");
}

static bool fuzz_font(const uint8_t *bytes, size_t size)
{
	set_document(bytes, size);
	return files_input_decodes(&font_decoder, ASSET_FONT) && serve_script("font");
}

static bool fuzz_model(const uint8_t *bytes, size_t size)
{
	set_document(bytes, size);
	if (memmem(bytes, size, "newmtl", strlen("newmtl")))
		return serve_script("materials");
	return files_input_decodes(&model_decoder, ASSET_MODEL) && serve_script("model");
}

/* The input is a folder's names, each with a zero after it. */
static bool fuzz_folder(const uint8_t *bytes, size_t size)
{
	files_set_input(bytes, size);
	return files_input_decodes(&listing_decoder, ASSET_LISTING) && serve_script("folder");
}

/* The daemon and the helper each judge whether a file is whole. */
static bool fuzz_arrival(const uint8_t *bytes, size_t size)
{
	int file = files_set_input(bytes, size);
	REQUIRE(files_input_decodes(&arrival_decoder, ASSET_ARRIVAL));
	return declared_size(file) <= size;
}

/* A picture can serve as a palette too. */
static bool fuzz_picture(const uint8_t *bytes, size_t size)
{
	files_set_input(bytes, size);
	bool is_palette =
		files_input_decodes(&palette_decoder, ASSET_PALETTE) && serve_script("palette");
	return files_input_decodes(&image_decoder, ASSET_IMAGE) ? serve_script("picture")
	                                                        : is_palette;
}

static bool fuzz_settings(const uint8_t *bytes, size_t size)
{
	struct settings settings;
	settings_init(&settings);
	settings_read_text(&settings, "/folder/input", (const char *)bytes, size);
	REQUIRE(settings.output_count >= 1 && settings.output_count <= MAX_OUTPUTS);
	REQUIRE(settings.fonts.fallback_count <= MAX_FONTS);
	for (size_t i = 0; i < settings.output_count; i++) {
		const struct named_output *output = &settings.outputs[i];
		REQUIRE(strlen(output->name) > 0 && strlen(output->screen.output.name) > 0);
		REQUIRE(output->screen.output.width >= 0 && output->screen.output.height >= 0);
		REQUIRE(isfinite(output->screen.output.refresh) &&
		        output->screen.output.refresh >= 0);
		REQUIRE(isfinite(output->screen.aspect) && output->screen.aspect >= 0);
	}
	bool is_sound = !settings_log_faults(&settings);
	settings_finish(&settings);
	return is_sound;
}

static bool fuzz_gamelist(const uint8_t *bytes, size_t size)
{
	static const struct gamelist_query query = { "/roms/a.zip", "/roms", "/home" };
	char *text = xcalloc(size + 1, 1);
	if (size)
		memcpy(text, bytes, size);
	struct gamelist_entry entry;
	bool is_found = gamelist_find(&entry, &query, text, size);
	REQUIRE(!entry.year || strlen(entry.year) == 4);
	REQUIRE(!entry.marquee || !entry.marquee[0] || entry.marquee[0] == '/');
	gamelist_entry_finish(&entry);
	free(text);
	return is_found;
}

static bool fuzz_state(const uint8_t *bytes, size_t size)
{
	files_set_input(bytes, size);
	fuzzed_state = json_loadb((const char *)bytes, size, 0, NULL);
	bool is_restored = fuzzed_state && serve_script("state");
	json_decref(fuzzed_state);
	fuzzed_state = NULL;
	return is_restored;
}

const struct target targets[] = {
	{ "requests", fuzz_requests }, { "stage", fuzz_stage },       { "atlas", fuzz_atlas },
	{ "preset", fuzz_preset },     { "map", fuzz_map },           { "font", fuzz_font },
	{ "model", fuzz_model },       { "picture", fuzz_picture },   { "settings", fuzz_settings },
	{ "text", fuzz_text },         { "gamelist", fuzz_gamelist }, { "media", fuzz_media },
	{ "decoded", fuzz_decoded },   { "state", fuzz_state },       { "folder", fuzz_folder },
	{ "arrival", fuzz_arrival },   { "lease", fuzz_lease },       { 0 },
};

static int count_free_descriptors(void)
{
	struct pollfd all[DESCRIPTORS_CHECKED];
	for (int i = 0; i < DESCRIPTORS_CHECKED; i++)
		all[i] = (struct pollfd){ .fd = i };
	int count = 0;
	REQUIRE(poll(all, LENGTH(all), 0) >= 0 || errno == EINTR);
	for (int i = 0; i < DESCRIPTORS_CHECKED; i++)
		count += all[i].revents == POLLNVAL;
	return count;
}

void targets_init(void)
{
	static const struct font_names built_in = { PIXEL_FONT_NAME, { PIXEL_FONT_NAME }, 1 };
	installed_fonts_disable();
	default_fonts_init(&built_in);
	files_init();
}

bool target_run(const struct target *target, const uint8_t *bytes, size_t size)
{
	int free_before = count_free_descriptors();
	bool taken = target->run(bytes, size);
	REQUIRE(count_free_descriptors() == free_before);
	return taken;
}
