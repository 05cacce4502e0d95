#include "client/handover.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/byte_escape.h"
#include "client/allowed_paths.h"

#define FILE_SERVER_NAME "*"
#define BINARY_WITHIN 4096

/* What a walk over a request's parameters has found. */
struct collection {
	/* To hand over, by absolute path: its descriptor if held, else whether it is a folder. */
	json_t *paths;
	json_t *seen; /* under each key: from a name as given to what it became */
	const json_t *held;
	json_t *roots; /* for a file server, or NULL if there can be none */
	bool needs_server;
};

static void add_folder_of(json_t *paths, const char *path)
{
	char *folder = xasprintf("%.*s", (int)MAX(strrchr(path, '/') - path, 1), path);
	json_object_set_new_nocheck(paths, folder, json_true());
	free(folder);
}

static char *absolute_path(const char *path, struct error *error)
{
	if (path[0] == '/')
		return xstrdup(path);
	char *folder = getcwd(NULL, 0);
	if (!folder) {
		error_format(error, "%s: cannot find the working folder: %s", path,
		             strerror(errno));
		return NULL;
	}
	while (strncmp(path, "./", 2) == 0)
		path += 1 + strspn(path + 1, "/");
	char *absolute = xasprintf("%s/%s", folder[1] ? folder : "", path);
	free(folder);
	return absolute;
}

/* Returns `string`. */
static json_t *set_path(json_t *string, const char *path)
{
	char *text = bytes_escape(path);
	json_string_set(string, text);
	free(text);
	return string;
}

/* Stage files, playlists and shaders are text. Every kind of video and sound has zeros early on. */
static bool is_binary(const char *path, const json_t *held)
{
	const char *cause;
	char head[BINARY_WITHIN];
	int descriptor = held ? (int)json_integer_value(held) : open_regular_file(path, &cause);
	ssize_t length = descriptor < 0 ? 0 : pread(descriptor, head, sizeof(head), 0);
	if (!held && descriptor >= 0)
		close(descriptor);
	return length > 0 && memchr(head, '\0', (size_t)length);
}

static bool collect_path(struct collection *collection, json_t *name, const char *given,
                         const struct file_key *key, struct error *error)
{
	json_t *descriptor = json_object_get(collection->held, given);
	struct stat status = { 0 };
	if (!descriptor && stat(given, &status) < 0 && given[0] != '/')
		return true;
	char *path = absolute_path(given, error);
	if (!path)
		return false;

	/* Merely opening a FIFO or a device has effects. The daemon refuses those. */
	bool is_regular = descriptor || S_ISREG(status.st_mode);
	bool names_others = key->names_others &&
	                    !(strcmp(key->name, "file") == 0 && is_binary(path, descriptor));
	set_path(name, path);
	if (is_regular) {
		json_object_set_nocheck(collection->paths, path,
		                        descriptor ? descriptor : json_false());
		if (names_others)
			add_folder_of(collection->paths, path);
	}
	bool may_be_folder = !is_regular && may_name_folder(key->name, given);
	if (may_be_folder && S_ISDIR(status.st_mode))
		json_object_set_new_nocheck(collection->paths, path, json_true());
	if (may_be_folder && collection->roots)
		allowed_paths_add_folder(collection->roots, path);
	if (collection->roots) {
		/* Outside a home, the daemon cannot tell a missing file from a forbidden one. */
		collection->needs_server |=
			names_others || !is_regular || (!descriptor && access(path, R_OK) < 0);
		allowed_paths_add(collection->roots, path);
	}
	if (collection->roots && descriptor)
		allowed_paths_add_named(collection->roots, path,
		                        (int)json_integer_value(descriptor));
	free(path);
	return true;
}

static bool collect_file(struct collection *collection, json_t *name, const struct file_key *key,
                         struct error *error)
{
	/* A thousand sprites may have one picture. */
	json_t *seen = json_object_get(collection->seen, key->name);
	const char *known = json_string_value(json_object_get(seen, json_string_value(name)));
	if (known)
		return json_string_set_nocheck(name, known) == 0;
	if (!seen)
		json_object_set_new(collection->seen, key->name, seen = json_object());
	json_object_set_nocheck(seen, json_string_value(name), name);

