/*
 * A load takes two tasks. The first finds out which file its path leads to. If that file is neither
 * cached nor being decoded, the second decodes it for every load that turns out to want it. Each
 * opens the file anew, so a long queue holds no descriptors. All else runs on the main thread.
 *
 * A file that the first cannot open is fetched from the client, and the load starts again with it.
 */
#include "asset/loader.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "asset/access/notifier.h"
#include "asset/decoder.h"
#include "asset/formats/editor_file.h"
#include "asset/workers.h"
#include "base/alloc.h"
#include "base/cache.h"

#define CACHE_BUDGET ((size_t)96 << 20)
#define SLOW_FILE_SIZE (2 << 20)

static const struct asset_decoder *const decoders[] = {
	[ASSET_IMAGE] = &image_decoder,     [ASSET_DOCUMENT] = &document_decoder,
	[ASSET_FONT] = &font_decoder,       [ASSET_TEXT] = &text_decoder,
	[ASSET_PALETTE] = &palette_decoder, [ASSET_MAP] = &map_decoder,
	[ASSET_TILESET] = &tileset_decoder, [ASSET_TEMPLATE] = &template_decoder,
	[ASSET_SHEET] = &sheet_decoder,     [ASSET_PRESENCE] = &presence_decoder,
	[ASSET_FOLDER] = &folder_decoder,   [ASSET_VIDEO] = &video_decoder,
	[ASSET_SOUND] = &sound_decoder,     [ASSET_SLIDE] = &slide_decoder,
	[ASSET_FAMILY] = &family_decoder,   [ASSET_LISTING] = &listing_decoder,
	[ASSET_ARRIVAL] = &arrival_decoder, [ASSET_MODEL] = &model_decoder,
	[ASSET_RAW] = &raw_decoder,         [ASSET_SHADER] = &text_decoder,
};

struct asset_loader {
	struct workers *workers;
	struct notifier *notifier;
	struct cache cache;
	struct cache in_use; /* with no budget, for what keeps its file open */
	sd_event_source *trimmer;
	struct table decodes; /* in flight, by identity */
};

/* A file's contents and what was asked of them, spelt out as a key. */
struct identity {
	char key[180];
	struct file_stamp stamp;
};

/* What both tasks have. From submission to finish, the worker owns `error`. */
struct job {
	struct task task;
	struct asset_loader *loader;
	struct asset_query query;
	struct file_access *access;
	struct identity identity;
	struct error error;
};

struct asset_load {
	struct job job;
	bool found, slow, is_fetched;
	struct resource *looked_up;
	struct file_fetch fetch;
	struct decode *decode; /* the one it waits for, if any */
	struct list link;      /* in decode.loads */
	asset_done_func *done;
	void *data;
};

struct decode {
	struct job job;
	struct list loads;
	bool ended;
	struct resource *content;
	bool file_unchanged;
};

static void job_init(struct job *job, struct asset_loader *loader, const struct asset_query *query,
                     struct file_access *access)
{
	job->loader = loader;
	job->query = *query;
	job->query.path = xstrdup(query->path);
	resource_ref(query->neighbours);
	job->access = file_access_ref(access);
}

static void job_finish(struct job *job)
{
	free((char *)job->query.path);
	resource_unref(job->query.neighbours);
	file_access_unref(job->access);
}

static bool identify(struct asset_input *input, struct identity *identity)
{
	struct stat file;
	if (fstat(input->descriptor, &file) < 0)
		return false;
	input->size = file.st_size;
	identity->stamp = file_stamp_of(&file);
	const struct asset_query *query = input->query;
	snprintf(identity->key, sizeof(identity->key),
	         "%jx %jx %jx %jx.%lx %jx.%lx %x %x %x %x %g %x %jx", (uintmax_t)file.st_dev,
	         (uintmax_t)file.st_ino, (uintmax_t)file.st_size, (uintmax_t)file.st_mtim.tv_sec,
	         (unsigned long)file.st_mtim.tv_nsec, (uintmax_t)file.st_ctim.tv_sec,
	         (unsigned long)file.st_ctim.tv_nsec, query->kind, query->fit_width,
	         query->fit_height, query->fit_covers, query->photo_scale, query->is_data,
	         (uintmax_t)query->neighbours_hash);
	return true;
}

static bool open_input(struct job *job, struct asset_input *input, struct identity *identity)
{
	bool is_folder = job->query.kind == ASSET_LISTING;
	*input = (struct asset_input){
		.loader = job->loader,
		.query = &job->query,
		.descriptor = (is_folder ? file_access_open_folder : file_access_open)(
			job->access, job->query.path, &job->error),
		.cancelled = &job->task.cancelled,
		.claim = &job->task.claim,
	};
	if (input->descriptor < 0)
		return false;
	if (identify(input, identity))
		return true;
	error_format(&job->error, "%s: %s", job->query.path, strerror(errno));
	close(input->descriptor);
	return false;
}

