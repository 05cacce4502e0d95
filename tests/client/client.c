/* libscanstage's parameters and fields, and its calls for a caller's loop against a bare socket. */
#include <jansson.h>
#include <locale.h>
#include <math.h>
#include <poll.h>
#include <scanstage/client.h>
#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/alloc.h"
#include "client/allowed_paths.h"
#include "scratch.h"
#include "unit.h"

static struct scanstage *client;
static int listener, daemon_end;
static char handled[1024];

static void set_up(void)
{
	scratch_enter();
	struct sockaddr_un address = { AF_UNIX, "socket" };
	listener = socket(AF_UNIX, SOCK_STREAM, 0);
	ck_assert_int_eq(bind(listener, (struct sockaddr *)&address, sizeof(address)), 0);
	ck_assert_int_eq(listen(listener, 4), 0);
	client = scanstage_create("socket");
	ck_assert_int_eq(scanstage_connect(client), SCANSTAGE_OK);
	daemon_end = accept(listener, NULL, NULL);
	handled[0] = '\0';
}

static void tear_down(void)
{
	scanstage_destroy(client);
	close(daemon_end);
	close(listener);
	scratch_leave();
}

static void say(const char *lines)
{
	ck_assert_int_eq(write(daemon_end, lines, strlen(lines)), (ssize_t)strlen(lines));
}

static bool is_ready(void)
{
	return poll(&(struct pollfd){ scanstage_fd(client), scanstage_poll_events(client), 0 }, 1,
	            0) > 0;
}

static void on_reply(void *data, enum scanstage_status status, const char *text)
{
	size_t used = strlen(handled);
	snprintf(handled + used, sizeof(handled) - used, "%s %d %s;", (char *)data, status, text);
}

static void on_event(void *data, const char *name, const char *params)
{
	on_reply((char *)name, SCANSTAGE_OK, params);
}

static void assert_json(const char *actual, const char *expected)
{
	json_t *one = json_loads(actual, 0, NULL), *other = json_loads(expected, 0, NULL);
	ck_assert_msg(json_equal(one, other), "%s is not %s", actual, expected);
	json_decref(one);
	json_decref(other);
}

static void assert_invalid(const char *params, const char *cause)
{
	ck_assert_int_eq(scanstage_notify(client, "set", params), SCANSTAGE_INVALID);
	assert_contains(scanstage_error(client), cause);
}

static void assert_text(const char *json, const char *path, const char *expected)
{
	char *text = scanstage_get_text(json, path);
	ck_assert_pstr_eq(text, expected);
	free(text);
}

START_TEST(a_format_becomes_json)
{
	const char *volatile nothing = NULL;
	assert_json(scanstage_format(client,
	                             "{a: 'it\\'s \"%s%02x\" 5%%', \"b:\" : [%lld, %zu, %g, %.1f, "
	                             "%b, true,\n], c: %s, }",
	                             "'", 10, -(1LL << 40), (size_t)7, 1234567.125, 0.26, 2,
	                             nothing),
	            "{\"a\": \"it's \\\"'0a\\\" 5%\", \"b:\": [-1099511627776, 7, 1234567.125, "
	            "0.3, true, true], \"c\": null}");
	scanstage_format(client, "{x: [");
	for (int i = 0; i < 3; i++)
		scanstage_format_more(client, "%d, ", i);
	assert_json(scanstage_format_more(client, "]}"), "{\"x\": [0, 1, 2]}");
}
END_TEST

START_TEST(any_text_stays_text)
{
	static const char *const pieces[] = { "\"", "'",  "\\",   "%s", ",",  "]",
		                              "}",  "\n", "\x01", "é",  "a:", " " };
	uint64_t seed = 1;
	for (int round = 0; round < 500; round++) {
		char text[32] = "", *end = text;
		for (uint64_t left = unit_random(&seed) % 12; left > 0; left--)
			end = stpcpy(end, pieces[unit_random(&seed) % LENGTH(pieces)]);
		const char *json = scanstage_format(client, "{a: '%s', b: [%s]}", text, text);
		assert_text(json, "a", text);
		assert_text(json, "b.0", text);
	}
}
END_TEST

