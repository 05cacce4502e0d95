/* Keeps the loader's workers busy with everything that they share, for ThreadSanitizer. */
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "../asset/fixture.h"

#define STEPS 600

struct slot {
	struct asset_load *load;
	struct resource *content;
};

static const struct {
	const char *path;
	enum asset_kind kind;
	int fit_width;
} queries[] = {
	{ .kind = ASSET_IMAGE, .path = "a.png" },
	{ .kind = ASSET_IMAGE, .path = "a.png", .fit_width = 9 },
	{ .kind = ASSET_IMAGE, .path = "a.gif" },
	{ .kind = ASSET_IMAGE, .path = "cut.png" },
	{ .kind = ASSET_IMAGE, .path = "lent.png" },
	{ .kind = ASSET_IMAGE, .path = "granted.png" },
	{ .kind = ASSET_PRESENCE, .path = "lent.png" },
	{ .kind = ASSET_PALETTE, .path = "a.gif" },
	{ .kind = ASSET_DOCUMENT, .path = "map.tmj" },
	{ .kind = ASSET_TEXT, .path = "map.tmj" },
	{ .kind = ASSET_MAP, .path = "map.tmj" },
	{ .kind = ASSET_SHEET, .path = "atlas.json" },
	{ .kind = ASSET_FONT, .path = "a.otf" },
};

static struct slot slots[12];
static int successes[LENGTH(queries)];
static size_t asked[LENGTH(slots)];

#define WRITE_TEXT(path, text) write_file(path, text, sizeof(text) - 1)
#define GIF_FRAME "!\xf9\4\4\2\0\0\0,\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"

static void write_files(void)
{
	write_black_png("a.png", 40, 40);
	write_black_png("cut.png", 40, 40);
	ck_assert_int_eq(truncate("cut.png", 50), 0);
	ck_assert_int_eq(symlink(TEST_FONT, "a.otf"), 0);
	WRITE_TEXT("a.gif", "GIF89a\1\0\1\0\x80\0\0\0\0\0\xff\xff\xff" GIF_FRAME GIF_FRAME ";");
	WRITE_TEXT("map.tmj", "{\"type\": \"map\", \"orientation\": \"orthogonal\", \"width\": 1,"
	                      "\"height\": 1, \"tilewidth\": 8, \"tileheight\": 8,"
	                      "\"tilesets\": [], \"layers\": []}");
	WRITE_TEXT("atlas.json", "{\"meta\": {\"image\": \"a.png\"}, \"frames\": {\"a\":"
	                         "{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 8, \"h\": 8}}}}");
}

/* Plays a client that answers every question with a.png. */
static int serve(sd_event_source *source, int socket, uint32_t events, void *data)
{
	char question[256];
	if (recv(socket, question, sizeof(question), 0) <= 0)
		return sd_event_source_set_enabled(source, SD_EVENT_OFF);
	int file = open("a.png", O_RDONLY | O_CLOEXEC);
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(file))];
	} control = { .header = { .cmsg_len = CMSG_LEN(sizeof(file)),
		                  .cmsg_level = SOL_SOCKET,
		                  .cmsg_type = SCM_RIGHTS } };
	memcpy(CMSG_DATA(&control.header), &file, sizeof(file));
	struct msghdr message = { .msg_iov = &(struct iovec){ "ok", 2 },
		                  .msg_iovlen = 1,
		                  .msg_control = &control,
		                  .msg_controllen = sizeof(control) };
	sendmsg(socket, &message, MSG_NOSIGNAL);
	return close(file);
}

/* As each request has its own, which the workers may still use after it has gone. */
static void renew_access(void)
{
	int ends[2];
	sd_event_source *server;
	ck_assert_int_eq(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends), 0);
	ck_assert_int_ge(sd_event_add_io(loop, &server, ends[1], EPOLLIN, serve, NULL), 0);
	sd_event_source_set_io_fd_own(server, true);
	sd_event_source_set_floating(server, true);
	sd_event_source_unref(server);

	file_access_unref(files);
	files = file_access_create(scratch_folder);
	file_access_grant(files, "granted.png", open("a.png", O_RDONLY | O_CLOEXEC));
	file_access_receive(files, loop, "*", ends[0]);
}

static void fill_slot(void *data, struct resource *content, const struct error *error)
{
	struct slot *slot = data;
	*slot = (struct slot){ .content = content };
	successes[asked[slot - slots]] += content != NULL;
}

static void clear_slot(struct slot *slot)
{
	asset_load_cancel(slot->load);
	resource_unref(slot->content);
	*slot = (struct slot){ 0 };
}

/* Ends with loads still under way. */
static void churn(uint64_t seed, int steps)
{
	for (int step = 0; step < steps; step++) {
		if (step % 50 == 0)
			renew_access();
		struct slot *slot = &slots[unit_random(&seed) % LENGTH(slots)];
		while (slot->load && step % 3 == 0)
			sd_event_run(loop, UINT64_MAX);
		clear_slot(slot);

		size_t index = asked[slot - slots] = unit_random(&seed) % LENGTH(queries);
		if (step % 2) /* a file that has changed is decoded again */
			utimensat(AT_FDCWD, queries[index].path,
			          (struct timespec[]){ { step, 0 }, { step, 0 } },
			          AT_SYMLINK_NOFOLLOW);
		struct asset_query query = { .kind = queries[index].kind,
			                     .path = queries[index].path,
			                     .fit_width = queries[index].fit_width };
		slot->load = asset_load_start(loader, &query, files, fill_slot, slot);
		sd_event_run(loop, 0);
	}
	for (size_t i = 0; i < LENGTH(slots); i++)
		clear_slot(&slots[i]);
}

START_TEST(every_kind_of_file_is_loaded_and_cancelled)
{
	write_files();
	churn(1, STEPS);
	for (size_t i = 0; i < LENGTH(queries); i++)
		ck_assert_msg((successes[i] > 0) == (strcmp(queries[i].path, "cut.png") != 0),
		              "query %zu succeeded %d times", i, successes[i]);
}
END_TEST

START_TEST(a_loader_is_destroyed_while_its_workers_run)
{
	write_files();
	for (int round = 1; round <= 20; round++) {
		churn((uint64_t)round, round);
		asset_loader_destroy(loader);
		struct error error;
		loader = asset_loader_create(loop, &error);
		ck_assert_ptr_nonnull(loader);
	}
}
END_TEST

static void note_eviction(struct attachment *attachment)
{
	list_remove(&attachment->link);
}

START_TEST(the_cache_evicts_while_others_decode)
{
	write_files();
	struct attachment attachment = { .destroy = note_eviction };
	struct image *first = load("a.png", 7, 0);
	list_append(&first->attachments, &attachment.link);
	release(first);

	write_black_png("large.png", 2048, 2047);
	struct outcome large[7];
	for (int i = 0; i < (int)LENGTH(large); i++)
		start(&large[i], "large.png", 3000 + i, 0);
	for (size_t i = 0; i < LENGTH(large); i++) {
		churn(i + 1, 20);
		await(&large[i]);
		release(large[i].image);
	}
	ck_assert(list_is_empty(&attachment.link));
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, start_loader, stop_loader);
	tcase_add_test(tests, every_kind_of_file_is_loaded_and_cancelled);
	tcase_add_test(tests, a_loader_is_destroyed_while_its_workers_run);
	tcase_add_test(tests, the_cache_evicts_while_others_decode);
}
