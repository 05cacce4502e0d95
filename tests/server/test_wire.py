"""JSON-RPC, one message a line."""

import json

import pytest

from harness import assert_same_picture, noise, wait_until
from nodes import rect, sprite

PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
MAX_LINE = 4 << 20
ADD_STAGE = '{"id":1,"method":"add","params":{"path":"s","type":"stage"}}'


def line(method, request_id, /, **params):
    return json.dumps({"id": request_id, "method": method, "params": params}) + "\n"


def test_jsonrpc_may_be_left_out(daemon):
    assert daemon.exchange(ADD_STAGE) == {"jsonrpc": "2.0", "id": 1, "result": {}}


def test_params_may_be_left_out(daemon):
    assert "frames" in daemon.exchange('{"id":1,"method":"stats"}')["result"]


def test_id_comes_back_as_it_was_sent(daemon):
    for request_id in (0, -7, 2**53 + 1, 1.5, "", 'a"b\n%s\u00e9', None):
        reply = daemon.exchange(line("stats", request_id).strip())
        assert reply["id"] == request_id and "result" in reply


def test_request_without_id_takes_effect_and_gets_no_reply(daemon):
    daemon.write('{"method":"add","params":{"path":"s","type":"stage"}}\n')
    reply = daemon.exchange(line("get", 9, path="s").strip())
    assert (reply["id"], reply["result"]["type"]) == (9, "stage")


def test_error_of_a_request_without_id_goes_to_the_log(daemon):
    daemon.write('{"method":"remove","params":{"path":"nowhere"}}\n')
    assert daemon.exchange(ADD_STAGE)["id"] == 1
    assert "nowhere" in daemon.log()


def test_client_cannot_forge_a_log_line(daemon):
    forged = "%n%s\nscanstaged: bug: forged"
    daemon.write(json.dumps({"method": "remove", "params": {"path": forged}}) + "\n")
    daemon.sync()
    assert "%n%s" in daemon.log()
    assert "\nscanstaged: bug" not in daemon.log()


@pytest.mark.parametrize("text", [
    b"hello", b'{"id":1,"method":"stats"', b'{"id":1,"method":"stats"} x', b"\xff\xfe\x00",
    b'{"id":1,"method":"st\xc3"}', b"[" * 100000,
], ids=["words", "cut short", "trailing text", "binary", "bad UTF-8", "endless nesting"])
def test_bad_line_gets_an_error_and_changes_nothing(daemon, text):
    daemon.show_stage(rect(10, 10, 20, 20))
    before = daemon.screenshot()
    reply = daemon.exchange(text)
    assert (reply["id"], reply["error"]["code"]) == (None, PARSE_ERROR)
    assert "JSON" in reply["error"]["message"]
    assert_same_picture(daemon.screenshot(), before)


@pytest.mark.parametrize("text, named", [
    ('"stats"', "object"),
    ('{"id":1}', "method"),
    ('{"id":1,"method":7}', "method"),
    ('{"id":1,"method":"stats","jsonrpc":"1.0"}', "jsonrpc"),
    ('{"id":1,"method":"stats","parms":{}}', "parms"),
    ('{"id":1,"method":"get","params":["s"]}', "params"),
    ('{"id":{},"method":"stats"}', "id"),
])
def test_malformed_request_names_the_field(daemon, text, named):
    error = daemon.exchange(text)["error"]
    assert error["code"] in (INVALID_REQUEST, INVALID_PARAMS)
    assert named in error["message"]


def test_huge_whole_number_is_refused_by_its_field(daemon):
    daemon.show_stage(rect(10, 10, 20, 20))
    reply = daemon.exchange(line("set", 7, path="s/n0", x=10**20).strip())
    assert repr(reply["id"]) == "7" and '"x" must be from' in reply["error"]["message"]


def test_text_with_a_nul_is_refused_under_its_id(daemon):
    assert "\\u0000" in daemon.refused("add", path="s\0t", type="stage")
    assert "no stage" in daemon.refused("get", path="s")


def test_unknown_method(daemon):
    error = daemon.exchange('{"id":1,"method":"juggle"}')["error"]
    assert error["code"] == NO_SUCH_METHOD and "juggle" in error["message"]


def test_unknown_parameter(daemon):
    error = daemon.exchange(line("stats", 1, verbose=True).strip())["error"]
    assert error["code"] == INVALID_PARAMS and "verbose" in error["message"]


def test_repeated_key_is_named(daemon):
    text = '{"id":1,"method":"add","params":{"path":"s","type":"stage","width":8,"width":9}}'
    assert "width" in daemon.exchange(text)["error"]["message"]
    daemon.refused("get", path="s")


def test_long_name_that_is_not_ascii_still_gets_its_error(daemon):
    for padding in ("", "a", "aa"):
        assert daemon.refused("get", path=padding + "\u20ac" * 2000)


def test_crlf_and_blank_lines(daemon):
    assert daemon.exchange("\n\r\n" + ADD_STAGE + "\r")["result"] == {}


def test_line_may_come_in_pieces(daemon):
    other = daemon.connect()
    for character in ADD_STAGE:
        daemon.write(character)
        other.sync()
    assert daemon.exchange("")["result"] == {}


def test_many_lines_at_once_are_answered_in_order(daemon):
    daemon.show_stage(rect(0, 0, 1, 1))
    daemon.write("".join(line("set", i, path="s/n0", x=i) for i in range(500)))
    assert [daemon.read()["id"] for _ in range(500)] == list(range(500))
    assert daemon.call("get", path="s/n0")["x"] == 499


def test_line_limit(daemon):
    assert daemon.exchange(ADD_STAGE.ljust(MAX_LINE))["result"] == {}
    assert "4 MiB" in daemon.exchange(ADD_STAGE.ljust(MAX_LINE + 1))["error"]["message"]
    assert daemon.exchange(ADD_STAGE)["result"] == {}


def test_end_of_input_runs_the_complete_lines_and_closes(daemon, png):
    client = daemon.connect()
    client.write(ADD_STAGE + "\n" + line("add", 2, path="s/a", **sprite(png(noise(500, 500)))))
    client.write(line("set", 3, path="s/a", x=5) + '{"id":4,"method":"remove","par')
    client.end_input()
    answered = [reply["id"] for reply in iter(client.read, None) if "result" in reply]
    assert answered == [1, 2, 3]
    assert daemon.call("get", path="s/a")["x"] == 5


def test_client_may_leave_without_reading_its_replies(daemon, png):
    client = daemon.connect()
    client.write(ADD_STAGE + "\n" + line("add", 2, path="s/a", **sprite(png(noise(500, 500)))))
    client.close()
    wait_until(lambda: "result" in daemon.reply(daemon.send("get", path="s/a")), "the sprite")


def test_client_that_does_not_read_holds_up_nobody(daemon):
    daemon.connect().write(line("screenshot", 1, encoding="raw") * 10)
    daemon.show_stage(background="#fff")
    assert daemon.screenshot().min() == 255


def test_connections_leave_no_descriptors_behind(daemon):
    daemon.sync()
    before = daemon.open_descriptors()
    for _ in range(20):
        client = daemon.connect()
        client.sync()
        client.close()
    wait_until(lambda: daemon.open_descriptors() == before, "the descriptors to be closed")
