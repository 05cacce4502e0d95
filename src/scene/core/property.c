#include "scene/core/property.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/suggest.h"

static size_t member_size(const struct property *property)
{
	if (property->flags & (PROPERTY_READ_ONLY | PROPERTY_CHILDREN))
		return 0;
	switch (property->type) {
	case PROPERTY_BOOLEAN:
		return sizeof(bool);
	case PROPERTY_INTEGER:
	case PROPERTY_CHOICE:
		return sizeof(int);
	case PROPERTY_NUMBER:
		return sizeof(double);
	case PROPERTY_NUMBERS:
		return (size_t)property->count * sizeof(double);
	case PROPERTY_NUMBERS_OR_NAME:
		return sizeof(struct numbers_or_name);
	case PROPERTY_COLOR:
		return sizeof(struct color);
	case PROPERTY_FILE:
	case PROPERTY_PALETTE:
		return sizeof(struct file_value);
	default:
		return sizeof(void *);
	}
}

union value property_read(const struct property *property, const void *owner)
{
	union value value = { .numbers = { 0 } };
	memcpy(&value, (const char *)owner + property->offset, member_size(property));
	return value;
}

static void write_member(const struct property *property, void *owner, const union value *value)
{
	memcpy((char *)owner + property->offset, value, member_size(property));
}

const struct property *property_find(const struct property *table, const char *name)
{
	property_for_each(property, table)
		if (*property->name == *name && strcmp(property->name, name) == 0)
			return property;
	return NULL;
}

const struct property *property_find_in(const struct property *const *tables, const char *name)
{
	const struct property *property = NULL;
	while (!property && *tables)
		property = property_find(*tables++, name);
	return property;
}

static bool suggest_near(const struct property *const *tables, const char *typed,
                         struct error *error)
{
	struct suggestion suggestion = { .typed = typed };
	for (; *tables; tables++)
		property_for_each(property, *tables)
			suggestion_offer(&suggestion, property->name);
	return suggestion_append(&suggestion, error);
}

/* Failing all of it, its last word and then its first: "from_date" is "dates", "on_tap" is "on". */
void property_suggest(const struct property *const *tables, const char *typed, struct error *error)
{
	const char *last_gap = strrchr(typed, '_');
	if (suggest_near(tables, typed, error) || !last_gap ||
	    suggest_near(tables, last_gap + 1, error))
		return;
	char *first = xstrdup(typed);
	*strchr(first, '_') = '\0';
	suggest_near(tables, first, error);
	free(first);
}

/* Touches only as much of `value` as the member has, since a whole one is slow to clear. */
static void fill_initial(const struct property *property, union value *value)
{
	const double *initial = property->initial;
	bool unset = property->flags & PROPERTY_OPTIONAL;
	switch (property->type) {
	case PROPERTY_BOOLEAN:
		value->boolean = initial[0] != 0;
		break;
	case PROPERTY_INTEGER:
	case PROPERTY_CHOICE:
		value->integer = unset ? -1 : (int)initial[0];
		break;
	case PROPERTY_NUMBER:
	case PROPERTY_NUMBERS:
	case PROPERTY_NUMBERS_OR_NAME:
		memcpy(value->numbers, initial, sizeof(property->initial));
		if (unset)
			value->numbers[0] = NAN;
		break;
	case PROPERTY_COLOR:
		value->color = (struct color){ (uint8_t)initial[0], (uint8_t)initial[1],
			                       (uint8_t)initial[2], (uint8_t)initial[3] };
		break;
	default:
		value->file = (struct file_value){ 0 };
		break;
	}
}

union value property_initial(const struct property *property)
{
	union value value = { .numbers = { 0 } };
	fill_initial(property, &value);
	return value;
}

void properties_init(const struct property *table, void *owner)
{
	union value value;
	property_for_each(property, table) {
		fill_initial(property, &value);
		write_member(property, owner, &value);
	}
}

void properties_finish(const struct property *table, void *owner)
{
	union value value = { .numbers = { 0 } };
	property_for_each(property, table) {
		size_t size = member_size(property);
		memcpy(&value, (const char *)owner + property->offset, size);
		if (size)
			value_finish(property, &value);
	}
}

union value property_get(const struct property *property, const void *owner)
{
	union value value = property_read(property, owner);
	if (property->derive &&
	    ((property->flags & PROPERTY_READ_ONLY) || value_is_unset(property, &value)))
		property->derive(owner, value.numbers);
	return value;
}

bool property_swap(const struct property *property, void *owner, union value *value)
{
	union value old = property_read(property, owner);
	bool differs = memcmp(&old, value, member_size(property)) != 0;
	write_member(property, owner, value);
	*value = old;
	return differs;
}

bool value_is_unset(const struct property *property, const union value *value)
{
	switch (property->type) {
	case PROPERTY_BOOLEAN:
	case PROPERTY_INTEGER:
	case PROPERTY_COLOR:
		return false;
	case PROPERTY_CHOICE:
		return value->integer < 0;
	case PROPERTY_NUMBER:
	case PROPERTY_NUMBERS:
		return isnan(value->numbers[0]);
	case PROPERTY_NUMBERS_OR_NAME:
		return isnan(value->numbers[0]) && !value->either.name;
	case PROPERTY_FILE:
		return !value->file.path;
	case PROPERTY_PALETTE:
		return !value->file.path && !value->file.content;
	default:
		return !value->pointer;
	}
}

static void file_value_finish(struct file_value *file)
{
	if (file->fallback)
		file_value_finish(file->fallback);
	free(file->fallback);
	free(file->path);
	resource_unref(file->content);
}

static void records_destroy(const struct property *property, struct records *records)
{
	for (size_t i = 0; records && i < records->count; i++)
		properties_finish(property->fields,
		                  (char *)records->items + i * property->record_size);
	free(records);
}

void value_finish(const struct property *property, union value *value)
{
	if (property->type == PROPERTY_STRING) {
		free(value->string);
	} else if (property->type == PROPERTY_NUMBERS_OR_NAME) {
		free(value->either.name);
	} else if (property->type == PROPERTY_RECORDS) {
		records_destroy(property, value->records);
	} else if (property->type == PROPERTY_BINDING) {
		resource_unref(value->pointer);
	} else if (property->flags & PROPERTY_NAMES) {
		free(value->pointer);
	} else if (property_takes_file(property)) {
		file_value_finish(&value->file);
	}
}