START_TEST(numbers_ignore_the_locale)
{
	static const char comma[] = "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping "
				    "-1\nEND LC_NUMERIC\n";
	static const char ascii[] =
		"<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n";
	write_file("source", comma, strlen(comma));
	write_file("ascii", ascii, strlen(ascii));
	/* It complains of the categories that are absent. */
	const char *compile = "localedef -c -f ./ascii -i ./source ./comma 2>/dev/null";
	ck_assert_int_ne(system(compile), -1); /* NOLINT(cert-env33-c): a constant */
	setenv("LOCPATH", scratch_folder, true);
	ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));

	const char *json = scanstage_format(client, "{x: %g, t: '%.2f'}", 0.5, 1.5);
	ck_assert_str_eq(json, "{\"x\": 0.5, \"t\": \"1.50\"}");
	ck_assert(scanstage_get_number(json, "x", 0) == 0.5);
	assert_text(json, "x", "0.5");
	char printed[8];
	snprintf(printed, sizeof(printed), "%g", 0.5);
	ck_assert_str_eq(printed, "0,5");
	setlocale(LC_NUMERIC, "C");
}
END_TEST

START_TEST(a_mistake_fails_the_request_that_gets_it)
{
	assert_invalid(scanstage_format(client, "{x: %g}", NAN), "nan");
	assert_invalid(scanstage_format_more(client, " "), "nan");
	assert_invalid(scanstage_format(client, "{x: %p}", NULL), "%p");
	assert_invalid(scanstage_format(client, "{x: %x}", 16), "%x");
	assert_invalid(scanstage_format(client, "{x: 'a}"), "quote");
	assert_invalid(scanstage_format(client, "{x: %s}", "\xff"), "UTF-8");
	ck_assert_int_lt(recv(daemon_end, handled, 1, MSG_DONTWAIT), 0);
}
END_TEST

START_TEST(a_batch_is_whole_or_not_sent)
{
	scanstage_batch_add(client, "set", "{x: 1}");
	scanstage_batch_add(client, "set", "{x: %g}", INFINITY);
	scanstage_batch_add(client, "set", "{x: 3}");
	assert_invalid(scanstage_batch_take(client), "requests[1]");
	assert_json(scanstage_batch_take(client), "{\"requests\": []}");
	scanstage_batch_add(client, "remove", "{path: %s}", "a");
	assert_json(scanstage_batch_take(client),
	            "{\"requests\": [{\"method\": \"remove\", \"params\": {\"path\": \"a\"}}]}");
}
END_TEST

START_TEST(fields_are_found_by_path)
{
	const char *json = "{\"a\": [{\"on\": true}, 2.5], \"0\": \"x\", \"n\": null}";
	ck_assert(scanstage_get_number(json, "a.0.on", -1) == 1);
	ck_assert(scanstage_get_number(json, "a.1", -1) == 2.5);
	static const char *const no_numbers[] = { "a.2", "a.b", "a.", "0", "n", "n.x", "" };
	for (size_t i = 0; i < LENGTH(no_numbers); i++)
		ck_assert(scanstage_get_number(json, no_numbers[i], -1) == -1);
	assert_text(json, "0", "x");
	assert_text(json, "a.0", "{\"on\":true}");
	assert_text(json, "n", NULL);
	assert_text(NULL, "a", NULL);
}
END_TEST

START_TEST(handlers_run_in_the_daemons_order_and_only_in_dispatch)
{
	scanstage_on_event(client, on_event, NULL);
	scanstage_send(client, "show", NULL, on_reply, "first");
	scanstage_send(client, "get", NULL, on_reply, "second");
	ck_assert(!is_ready());
	say("{\"id\":2,\"error\":{\"message\":\"no\"}}\n{\"method\":\"tap\",\"params\":{\"x\":1}}\n"
	    "{\"id\":1,\"result\":{}}\n{\"id\":3,\"result\":{}}\n");
	ck_assert_int_eq(scanstage_call(client, "stats", NULL, NULL), SCANSTAGE_OK);
	ck_assert_str_eq(handled, "");
	ck_assert(is_ready());
	ck_assert_int_eq(scanstage_dispatch(client), SCANSTAGE_OK);
	ck_assert_str_eq(handled, "second 1 no;tap 0 {\"x\":1};first 0 {};");
	ck_assert(!is_ready());
}
END_TEST

