/* libFuzzer's way in, for the target that $FUZZ_TARGET names, and mutations that keep to syntax. */
#include <ctype.h>
#include <endian.h>
#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <zlib.h>

#include "asset/byte_order.h"
#include "fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

struct buffer {
	char *bytes;
	size_t size, room;
	unsigned seed;
};

static const struct target *chosen = targets;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
	targets_init();
	const char *name = getenv("FUZZ_TARGET");
	while (chosen->name && !(name && strcmp(chosen->name, name) == 0))
		chosen++;
	if (chosen->name)
		return 0;
	fprintf(stderr, "set FUZZ_TARGET to the name of a folder in tests/fuzz/seeds\n");
	exit(2);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	target_run(chosen, bytes, size);
	return 0;
}

static size_t pick(struct buffer *buffer, size_t count)
{
	return count ? (size_t)rand_r(&buffer->seed) % count : 0;
}

static bool replace(struct buffer *buffer, size_t start, size_t end, const char *text)
{
	size_t length = strlen(text), size = buffer->size - (end - start) + length;
	if (size > buffer->room)
		return false;
	memmove(buffer->bytes + start + length, buffer->bytes + end, buffer->size - end);
	memmove(buffer->bytes + start, text, length);
	buffer->size = size;
	return true;
}

static bool is_in_number(char c)
{
	return isdigit((unsigned char)c) || c == '-' || c == '.';
}

/* In any format that is text. */
static bool change_number(struct buffer *buffer)
{
	static const char *const edges[] = {
		"0",          "1",          "-1",         "2",
		"3",          "7",          "0.5",        "0.0001",
		"1e-9",       "1e-320",     "90",         "180",
		"255",        "256",        "1000",       "1024",
		"2047",       "8192",       "32767",      "-32767",
		"65535",      "100000",     "-100000",    "10000000",
		"-10000000",  "268435455",  "2147483647", "-2147483648",
		"4294967295", "8640000000", "1e308",      "9223372036854775807",
	};
	size_t start = pick(buffer, buffer->size);
	while (start < buffer->size && !isdigit((unsigned char)buffer->bytes[start]))
		start++;
	size_t end = start;
	while (end < buffer->size && is_in_number(buffer->bytes[end]))
		end++;
	while (start > 0 && is_in_number(buffer->bytes[start - 1]))
		start--;
	return start < end && replace(buffer, start, end, edges[pick(buffer, LENGTH(edges))]);
}

static void *pick_member(struct buffer *buffer, json_t *object)
{
	void *member = json_object_iter(object);
	for (size_t i = pick(buffer, json_object_size(object)); i > 0; i--)
		member = json_object_iter_next(object, member);
	return member;
}

static json_t *pick_child(struct buffer *buffer, json_t *json)
{
	return json_is_array(json) ? json_array_get(json, pick(buffer, json_array_size(json)))
	                           : json_object_iter_value(pick_member(buffer, json));
}

/* Mostly one that lies deep, where the properties are. */
static json_t *pick_container(struct buffer *buffer, json_t *json)
{
	for (int tries = 0; tries < 12; tries++) {
		json_t *child = pick_child(buffer, json);
		if (json_is_object(child) || json_is_array(child))
			json = child;
		if (pick(buffer, 12) == 0)
			break;
	}
	return json;
}

/* Removes a part of `to`, or gives it one of `from`, under its own key or another. */
static void graft(struct buffer *buffer, json_t *to, json_t *from)
{
	size_t how = pick(buffer, 5), index = pick(buffer, json_array_size(to));
	void *old = pick_member(buffer, to), *member = pick_member(buffer, from);
	if (json_is_array(to) && how < 2)
		json_array_remove(to, index);
	else if (json_is_array(to))
		json_array_insert_new(to, index,
		                      json_deep_copy(pick_child(buffer, how == 2 ? from : to)));
	else if (old && how == 0)
		json_object_del(to, json_object_iter_key(old));
	else if (old && how == 1)
		json_object_iter_set_new(to, old, json_deep_copy(pick_child(buffer, from)));
	else if (member)
		json_object_set_new(to, json_object_iter_key(member),
		                    json_deep_copy(json_object_iter_value(member)));
}

/* The whole input if that is JSON, or else one line of it. Parts come of an earlier input. */
static bool change_json(struct buffer *buffer)
{
	static json_t *donor;
	size_t start = 0, end = buffer->size;
	json_t *json = json_loadb(buffer->bytes, end, 0, NULL);
	if (!json) {
		start = end = pick(buffer, buffer->size);
		while (start > 0 && buffer->bytes[start - 1] != '\n')
			start--;
		while (end < buffer->size && buffer->bytes[end] != '\n')
			end++;
		json = json_loadb(buffer->bytes + start, end - start, 0, NULL);
	}
	if (!json)
		return false;
	graft(buffer, pick_container(buffer, json),
	      pick_container(buffer, donor && pick(buffer, 2) ? donor : json));
	char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(10));
	bool ok = text && replace(buffer, start, end, text);
	free(text);
	bool keeps = pick(buffer, 8) == 0;
	json_decref(keeps ? donor : json);
	donor = keeps ? json : donor;
	return ok;
}

/* Copies what starts at one `separator` and ends at one of `ends` to another `separator`. */
static bool copy_part(struct buffer *buffer, char separator, const char *ends)
{
	const char *from = memrchr(buffer->bytes, separator, pick(buffer, buffer->size) + 1);
	const char *to = memrchr(buffer->bytes, separator, pick(buffer, buffer->size) + 1);
	char *part =
		from && to ? strndup(from, buffer->size - (size_t)(from - buffer->bytes)) : NULL;
	if (!part)
		return false;
	part[1 + strcspn(part + 1, ends)] = '\0';
	size_t place = (size_t)(to - buffer->bytes);
	bool ok = replace(buffer, place, place, part);
	free(part);
	return ok;
}

/* A request, an element or a setting. */
static bool copy_line(struct buffer *buffer)
{
	return copy_part(buffer, '\n', "\n");
}

static bool copy_attribute(struct buffer *buffer)
{
	return copy_part(buffer, ' ', " />\n");
}

/* Or else nearly every change to a PNG would be refused for its checksum. */
static void mend_png(uint8_t *bytes, size_t size)
{
	for (size_t at = 8, length; at + 12 <= size && memcmp(bytes, "\x89PNG", 4) == 0;
	     at += length + 12) {
		length = big_endian(bytes + at, 4);
		if (length > size - at - 12)
			return;
		uint32_t sum = htobe32((uint32_t)crc32(0, bytes + at + 4, (uInt)length + 4));
		memcpy(bytes + at + 8 + length, &sum, sizeof(sum));
	}
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
	static bool (*const mutations[])(struct buffer *) = {
		change_number, change_number, change_number,  change_json,
		change_json,   copy_line,     copy_attribute,
	};
	struct buffer buffer = { (char *)bytes, size, room, seed };
	size_t choice = pick(&buffer, LENGTH(mutations) + 2);
	if (size > 0 && choice < LENGTH(mutations) && mutations[choice](&buffer))
		size = buffer.size;
	else
		size = LLVMFuzzerMutate(bytes, size, room);
	mend_png(bytes, size);
	return size;
}
