#include <fcntl.h>
#include <malloc.h>
#include <sys/resource.h>

#include "fixture.h"

static void say_letters(struct client *client, size_t count)
{
	static char letters[50000];
	memset(letters, 'a', sizeof(letters));
	while (count > 0) {
		ssize_t sent = write(client->socket, letters, MIN(count, sizeof(letters)));
		ck_assert_int_gt(sent, 0);
		count -= (size_t)sent;
		run_until_idle();
	}
}

/* Sends a descriptor for each letter of `tags`: a pipe from which that letter can be read. */
static void put_with_descriptors(struct client *client, const char *text, const char *tags)
{
	size_t count = strlen(tags);
	int descriptors[IPC_MAX_DESCRIPTORS];
	for (size_t i = 0; i < count; i++) {
		int ends[2];
		ck_assert(pipe(ends) == 0 && write(ends[1], &tags[i], 1) == 1);
		close(ends[1]);
		descriptors[i] = ends[0];
	}

	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(descriptors))] = { 0 };
	struct iovec bytes = { .iov_base = (char *)text, .iov_len = strlen(text) };
	struct msghdr message = {
		.msg_iov = &bytes,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = CMSG_SPACE(count * sizeof(int)),
	};
	struct cmsghdr *header = CMSG_FIRSTHDR(&message);
	header->cmsg_len = CMSG_LEN(count * sizeof(int));
	header->cmsg_level = SOL_SOCKET;
	header->cmsg_type = SCM_RIGHTS;
	memcpy(CMSG_DATA(header), descriptors, count * sizeof(int));
	ck_assert_int_eq(sendmsg(client->socket, &message, 0), (ssize_t)bytes.iov_len);
	for (size_t i = 0; i < count; i++)
		close(descriptors[i]);
}

/* Takes as many descriptors as the line's first digit says, and answers with their tags. */
static void claim(struct client *client, const char *text, size_t length)
{
	int descriptors[9];
	char tags[9];
	size_t count = (size_t)(text[0] - '0');
	if (!ipc_take_descriptors(client->connection, descriptors, count)) {
		ipc_send(client->connection, "missing", 7);
		return;
	}
	for (size_t i = 0; i < count; i++) {
		ck_assert_int_eq(fcntl(descriptors[i], F_GETFD), FD_CLOEXEC);
		ck_assert_int_eq(read(descriptors[i], &tags[i], 1), 1);
		close(descriptors[i]);
	}
	ipc_send(client->connection, tags, count);
}

static struct client *add_claiming_client(void)
{
	struct client *client = add_client();
	client->react = claim;
	return client;
}

START_TEST(lines_are_the_same_however_they_are_cut)
{
	const char *stream = "\xef\xbb\xbfone\r\n\n \t\r\ntwo 2\nthree\r\n";
	size_t length = strlen(stream);
	for (size_t piece = 1; piece <= length; piece++) {
		struct client *client = add_client();
		for (size_t at = 0; at < length; at += piece) {
			char *part = strndup(stream + at, piece);
			say(client, part);
			free(part);
		}
		ck_assert_str_eq(client->transcript, "one|two 2|three|");
	}
}
END_TEST

START_TEST(an_unfinished_last_line_is_not_run)
{
	struct client *client = add_client();
	client->react = echo;
	put(client, "one\ntw");
	shutdown(client->socket, SHUT_WR);
	run_until_idle();
	ck_assert_str_eq(hear(client->socket), "one\n");
	ck_assert_str_eq(hear(client->socket), "(end)");
}
END_TEST

START_TEST(the_longest_line_is_served_and_its_memory_given_back)
{
	struct client *client = add_client();
	struct mallinfo2 before = mallinfo2();
	say(client, "\xef\xbb\xbf");
	say_letters(client, IPC_MAX_LINE);
	say(client, "\r");
	say(client, "\n");
	ck_assert_uint_eq(client->last_length, IPC_MAX_LINE);
	ck_assert_uint_eq(client->too_long, 0);
	struct mallinfo2 after = mallinfo2();
	ck_assert_uint_lt(after.uordblks + after.hblkhd, before.uordblks + before.hblkhd + 500000);
}
END_TEST