static void load_destroy(struct asset_load *load)
{
	resource_unref(load->looked_up);
	file_access_unref(load->fetch.access);
	job_finish(&load->job);
	free(load);
}

static void end_load(struct asset_load *load, struct resource *content, const struct error *error)
{
	load->done(load->data, resource_ref(content), content ? NULL : error);
	load_destroy(load);
}

static void run_decode(struct task *task)
{
	struct decode *decode = CONTAINER_OF(task, struct decode, job.task);
	struct job *job = &decode->job;
	struct asset_input input;
	struct identity identity;
	if (!open_input(job, &input, &identity))
		return;

	int line = 0;
	input.error_line = &line;
	decode->content = decoders[job->query.kind]->decode(&input, &job->error);
	if (!decode->content)
		check_not_editor_file(input.descriptor, &job->error); /* for a better message */
	if (line)
		error_add_context(&job->error, "%s:%d", job->query.path, line);
	else if (!decode->content)
		error_add_context(&job->error, "%s", job->query.path);
	decode->file_unchanged =
		identify(&input, &identity) && strcmp(identity.key, job->identity.key) == 0;
	close(input.descriptor);
}

/* An error, or a file that changed meanwhile, says nothing of other paths: those start again. */
static void serve_loads(struct decode *decode, bool shareable)
{
	const struct job *job = &decode->job;
	while (!list_is_empty(&decode->loads)) {
		struct asset_load *load = CONTAINER_OF(decode->loads.next, struct asset_load, link);
		list_remove(&load->link);
		assert(decode->loads.next != &load->link); /* for the static analyser */
		load->decode = NULL;
		if (shareable || (load->job.access == job->access &&
		                  strcmp(load->job.query.path, job->query.path) == 0))
			end_load(load, decode->content, &job->error);
		else
			workers_submit(job->loader->workers, &load->job.task);
	}
}

/* Any event may release what is in use, so while that is over the budget, look after each. */
static void trim_cache(struct asset_loader *loader)
{
	cache_trim(&loader->cache);
	cache_trim(&loader->in_use);
	bool over = loader->cache.bytes > loader->cache.budget || loader->in_use.bytes > 0;
	sd_event_source_set_enabled(loader->trimmer, over ? SD_EVENT_ON : SD_EVENT_OFF);
}

static int handle_post(sd_event_source *source, void *data)
{
	trim_cache(data);
	return 0;
}

static void drop_if_over_budget(struct decode *decode)
{
	struct job *job = &decode->job;
	if (!decode->content || memory_allows(MEMORY_KEPT, MEMORY_UNKNOWN, &job->error))
		return;
	error_add_context(&job->error, "%s", job->query.path);
	resource_unref(decode->content);
	decode->content = NULL;
}

static void remember(const struct decode *decode)
{
	const struct asset_decoder *decoder = decoders[decode->job.query.kind];
	struct asset_loader *loader = decode->job.loader;
	bool holds_file = decoder->holds_file && decoder->holds_file(decode->content);
	if (!decoder->never_cached)
		cache_add(holds_file ? &loader->in_use : &loader->cache, decode->job.identity.key,
		          decode->content);
}

static void finish_decode(struct task *task)
{
	struct decode *decode = CONTAINER_OF(task, struct decode, job.task);
	struct asset_loader *loader = decode->job.loader;
	if (!task->cancelled) {
		decode->ended = true;
		table_remove(&loader->decodes, decode->job.identity.key);
		drop_if_over_budget(decode);
		bool shareable = decode->content && decode->file_unchanged;
		if (shareable)
			remember(decode);
		serve_loads(decode, shareable);
		trim_cache(loader);
	}
	resource_unref(decode->content);
	job_finish(&decode->job);
	free(decode);
}

static struct decode *start_decode(const struct asset_load *load)
{
	struct asset_loader *loader = load->job.loader;
	struct decode *decode = xcalloc(1, sizeof(*decode));
	struct job *job = &decode->job;
	job_init(job, loader, &load->job.query, load->job.access);
	job->identity = load->job.identity;
	job->task.run = run_decode;
	job->task.finish = finish_decode;
	job->task.slow = load->slow;
	job->task.owner = load->job.task.owner;
	list_init(&decode->loads);
	table_put(&loader->decodes, job->identity.key, decode);
	workers_submit(loader->workers, &job->task);
	return decode;
}

static void run_search(struct task *task)
{
	struct asset_load *load = CONTAINER_OF(task, struct asset_load, job.task);
	const struct asset_decoder *decoder = decoders[load->job.query.kind];
	if (decoder->look_up) {
		load->looked_up = decoder->look_up(load->job.access, load->job.query.path);
		return;
	}
	struct asset_input input;
	load->found = open_input(&load->job, &input, &load->job.identity);
	if (!load->found)
		return;
	if (decoder->simplify) {
		decoder->simplify(&input, &load->job.query);
		identify(&input, &load->job.identity);
		decoder = decoders[load->job.query.kind];
	}
	load->slow = input.size > SLOW_FILE_SIZE || (decoder->is_slow && decoder->is_slow(&input));
	close(input.descriptor);
}