	char *given = bytes_unescape(json_string_value(name));
	bool done = collect_path(collection, name, given, key, error);
	free(given);
	return done;
}

/* A transition's mask is a file, and a group's is a node. */
static bool is_about_nodes(const json_t *owner)
{
	const char *type = json_string_value(json_object_get(owner, "type"));
	return (type && strcmp(type, "group") == 0) || json_object_get(owner, "path") ||
	       json_object_get(owner, "parent");
}

static const struct file_key *find_file_key(const json_t *owner, const char *name)
{
	if (strcmp(name, "mask") == 0 && is_about_nodes(owner))
		return NULL;
	return file_key_find(name);
}

/* Whether each member of its value is a file, whatever that is called. */
static bool holds_files(const struct file_key *key)
{
	return key && strcmp(key->name, "textures") == 0;
}

/* Variables may be called anything, "map" and "image" included. */
static bool is_vars(const char *method)
{
	return method && strcmp(method, "vars") == 0;
}

/* The built-in font, or a family that a folder here happens to be named after. */
static bool is_font_name(const struct file_key *key, const json_t *value)
{
	const char *name = json_string_value(value);
	struct stat status;
	return strcmp(key->name, "font") == 0 &&
	       (strcmp(name, "pixel") == 0 ||
	        (!strchr(name, '/') && stat(name, &status) == 0 && S_ISDIR(status.st_mode)));
}

static bool is_container(const json_t *value)
{
	return json_is_object(value) || json_is_array(value);
}

/* `key` is set if the value names a file, or is a list that may. */
static bool collect(struct collection *collection, json_t *value, const struct file_key *key,
                    struct error *error)
{
	if (key && json_is_string(value))
		return is_font_name(key, value) || collect_file(collection, value, key, error);
	if (!is_container(value) || is_vars(json_string_value(json_object_get(value, "method"))))
		return true;
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!collect(collection, json_array_get(value, i), key, error))
			return false;

	const char *name;
	json_t *member;
	json_object_foreach(value, name, member) {
		const struct file_key *own = holds_files(key) ? key : find_file_key(value, name);
		if (!is_vars(name) && !collect(collection, member, own, error))
			return false;
	}
	/* A playlist looks its pictures up again in each round, and a schedule at each switch. */
	collection->needs_server |=
		(json_object_get(value, "items") || json_object_get(value, "rules")) &&
		json_object_size(collection->paths);
	return true;
}

/* A slide's `text` stands in for a picture, and is often its file's name. */
static void mend_captions(json_t *slide)
{
	json_t *caption = json_object_get(slide, "text"), *items = json_object_get(slide, "items");
	if (json_is_string(caption)) {
		char *text = bytes_to_readable(json_string_value(caption));
		json_string_set(caption, text);
		free(text);
	}
	for (size_t i = 0; i < json_array_size(items); i++)
		mend_captions(json_array_get(items, i));
}

static bool takes_slides(const char *method)
{
	return method && (strcmp(method, "show") == 0 || strcmp(method, "push") == 0 ||
	                  strcmp(method, "playlist") == 0 || strcmp(method, "overlay") == 0);
}

/* Only a file's name may be any bytes. `name` is the key that `value` is under. */
static bool check_texts(const char *name, json_t *value, bool has_files, struct error *error)
{
	if (json_is_string(value))
		return !has_escaped_bytes(json_string_value(value)) ||
		       (has_files && find_file_key(NULL, name)) ||
		       error_set(error, "\"%s\" is not UTF-8 text", name);
	if (!is_container(value))
		return true;
	for (size_t i = 0; i < json_array_size(value); i++)
		if (!check_texts(name, json_array_get(value, i), has_files, error))
			return false;

	has_files &= !is_vars(json_string_value(json_object_get(value, "method")));
	json_t *member;
	json_object_foreach(value, name, member)
		if (!check_texts(name, member, has_files && !is_vars(name), error))
			return false;
	return true;
}