START_TEST(a_longer_line_is_reported_once_and_skipped)
{
	struct client *client = add_client();
	say_letters(client, IPC_MAX_LINE + 1);
	ck_assert_uint_eq(client->too_long, 1);
	say_letters(client, IPC_MAX_LINE + 1);
	say(client, "rest\nnext\n");
	ck_assert_uint_eq(client->too_long, 1);
	ck_assert_str_eq(client->transcript, "next|");

	say_letters(client, IPC_MAX_LINE);
	say(client, "a\nlast\n");
	ck_assert_uint_eq(client->too_long, 2);
	ck_assert_str_eq(client->transcript, "next|last|");
}
END_TEST

START_TEST(descriptors_reach_their_lines)
{
	struct client *client = add_claiming_client();
	put(client, "0 joined to the next read\n");
	put_with_descriptors(client, "2 two lines\n1 in one message\n", "abc");
	put_with_descriptors(client, "2 one line", "d");
	put(client, " in three");
	put_with_descriptors(client, " messages\n", "e");
	run_until_idle();
	ck_assert_str_eq(hear(client->socket), "\nab\nc\nde\n");
}
END_TEST

START_TEST(unclaimed_descriptors_are_closed_and_reach_no_later_line)
{
	struct client *client = add_claiming_client();
	int before = count_open_descriptors();
	put_with_descriptors(client, "0\n", "a");
	say(client, "1\n"); /* read now, or the kernel would join it to the next descriptors */
	put_with_descriptors(client, "3\n", "bc");
	put_with_descriptors(client, "1\n", "de");
	run_until_idle();
	ck_assert_str_eq(hear(client->socket), "\nmissing\nmissing\nd\n");
	ck_assert_int_eq(count_open_descriptors(), before);
}
END_TEST

START_TEST(an_endless_line_holds_a_bounded_number_of_descriptors)
{
	int before = count_open_descriptors();
	struct client *client = add_claiming_client();
	char tags[IPC_MAX_DESCRIPTORS + 1] = { 0 };
	memset(tags, 'a', IPC_MAX_DESCRIPTORS);
	for (int i = 0; i < 3; i++) {
		put_with_descriptors(client, "0", tags);
		run_until_idle();
	}
	ck_assert_int_eq(count_open_descriptors(), before + 2 + IPC_MAX_DESCRIPTORS);
	close(client->socket);
	run_until_idle();
	ck_assert_int_eq(count_open_descriptors(), before);
}
END_TEST

START_TEST(a_set_that_was_cut_short_is_dropped_whole)
{
	struct client *client = add_claiming_client();
	put_with_descriptors(client, "1\n", "abcdef");
	int lowest_free = open("/dev/null", O_RDONLY);
	close(lowest_free);
	struct rlimit usual;
	getrlimit(RLIMIT_NOFILE, &usual);
	setrlimit(RLIMIT_NOFILE, &(struct rlimit){ (rlim_t)lowest_free + 3, usual.rlim_max });
	run_until_idle();
	setrlimit(RLIMIT_NOFILE, &usual);
	ck_assert_str_eq(hear(client->socket), "missing\n");
	ck_assert_int_eq(fcntl(lowest_free, F_GETFD), -1);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, start_server, stop_server);
	tcase_add_test(tests, lines_are_the_same_however_they_are_cut);
	tcase_add_test(tests, an_unfinished_last_line_is_not_run);
	tcase_add_test(tests, the_longest_line_is_served_and_its_memory_given_back);
	tcase_add_test(tests, a_longer_line_is_reported_once_and_skipped);
	tcase_add_test(tests, descriptors_reach_their_lines);
	tcase_add_test(tests, unclaimed_descriptors_are_closed_and_reach_no_later_line);
	tcase_add_test(tests, an_endless_line_holds_a_bounded_number_of_descriptors);
	tcase_add_test(tests, a_set_that_was_cut_short_is_dropped_whole);
}
