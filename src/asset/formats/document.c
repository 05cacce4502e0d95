#include "asset/formats/document.h"

#include <string.h>

#include "asset/decoder.h"
#include "asset/formats/editor_file.h"
#include "base/alloc.h"
#include "base/json_cost.h"
#include "base/saved_text.h"

#define SPACE " \t\r\n"
#define PUNCTUATION SPACE ",:]}"

/* Adds the keys and values that come before the place to `count`. Returns whether it is there. */
static bool count_items_before(json_t *json, const json_t *container, const char *key,
                               size_t *count)
{
	if (json == container && !(key && json_object_get(json, key)))
		return true;
	++*count;

	size_t index;
	const char *name;
	json_t *value;
	json_array_foreach(json, index, value)
		if (count_items_before(value, container, key, count))
			return true;
	json_object_foreach(json, name, value) {
		if (json == container && key && strcmp(name, key) == 0)
			return true;
		++*count;
		if (count_items_before(value, container, key, count))
			return true;
	}
	return false;
}

/* In valid JSON: past a key, a plain value, or the bracket that opens a container. */
static const char *skip_item(const char *text)
{
	if (*text == '{' || *text == '[')
		return text + 1;
	if (*text != '"')
		return text + strcspn(text, PUNCTUATION);
	for (text++; *text != '"'; text++)
		text += *text == '\\';
	return text + 1;
}

/* Jansson keeps no positions, but it keeps keys in order, so the tree and the text run in step. */
int document_line(const struct document *document, const json_t *container, const char *key)
{
	size_t count = 0;
	if (!count_items_before(document->root, container, key, &count))
		return 1;
	const char *place = document->text + strspn(document->text, SPACE);
	for (; count > 0; count--) {
		place = skip_item(place);
		place += strspn(place, PUNCTUATION);
	}
	return line_number_at(document->text, place);
}

static const char *comma_before(const char *text, const char *place)
{
	while (place > text && strchr(SPACE, place[-1]))
		place--;
	return place > text && place[-1] == ',' ? place - 1 : NULL;
}

/* Says what a person did, where the parser says what it expected. Returns the line. */
static int explain(const struct document *document, const json_error_t *fault, struct error *error)
{
	const char *text = document->text;
	const char *last = text + MAX(fault->position, 1) - 1; /* that the parser read */
	const char *comma = *last == '}' || *last == ']' ? comma_before(text, last) : NULL;
	enum json_error_code code = json_error_code(fault);
	if (code == json_error_invalid_utf8)
		error_format(error, "the text is not UTF-8; save it as UTF-8");
	else if (code == json_error_duplicate_key)
		error_format(error, "a key is repeated: %s", fault->text);
	else if (code == json_error_premature_end_of_input)
		error_format(error, "the file ends too soon; is a bracket or a quote left open?");
	else if (strstr(fault->text, "near '/'") || strstr(fault->text, "near '#'"))
		error_format(error, "JSON has no comments; remove this one");
	else if (strstr(fault->text, "near '''"))
		error_format(error, "JSON has no single quotes; use double ones");
	else if (comma)
		error_format(error, "a trailing comma before \"%c\"; remove it", *last);
	else
		error_format(error, "not JSON: %s", fault->text);
	return line_number_at(text, comma ? comma : last);
}

static bool parse(struct document *document, const struct asset_input *input, struct error *error)
{
	struct asset_bytes bytes;
	bool ok = asset_read_all(&bytes, input, "a JSON file", MAX_DOCUMENT_SIZE, error) &&
	          asset_strip_mark(&bytes, error);
	document->text = bytes.data;
	document->length = bytes.size;
	if (!ok)
		return false;
	if (bytes.size >= 2 && !bytes.data[0] != !bytes.data[1])
		return error_set(error, "the text is UTF-16; save it as UTF-8");
	if (strspn(document->text, SPACE) == document->length)
		return error_set(error, "the file is empty");
	if (memchr(document->text, '\0', document->length))
		return error_set(error, "not JSON: the file is not text");
	if (!json_cost_check(document->text, document->length, input->claim, error))
		return false;

	json_error_t fault;
	document->root = json_loadb(document->text, document->length,
	                            JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &fault);
	if (!document->root)
		*input->error_line = explain(document, &fault, error);
	return document->root;
}

static void destroy(struct resource *resource)
{
	struct document *document = document_from_resource(resource);
	json_decref(document->root);
	free(document->text);
	free(document);
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct document *document = xcalloc(1, sizeof(*document));
	document->resource = (struct resource){ .references = 1, .destroy = destroy };
	if (check_not_editor_file(input->descriptor, error) && parse(document, input, error))
		return &document->resource;
	destroy(&document->resource);
	return NULL;
}

/* Two saves of one size can share a modification time, and reading again costs little. */
const struct asset_decoder document_decoder = { .decode = decode, .never_cached = true };