START_TEST(an_error_without_an_id_is_for_the_first_request_not_yet_read)
{
	scanstage_send(client, "show", NULL, on_reply, "waits");
	scanstage_send(client, "get", NULL, on_reply, "read");
	scanstage_send(client, "get", NULL, on_reply, "unread");
	say("{\"id\":2,\"result\":{}}\n{\"id\":null,\"error\":{\"message\":\"no\"}}\n"
	    "{\"id\":4,\"result\":{}}\n");
	ck_assert_int_eq(scanstage_call(client, "stats", NULL, NULL), SCANSTAGE_OK);
	ck_assert_int_eq(scanstage_dispatch(client), SCANSTAGE_OK);
	ck_assert_str_eq(handled, "read 0 {};unread 1 no;");
}
END_TEST

START_TEST(the_reason_for_a_disconnection_refuses_no_request)
{
	say("{\"id\":null,\"error\":{\"code\":-32000,\"message\":\"too many\"}}\n");
	ck_assert_int_eq(scanstage_call(client, "stats", NULL, NULL), SCANSTAGE_UNREACHABLE);
	assert_contains(scanstage_error(client), "too many");
}
END_TEST

START_TEST(a_files_name_is_any_bytes)
{
	static const char *const names[] = { "/Pok\xe9mon", "/\357\267\220e9", "/\xe3\x83" };
	for (size_t i = 0; i < LENGTH(names); i++) {
		const char *params = scanstage_format(client, "{image: %s}", names[i]);
		ck_assert_int_eq(scanstage_notify(client, "show", params), SCANSTAGE_OK);
		char line[256] = "";
		ck_assert_int_gt(recv(daemon_end, line, sizeof(line) - 1, 0), 0);
		char *sent = scanstage_get_text(line, "params.image");
		ck_assert_str_eq(sent, names[i]);
		free(sent);
	}
	ck_assert_int_eq(scanstage_notify(client, "show", "{\"image\": \"\xff\"}"), SCANSTAGE_OK);
}
END_TEST

START_TEST(a_lost_daemon_answers_each_request_once)
{
	scanstage_send(client, "stats", NULL, on_reply, "lost");
	shutdown(daemon_end, SHUT_RDWR);
	ck_assert_int_eq(scanstage_send(client, "stats", NULL, NULL, NULL), SCANSTAGE_UNREACHABLE);
	ck_assert(is_ready());
	ck_assert_int_eq(scanstage_dispatch(client), SCANSTAGE_UNREACHABLE);
	assert_contains(handled, "lost 3 lost the daemon");

	handled[0] = '\0';
	ck_assert_int_eq(scanstage_connect(client), SCANSTAGE_OK);
	ck_assert_int_eq(scanstage_dispatch(client), SCANSTAGE_OK);
	ck_assert_str_eq(handled, "");
}
END_TEST

static void reconnect(void *data, enum scanstage_status status, const char *text)
{
	ck_assert_int_eq(scanstage_connect(client), SCANSTAGE_OK);
}

START_TEST(a_handler_may_connect_anew)
{
	scanstage_on_event(client, on_event, NULL);
	scanstage_send(client, "stats", NULL, reconnect, NULL);
	scanstage_send(client, "stats", NULL, on_reply, "cut");
	say("{\"id\":1,\"result\":{}}\n{\"method\":\"tap\"}\n");
	while (is_ready())
		ck_assert_int_eq(scanstage_dispatch(client), SCANSTAGE_OK);
	ck_assert_str_eq(handled, "cut 3 the client connected anew before the answer came;");
}
END_TEST