static size_t depth_of(const char *path)
{
	size_t depth = 0;
	for (; *path; path++)
		depth += *path == '/';
	return depth;
}

/* Replaces the deepest paths with their folders, so that no more is handed over than need be. */
static json_t *widen(json_t *paths)
{
	const char *path;
	json_t *is_folder;
	size_t deepest = 0;
	json_object_foreach(paths, path, is_folder) {
		size_t depth = depth_of(path);
		deepest = MAX(deepest, depth);
	}

	json_t *wider = json_object();
	json_object_foreach(paths, path, is_folder) {
		if (depth_of(path) == deepest)
			add_folder_of(wider, path);
		else
			json_object_set_nocheck(wider, path, is_folder);
	}
	json_decref(paths);
	return wider;
}

static int open_path(const char *path, const json_t *kind)
{
	if (json_is_integer(kind))
		return fcntl((int)json_integer_value(kind), F_DUPFD_CLOEXEC, 0);
	return open(path,
	            json_is_true(kind) ? O_PATH | O_DIRECTORY | O_CLOEXEC : REGULAR_FILE_FLAGS);
}

/* Takes the descriptor. Fails if that is -1. */
static bool attach(struct handover *handover, json_t *params, const char *path, int descriptor)
{
	if (descriptor < 0)
		return false;
	if (handover->count == 0)
		json_object_set_new(params, "files", json_array());
	json_array_append_new(json_object_get(params, "files"), set_path(json_string(""), path));
	handover->descriptors[handover->count++] = descriptor;
	return true;
}

static bool attach_all(struct handover *handover, json_t *params, struct collection *collection,
                       enum file_server_kind server, struct error *error)
{
	bool is_too_many = json_object_size(collection->paths) > WIRE_MAX_DESCRIPTORS;
	handover->has_server = collection->roots && (collection->needs_server || is_too_many);
	if (handover->has_server && !attach(handover, params, FILE_SERVER_NAME,
	                                    file_server_start(server, collection->roots, error)))
		return false;
	while (handover->count + json_object_size(collection->paths) > WIRE_MAX_DESCRIPTORS)
		collection->paths = widen(collection->paths);

	const char *path;
	json_t *kind;
	/* What we may not open is left out, since the daemon may have rights that we lack. */
	json_object_foreach(collection->paths, path, kind)
		if (!attach(handover, params, path, open_path(path, kind)) && errno != EACCES)
			return error_set(error, "%s: %s", path, strerror(errno));
	return true;
}

bool handover_init(struct handover *handover, const char *method, json_t *params,
                   const json_t *held, enum file_server_kind server, struct error *error)
{
	handover->count = 0;
	handover->has_server = false;
	if (json_object_get(params, "files"))
		return error_set(error, "files: this is filled in for you; leave it out");
	if (takes_slides(method))
		mend_captions(params);
	if (!check_texts(method, params, !is_vars(method), error))
		return false;

	struct collection collection = {
		.paths = json_object(),
		.seen = json_object(),
		.held = held,
		.roots = server == FILE_SERVER_NONE ? NULL : json_object(),
	};
	bool done = is_vars(method) || (collect(&collection, params, NULL, error) &&
	                                attach_all(handover, params, &collection, server, error));
	json_decref(collection.seen);
	json_decref(collection.paths);
	json_decref(collection.roots);
	return done;
}

void handover_finish(struct handover *handover)
{
	while (handover->count > 0)
		close(handover->descriptors[--handover->count]);
}

void handover_hold(json_t *held, const char *name)
{
	const char *cause;
	int descriptor = json_object_get(held, name) ? -1 : open_regular_file(name, &cause);
	if (descriptor >= 0)
		json_object_set_new_nocheck(held, name, json_integer(descriptor));
}

void handover_release(json_t *held)
{
	const char *name;
	json_t *descriptor;
	json_object_foreach(held, name, descriptor)
		close((int)json_integer_value(descriptor));
	json_decref(held);
}