static void finish_fetch(struct file_fetch *fetch, struct file_access *granted, const char *cause)
{
	struct asset_load *load = CONTAINER_OF(fetch, struct asset_load, fetch);
	struct job *job = &load->job;
	if (!granted) {
		if (cause)
			error_format(&job->error, "%s: %s", job->query.path, cause);
		end_load(load, NULL, &job->error);
		return;
	}
	file_access_unref(job->access);
	job->access = granted;
	load->is_fetched = true;
	workers_submit(job->loader->workers, &job->task);
}

static void finish_search(struct task *task)
{
	struct asset_load *load = CONTAINER_OF(task, struct asset_load, job.task);
	if (task->cancelled) {
		load_destroy(load);
		return;
	}

	if (load->looked_up || (!load->found && load->is_fetched && !load->fetch.may_retry)) {
		end_load(load, load->looked_up, &load->job.error);
		return;
	}
	if (!load->found) {
		file_fetch_start(&load->fetch);
		return;
	}

	struct asset_loader *loader = load->job.loader;
	const char *key = load->job.identity.key;
	struct resource *cached = cache_get(&loader->cache, key);
	if (!cached)
		cached = cache_get(&loader->in_use, key);
	if (cached) {
		end_load(load, cached, &load->job.error);
		return;
	}
	load->decode = table_get(&loader->decodes, key);
	if (!load->decode)
		load->decode = start_decode(load);
	list_append(&load->decode->loads, &load->link);
}

struct asset_load *asset_load_start(struct asset_loader *loader, const struct asset_query *query,
                                    struct file_access *access, asset_done_func *done, void *data)
{
	struct asset_load *load = xcalloc(1, sizeof(*load));
	job_init(&load->job, loader, query, access);
	load->job.task.run = run_search;
	load->job.task.finish = finish_search;
	load->job.task.owner = access;
	load->fetch = (struct file_fetch){ file_access_ref(access), load->job.query.path,
		                           .is_for_later = query->kind == ASSET_PRESENCE ||
		                                           query->kind == ASSET_LISTING,
		                           .done = finish_fetch };
	load->done = done;
	load->data = data;
	workers_submit(loader->workers, &load->job.task);
	return load;
}

struct file_stamp asset_load_stamp(const struct asset_load *load)
{
	return load->found && !load->is_fetched ? load->job.identity.stamp
	                                        : (struct file_stamp){ 0 };
}

void asset_load_cancel(struct asset_load *load)
{
	if (!load)
		return;
	if (load->fetch.pending) {
		file_request_cancel(load->fetch.pending);
		load_destroy(load);
		return;
	}
	struct asset_loader *loader = load->job.loader;
	struct decode *decode = load->decode;
	if (!decode) {
		workers_cancel(loader->workers, &load->job.task);
		return;
	}

	list_remove(&load->link);
	load_destroy(load);
	if (list_is_empty(&decode->loads) && !decode->ended) {
		table_remove(&loader->decodes, decode->job.identity.key);
		workers_cancel(loader->workers, &decode->job.task);
	}
}

struct asset_loader *asset_loader_create(sd_event *loop, struct error *error)
{
	struct workers *workers = workers_create(loop, error);
	if (!workers)
		return NULL;
	struct asset_loader *loader = xcalloc(1, sizeof(*loader));
	loader->workers = workers;
	loader->notifier = notifier_create(loop);
	cache_init(&loader->cache, CACHE_BUDGET);
	cache_init(&loader->in_use, 0);
	if (!memory_init(&loader->cache, error)) {
		asset_loader_destroy(loader);
		return NULL;
	}
	int result = sd_event_add_post(loop, &loader->trimmer, handle_post, loader);
	if (result < 0) {
		error_format(error, "cannot watch the cache of files: %s", strerror(-result));
		asset_loader_destroy(loader);
		return NULL;
	}
	sd_event_source_set_enabled(loader->trimmer, SD_EVENT_OFF);
	return loader;
}

struct workers *asset_loader_workers(const struct asset_loader *loader)
{
	return loader->workers;
}

struct notifier *asset_loader_notifier(const struct asset_loader *loader)
{
	return loader->notifier;
}

void asset_loader_recount(struct asset_loader *loader)
{
	cache_recount(&loader->cache);
	trim_cache(loader);
}

void asset_loader_destroy(struct asset_loader *loader)
{
	if (!loader)
		return;
	cache_finish(&loader->cache); /* first, since a picture in it may have a task */
	cache_finish(&loader->in_use);
	workers_destroy(loader->workers);
	notifier_destroy(loader->notifier);
	sd_event_source_disable_unref(loader->trimmer);
	table_finish(&loader->decodes);
	memory_finish();
	free(loader);
}
