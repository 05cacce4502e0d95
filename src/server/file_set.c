#include "server/file_set.h"

#include <string.h>

#include "asset/formats/document.h"
#include "asset/formats/text.h"
#include "asset/workers.h"
#include "base/alloc.h"

#define LONG_DOCUMENT (64 << 10)

struct file_entry {
	struct list link;
	struct file_set *files;
	char *key, *path;
	enum asset_kind kind;
	struct file_stamp read_as;
	uint64_t last_ask;
	struct asset_load *load;
	struct resource *content;
	char *failure;
};

void file_set_init(struct file_set *files, struct asset_loader *loader, const char *folder,
                   void (*loaded)(struct file_set *files, bool is_decisive))
{
	*files = (struct file_set){ .loader = loader, .folder = folder, .loaded = loaded };
	list_init(&files->all);
}

struct disposal {
	struct task task;
	struct resource *content;
};

static void dispose(struct task *task)
{
	struct disposal *disposal = CONTAINER_OF(task, struct disposal, task);
	resource_unref(disposal->content);
	disposal->content = NULL;
}

static void end_disposal(struct task *task)
{
	dispose(task);
	free(CONTAINER_OF(task, struct disposal, task));
}

/* A long document takes several frames to free, so a worker does that. */
static void release_content(const struct file_entry *file)
{
	if (file->kind != ASSET_DOCUMENT || !file->content || file->content->references > 1 ||
	    document_from_resource(file->content)->length < LONG_DOCUMENT) {
		resource_unref(file->content);
		return;
	}
	struct disposal *disposal = xcalloc(1, sizeof(*disposal));
	*disposal = (struct disposal){ { .run = dispose, .finish = end_disposal }, file->content };
	workers_submit(asset_loader_workers(file->files->loader), &disposal->task);
}

void file_set_clear(struct file_set *files)
{
	list_for_each_safe(struct file_entry, file, &files->all, link) {
		asset_load_cancel(file->load);
		release_content(file);
		free(file->failure);
		free(file->key);
		free(file->path);
		free(file);
	}
	table_finish(&files->by_key);
	array_for_each(resource, &files->kept)
		resource_unref(*resource);
	array_finish(&files->kept);
	*files = (struct file_set){ files->loader, files->folder, files->access,
		                    files->lasting_access, .loaded = files->loaded };
	list_init(&files->all);
}

void file_set_reset(struct file_set *files, struct file_access *access)
{
	file_set_clear(files);
	file_access_unref(files->access);
	file_access_unref(files->lasting_access);
	files->access = access;
	files->lasting_access = NULL;
	files->folder = access ? file_access_folder(access) : NULL;
}

void file_set_keep(struct file_set *files, struct resource *resource)
{
	*array_push(&files->kept) = resource_ref(resource);
}

struct file_access *file_set_access(struct file_set *files)
{
	if (!files->access)
		files->access = file_access_create(files->folder);
	return files->access;
}

/* That examines the rights too. */
static const char *look_up_folder(struct file_set *files, const char *folder)
{
	struct resource *name;
	file_set_get(files, &(struct asset_query){ .kind = ASSET_FOLDER, .path = folder }, &name,
	             &(struct error){ 0 });
	return name ? text_from_resource(name) : NULL;
}

struct file_access *file_set_lasting_access(struct file_set *files)
{
	struct file_access *access = file_set_access(files);
	if (!files->lasting_access &&
	    (file_access_is_examined(access) || look_up_folder(files, "/")))
		files->lasting_access = file_access_renew(access, files->folder);
	return files->lasting_access;
}

char *file_set_settle(struct file_set *files, const char *folder)
{
	if (file_access_settles_at_once(file_set_access(files), folder))
		return file_access_settle(files->access, folder);
	const char *name = look_up_folder(files, folder);
	return name ? xstrdup(name) : NULL;
}

static void file_loaded(void *data, struct resource *content, const struct error *error)
{
	struct file_entry *file = data;
	file->read_as = asset_load_stamp(file->load);
	file->load = NULL;
	file->content = content;
	if (!content)
		file->failure = xstrdup(error->message);
	/* A playlist may miss thousands of pictures, and a try for each is quadratic. */
	bool is_last = --file->files->loading == 0;
	file->files->loaded(file->files, is_last || (!content && file->kind != ASSET_PRESENCE));
}

bool file_set_get(struct file_set *files, const struct asset_query *query,
                  struct resource **content, struct error *error)
{
	char *key = xasprintf("%d %d %d %d %a %jx %s", query->kind, query->fit_width,
	                      query->fit_height, query->fit_covers, query->photo_scale,
	                      (uintmax_t)query->neighbours_hash, query->path);
	struct file_entry *file = table_get(&files->by_key, key);
	if (file) {
		free(key);
	} else {
		file = xcalloc(1, sizeof(*file));
		file->files = files;
		file->key = key;
		file->kind = query->kind;
		file->path = xstrdup(query->path);
		file->load = asset_load_start(files->loader, query, file_set_access(files),
		                              file_loaded, file);
		files->loading++;
		list_append(&files->all, &file->link);
		table_put(&files->by_key, key, file);
	}
	file->last_ask = files->asks++;
	files->failures += file->failure != NULL;
	*content = file->content;
	return !file->failure || error_set(error, "%s", file->failure);
}

static bool is_file(const struct file_entry *file)
{
	return file->kind != ASSET_FOLDER && file->kind != ASSET_FAMILY;
}

json_t *file_set_paths(const struct file_set *files, uint64_t first_ask)
{
	json_t *paths = json_object();
	list_for_each(struct file_entry, file, &files->all, link)
		if (file->last_ask >= first_ask && is_file(file))
			json_object_set_new_nocheck(paths, file->path, json_true());
	return paths;
}

void file_set_watch(const struct file_set *files, uint64_t first_ask, struct file_watch *watch)
{
	list_for_each(struct file_entry, file, &files->all, link)
		if (file->last_ask >= first_ask && is_file(file))
			file_watch_add(watch, file->path, file->load ? NULL : &file->read_as);
	file_watch_commit(watch);
}
