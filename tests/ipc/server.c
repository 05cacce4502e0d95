#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "fixture.h"

static char filler[1 << 20];

static void pause_and_echo(struct client *client, const char *text, size_t length)
{
	ipc_set_paused(client->connection, true);
	echo(client, text, length);
}

static void answer_at_length(struct client *client, const char *text, size_t length)
{
	ipc_send(client->connection, filler, sizeof(filler) - 1);
}

static void put_lines(struct client *client, size_t count)
{
	char *text = xcalloc(2 * count + 1, 1);
	for (size_t i = 0; i < 2 * count; i++)
		text[i] = i % 2 ? '\n' : 'x';
	put(client, text);
	free(text);
}

static size_t read_all(struct client *client)
{
	for (size_t total = 0;;) {
		run_until_idle();
		ssize_t count = read(client->socket, filler, sizeof(filler));
		if (count <= 0)
			return total;
		total += (size_t)count;
	}
}

static void assert_refused(const char *path, const char *cause)
{
	struct error error;
	ck_assert_ptr_null(ipc_server_create(loop, path, &handlers, NULL, &error));
	assert_contains(error.message, path);
	assert_contains(error.message, cause);
}

START_TEST(the_socket_is_for_its_group_and_goes_with_the_server)
{
	struct stat file;
	ck_assert_int_eq(stat("socket", &file), 0);
	ck_assert_int_eq(file.st_mode, S_IFSOCK | 0660);
	ipc_server_destroy(server);
	server = NULL;
	ck_assert_int_eq(access("socket", F_OK), -1);
}
END_TEST

START_TEST(bad_paths_are_refused_and_left_alone)
{
	write_file("notes", "text", 4);
	assert_refused("notes", "not a socket");
	assert_refused("socket", "already listening");
	ck_assert(access("notes", F_OK) == 0 && access("socket", F_OK) == 0);
	assert_refused("missing/socket", "folder does not exist");
	assert_refused("", "empty");
	char path[109] = { 0 };
	assert_refused(memset(path, 'a', sizeof(path) - 1), "too long");
}
END_TEST

START_TEST(a_dead_socket_is_replaced)
{
	ck_assert_int_eq(rename("socket", "dead"), 0);
	ipc_server_destroy(server);
	ck_assert_int_eq(rename("dead", "socket"), 0);
	struct error error;
	server = ipc_server_create(loop, "socket", &handlers, NULL, &error);
	ck_assert_msg(server, "%s", error.message);
	add_client();
}
END_TEST

START_TEST(one_client_too_many_is_told_so)
{
	for (int i = 0; i < IPC_MAX_CLIENTS; i++)
		add_client();
	int extra = dial();
	run_until_idle();
	const char *refusal = hear(extra);
	assert_contains(refusal, "too many clients: at most 256");
	ck_assert_str_eq(hear(extra), "(end)");
	close(clients[0].socket);
	run_until_idle();
	add_client();
}
END_TEST

START_TEST(out_of_descriptors_the_server_waits_and_recovers)
{
	int peer = dial();
	struct rlimit usual;
	getrlimit(RLIMIT_NOFILE, &usual);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ (rlim_t)peer, usual.rlim_max });
	run_until_idle();
	setrlimit(RLIMIT_NOFILE, &usual);
	ck_assert_uint_eq(accepted, 0);
	while (accepted == 0)
		ck_assert_int_gt(sd_event_run(loop, UINT64_MAX), 0);
}
END_TEST

START_TEST(a_client_that_leaves_at_once_has_its_lines_run_across_pauses)
{
	struct client *client = add_client();
	client->react = pause_and_echo;
	ipc_set_owing(client->connection, true);
	put(client, "one\ntwo\n");
	close(client->socket);
	for (size_t lines = 1; lines <= 2; lines++) {
		run_until_idle();
		ck_assert_uint_eq(client->lines, lines);
		ck_assert_uint_eq(client->closed, 0);
		ipc_set_paused(client->connection, false);
		ck_assert_uint_eq(client->lines, lines);
	}
	run_until_idle();
	ck_assert_uint_eq(client->closed, 1);
}
END_TEST