/* Reads what is there, and counts its lines and descriptors. */
static void drain(int *lines, int *descriptors)
{
	static char bytes[1 << 16];
	union {
		struct cmsghdr header;
		char space[CMSG_SPACE(sizeof(int))];
	} control;
	struct msghdr message = { .msg_iov = &(struct iovec){ bytes, sizeof(bytes) },
		                  .msg_iovlen = 1,
		                  .msg_control = &control,
		                  .msg_controllen = sizeof(control) };
	ssize_t length = recvmsg(daemon_end, &message, MSG_DONTWAIT);
	ck_assert_int_gt(length, 0);
	for (ssize_t i = 0; i < length; i++)
		*lines += bytes[i] == '\n';
	if (message.msg_controllen > 0) {
		int descriptor;
		memcpy(&descriptor, CMSG_DATA(&control.header), sizeof(descriptor));
		close(descriptor);
		++*descriptors;
	}
}

START_TEST(a_full_socket_blocks_nothing_and_loses_nothing)
{
	write_file("a.png", "", 0);
	int open_before = count_open_descriptors(), sent = 0, lines = 0, descriptors = 0;
	char *params = xasprintf("{\"image\": \"a.png\", \"text\": \"%*s\"}", 3 << 20, "");
	enum scanstage_status status;
	while ((status = scanstage_send(client, "show", params, NULL, NULL)) == SCANSTAGE_OK)
		sent++;
	free(params);
	ck_assert_int_eq(status, SCANSTAGE_BUSY);
	ck_assert_int_ge(sent, 11);
	ck_assert(scanstage_poll_events(client) & POLLOUT);

	while (lines < sent) {
		ck_assert_int_eq(scanstage_dispatch(client), SCANSTAGE_OK);
		drain(&lines, &descriptors);
	}
	ck_assert_int_eq(descriptors, sent);
	ck_assert_int_eq(scanstage_poll_events(client), POLLIN);
	ck_assert_int_eq(count_open_descriptors(), open_before);
}
END_TEST

START_TEST(a_font_that_is_not_well_formed_allows_its_pages)
{
	static const char font[] = "<font><info face=\"A&B\"/><char letter=\"<\"/>"
				   "<char letter=\"\"\"/><page file=\"a.png\"/>"
				   "<page file='\"&amp;&#233;.png'/>";
	write_file("f.fnt", font, strlen(font));
	int descriptor = open("f.fnt", O_RDONLY);
	json_t *paths = json_object();
	allowed_paths_add_named(paths, "/fonts/f.fnt", descriptor);
	ck_assert_ptr_nonnull(allowed_paths_find(paths, "/fonts/a.png"));
	ck_assert_ptr_nonnull(allowed_paths_find(paths, "/fonts/\"&é.png"));
	json_decref(paths);
	close(descriptor);
}
END_TEST

START_TEST(a_result_is_passed_on_as_the_daemon_wrote_it)
{
	say("{\"jsonrpc\":\"2.0\",\"id\":9,\"result\":{}}\n"
	    "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"x\":1.50}}\n");
	char *result;
	ck_assert_int_eq(scanstage_call(client, "get", NULL, &result), SCANSTAGE_OK);
	ck_assert_str_eq(result, "{\"x\":1.50}");
	free(result);
}
END_TEST

void unit_add_tests(TCase *tests)
{
	tcase_add_checked_fixture(tests, set_up, tear_down);
	tcase_add_test(tests, a_format_becomes_json);
	tcase_add_test(tests, any_text_stays_text);
	tcase_add_test(tests, numbers_ignore_the_locale);
	tcase_add_test(tests, a_mistake_fails_the_request_that_gets_it);
	tcase_add_test(tests, a_batch_is_whole_or_not_sent);
	tcase_add_test(tests, fields_are_found_by_path);
	tcase_add_test(tests, handlers_run_in_the_daemons_order_and_only_in_dispatch);
	tcase_add_test(tests, an_error_without_an_id_is_for_the_first_request_not_yet_read);
	tcase_add_test(tests, the_reason_for_a_disconnection_refuses_no_request);
	tcase_add_test(tests, a_files_name_is_any_bytes);
	tcase_add_test(tests, a_lost_daemon_answers_each_request_once);
	tcase_add_test(tests, a_handler_may_connect_anew);
	tcase_add_test(tests, a_full_socket_blocks_nothing_and_loses_nothing);
	tcase_add_test(tests, a_font_that_is_not_well_formed_allows_its_pages);
	tcase_add_test(tests, a_result_is_passed_on_as_the_daemon_wrote_it);
}
