/*
 * Each row of transitions.tsv gives the zlib CRC-32 of a packed buffer after one frame. Input pixel
 * i is the top bits of (i + 1) * 2654435761. The file is found through $srcdir, as Automake sets
 * it.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/util.h"
#include "kernels.h"
#include "pixel/word.h"

#define ROWS 240

enum column {
	FORMAT,
	WIDTH,
	HEIGHT,
	TYPE,
	DIRECTION,
	PROGRESS,
	OPTION,
	CRC,
	COLUMNS
};

static uint32_t crc32(const uint8_t *bytes, size_t size)
{
	uint32_t crc = UINT32_MAX;
	for (size_t i = 0; i < size; i++) {
		crc ^= bytes[i];
		for (int bit = 0; bit < 8; bit++)
			crc = crc >> 1 ^ (crc & 1) * 0xedb88320;
	}
	return ~crc;
}

/* `names` ends with NULL and is in the order of the enum that it spells. */
static int index_of(const char *name, const char *const names[])
{
	for (int i = 0; names[i]; i++) {
		if (strcmp(name, names[i]) == 0)
			return i;
	}
	fprintf(stderr, "transitions.tsv: unknown word \"%s\"\n", name);
	exit(EXIT_FAILURE);
}

static int number(const char *text)
{
	return (int)strtol(text, NULL, 10);
}

static struct scanstage_transition parse_transition(char *const row[COLUMNS])
{
	static const char *const types[] = { "fade", "iris", "wipe", NULL };
	static const char *const directions[] = { "out", "in", NULL };
	static const char *const wipes[] = { "nw_se", "ne_sw", "se_nw", "sw_ne", NULL };

	struct scanstage_transition transition;
	int type = index_of(row[TYPE], types);
	scanstage_transition_init(&transition, type, index_of(row[DIRECTION], directions), 256);
	const char *comma = strchr(row[OPTION], ',');
	if (comma)
		scanstage_transition_set_center(&transition, number(row[OPTION]),
		                                number(comma + 1));
	else if (strcmp(row[OPTION], "-") != 0)
		scanstage_transition_set_wipe(&transition, index_of(row[OPTION], wipes));
	scanstage_transition_update(&transition, number(row[PROGRESS]));
	return transition;
}

/* Checks the row twice: source to destination, then in place. */
static bool row_matches(char *const row[COLUMNS])
{
	static const char *const formats[] = { "rgb565", "rgb332", NULL };

	struct scanstage_buffer from = {
		.width = number(row[WIDTH]),
		.height = number(row[HEIGHT]),
		.format = index_of(row[FORMAT], formats),
	};
	size_t count = (size_t)from.width * (size_t)from.height;
	size_t size = count * pixel_size(from.format);
	uint8_t *memory = malloc(2 * size);
	if (!memory)
		return false;
	from.stride = (size_t)from.width * pixel_size(from.format);
	from.pixels = memory;
	struct scanstage_buffer to = from;
	to.pixels = memory + size;
	for (uint32_t i = 0; i < count; i++)
		pixel_store(memory, i, from.format,
		            (i + 1) * 2654435761U >> (32 - 8 * pixel_size(from.format)));

	struct scanstage_transition transition = parse_transition(row);
	bool written = scanstage_transition_write(&transition, &to, &from);
	scanstage_transition_apply(&transition, &from);
	bool matches = written && crc32(memory, size) == strtoul(row[CRC], NULL, 16) &&
	               memcmp(memory, memory + size, size) == 0;
	free(memory);
	return matches;
}

static bool line_matches(char *line)
{
	char *row[COLUMNS];
	for (int column = 0; column < COLUMNS; column++)
		row[column] = strsep(&line, "\t");
	return row[CRC] && row_matches(row);
}

bool test_vectors(void)
{
	char path[PATH_MAX];
	const char *top = getenv("srcdir");
	snprintf(path, sizeof(path), "%s/tests/vectors/transitions.tsv", top ? top : ".");
	FILE *file = fopen(path, "r");
	if (!file) {
		perror(path);
		return false;
	}

	int lines = 0, matched = 0;
	char line[256];
	while (fgets(line, sizeof(line), file)) {
		if (++lines == 1)
			continue;
		if (line_matches(line))
			matched++;
		else
			fprintf(stderr, "%s:%d: wrong pixels\n", path, lines);
	}
	fclose(file);
	return matched == ROWS && lines == ROWS + 1;
}