START_TEST(an_owed_reply_outlasts_the_end_of_input)
{
	struct client *patient = add_client(), *hasty = add_client();
	for (struct client *client = patient; client <= hasty; client++) {
		ipc_set_owing(client->connection, true);
		shutdown(client->socket, SHUT_WR);
		run_until_idle();
		ck_assert_uint_eq(client->closed, 0);
	}
	ipc_send(patient->connection, "late", 4);
	ipc_set_owing(patient->connection, false);
	close(hasty->socket);
	run_until_idle();
	ck_assert_str_eq(hear(patient->socket), "late\n");
	ck_assert(patient->closed && hasty->closed);
}
END_TEST

START_TEST(a_peer_that_stopped_reading_raises_no_signal)
{
	struct client *client = add_client();
	client->react = echo;
	shutdown(client->socket, SHUT_RD);
	say(client, "one\n");
	say(client, "two\n");
	ck_assert_str_eq(client->transcript, "one|two|");
}
END_TEST

START_TEST(a_flood_leaves_turns_for_others)
{
	struct client *flooder = add_client(), *other = add_client();
	put_lines(flooder, 30000);
	sd_event_run(loop, 0);
	sd_event_run(loop, 0);
	put(other, "hello\n");
	while (other->lines == 0)
		ck_assert_int_gt(sd_event_run(loop, 0), 0);
	ck_assert_uint_lt(flooder->lines, 5000);
	run_until_idle();
	ck_assert_uint_eq(flooder->lines, 30000);
}
END_TEST

START_TEST(many_flooders_divide_one_slice)
{
	enum {
		FLOODERS = 32
	};
	for (int i = 0; i < FLOODERS; i++)
		add_client();
	for (int i = 0; i < FLOODERS; i++)
		put_lines(&clients[i], 4000);
	for (int i = 0; i < FLOODERS; i++)
		while (clients[i].lines == 0)
			ck_assert_int_gt(sd_event_run(loop, 0), 0);

	size_t before = 0, after = 0;
	for (int i = 0; i < FLOODERS; i++)
		before += clients[i].lines;
	for (int i = 0; i < FLOODERS; i++)
		sd_event_run(loop, 0);
	for (int i = 0; i < FLOODERS; i++)
		after += clients[i].lines;
	ck_assert_uint_gt(after, before);
	ck_assert_uint_le(after - before, 1024);
}
END_TEST

START_TEST(a_client_that_does_not_read_is_not_served_until_it_does)
{
	struct client *client = add_client();
	client->react = answer_at_length;
	put_lines(client, 20);
	shutdown(client->socket, SHUT_WR);
	run_until_idle();
	ck_assert_uint_le(client->lines, 4);
	ck_assert_uint_eq(read_all(client), 20 * sizeof(filler));
	ck_assert_uint_eq(client->closed, 1);
}
END_TEST

START_TEST(piled_up_events_drop_the_client)
{
	struct client *client = add_client();
	for (int i = 0; i < 12000; i++)
		ipc_send(client->connection, filler, 1000);
	ck_assert_uint_eq(client->closed, 0);
	run_until_idle();
	ck_assert_uint_eq(client->closed, 1);
}
END_TEST

START_TEST(one_huge_reply_goes_through_among_events)
{
	struct client *client = add_client();
	size_t size = 100 << 20;
	char *reply = xcalloc(size, 1);
	ipc_send(client->connection, reply, size - 1);
	free(reply);
	ipc_send(client->connection, "event", 5);
	ck_assert_uint_eq(read_all(client), size + 6);
	ck_assert_uint_eq(client->closed, 0);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, start_server, stop_server);
	tcase_add_test(tests, the_socket_is_for_its_group_and_goes_with_the_server);
	tcase_add_test(tests, bad_paths_are_refused_and_left_alone);
	tcase_add_test(tests, a_dead_socket_is_replaced);
	tcase_add_test(tests, one_client_too_many_is_told_so);
	tcase_add_test(tests, out_of_descriptors_the_server_waits_and_recovers);
	tcase_add_test(tests, a_client_that_leaves_at_once_has_its_lines_run_across_pauses);
	tcase_add_test(tests, an_owed_reply_outlasts_the_end_of_input);
	tcase_add_test(tests, a_peer_that_stopped_reading_raises_no_signal);
	tcase_add_test(tests, a_flood_leaves_turns_for_others);
	tcase_add_test(tests, many_flooders_divide_one_slice);
	tcase_add_test(tests, a_client_that_does_not_read_is_not_served_until_it_does);
	tcase_add_test(tests, piled_up_events_drop_the_client);
	tcase_add_test(tests, one_huge_reply_goes_through_among_events);
}
