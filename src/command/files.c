#include "command/files.h"

#include <string.h>
#include <sys/stat.h>

#include "base/alloc.h"

struct request_file {
	struct list link;
	struct request_files *files;
	char *key, *path;
	enum asset_kind kind;
	struct timespec read_at; /* on the real-time clock, as files are stamped */
	uint64_t last_ask;
	struct asset_load *load;
	struct resource *content;
	char *failure;
};

void request_files_init(struct request_files *files, struct asset_loader *loader,
                        const char *folder, void (*ready)(struct request_files *files))
{
	*files = (struct request_files){ .loader = loader, .folder = folder, .ready = ready };
	list_init(&files->all);
}

void request_files_finish(struct request_files *files)
{
	list_for_each_safe(struct request_file, file, &files->all, link) {
		asset_load_cancel(file->load);
		resource_unref(file->content);
		free(file->failure);
		free(file->key);
		free(file->path);
		free(file);
	}
	table_finish(&files->by_key);
	array_for_each(resource, &files->kept)
		resource_unref(*resource);
	array_finish(&files->kept);
	file_access_unref(files->access);
	file_access_unref(files->lasting_access);
	request_files_init(files, files->loader, files->folder, files->ready);
}

void request_files_keep(struct request_files *files, struct resource *resource)
{
	*array_push(&files->kept) = resource_ref(resource);
}

struct file_access *request_files_access(struct request_files *files)
{
	if (!files->access)
		files->access = file_access_create(files->folder);
	return files->access;
}

struct file_access *request_files_lasting_access(struct request_files *files)
{
	if (!files->lasting_access)
		files->lasting_access = file_access_renew(request_files_access(files));
	return files->lasting_access;
}

void request_files_grant(struct request_files *files, const char *path, int descriptor)
{
	struct file_access *access = request_files_access(files);
	struct stat file;
	if (strcmp(path, "*") == 0 && fstat(descriptor, &file) == 0 && S_ISSOCK(file.st_mode))
		file_access_set_borrower(
			access, borrower_create(asset_loader_loop(files->loader), descriptor));
	else
		file_access_grant(access, path, descriptor);
}

static void file_loaded(void *data, struct resource *content, const struct error *error)
{
	struct request_file *file = data;
	file->load = NULL;
	file->content = content;
	if (!content)
		file->failure = xstrdup(error->message);
	/* A playlist may miss thousands of pictures, and a try for each is quadratic. */
	if (--file->files->loading == 0 || (!content && file->kind != ASSET_PRESENCE))
		file->files->ready(file->files);
	else if (file->files->progress)
		file->files->progress(file->files);
}

bool request_files_get(struct request_files *files, const struct asset_query *query,
                       struct resource **content, struct error *error)
{
	char *key = xasprintf("%d %d %d %d %s", query->kind, query->fit_width, query->fit_height,
	                      query->fit_covers, query->path);
	struct request_file *file = table_get(&files->by_key, key);
	if (file) {
		free(key);
	} else {
		file = xcalloc(1, sizeof(*file));
		file->files = files;
		file->key = key;
		file->kind = query->kind;
		file->path = xstrdup(query->path);
		clock_gettime(CLOCK_REALTIME, &file->read_at);
		file->load = asset_load_start(files->loader, query, request_files_access(files),
		                              file_loaded, file);
		files->loading++;
		list_append(&files->all, &file->link);
		table_put(&files->by_key, key, file);
	}
	file->last_ask = files->asks++;
	*content = file->content;
	return !file->failure || error_set(error, "%s", file->failure);
}

void request_files_visit(const struct request_files *files, uint64_t first_ask,
                         void (*visit)(void *data, const char *path, struct timespec read_at),
                         void *data)
{
	list_for_each(struct request_file, file, &files->all, link)
		if (file->last_ask >= first_ask)
			visit(data, file->path, file->read_at);
}
