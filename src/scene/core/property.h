#ifndef SCENE_CORE_PROPERTY_H
#define SCENE_CORE_PROPERTY_H

#include "base/asset_kind.h"
#include "base/error.h"
#include "base/resource.h"
#include "draw/color.h"

/*
 * A table of properties describes the members of a struct: an object, or a method's parameters.
 * Validation, get, set and describe all come from these rows. A table ends with an empty row.
 */

#define MAX_COORDINATE 1e7
#define MAX_WORLD_EXTENT 1e9 /* where scaled groups can put things, and still be followed */
#define MAX_MS 8.64e9        /* 100 days */
#define MAX_PROPERTY_NUMBERS 20
#define MAX_PROPERTY_NAMES 256

enum property_type {
	PROPERTY_BOOLEAN,         /* bool */
	PROPERTY_INTEGER,         /* int */
	PROPERTY_NUMBER,          /* double; NaN when unset */
	PROPERTY_NUMBERS,         /* double[count]; the first is NaN when unset */
	PROPERTY_NUMBERS_OR_NAME, /* struct numbers_or_name */
	PROPERTY_COLOR,           /* struct color */
	PROPERTY_CHOICE,          /* an int or enum that indexes `choices`; -1 when unset */
	PROPERTY_STRING,          /* char *, owned */
	PROPERTY_FILE,            /* struct file_value */
	PROPERTY_PALETTE,         /* the same; with no path if it was given as a list */
	PROPERTY_RECORDS,         /* struct records *, owned: up to `count`, made of `fields` */
	PROPERTY_BINDING,         /* struct resource *, owned: requests, opaque to the scene */
	PROPERTY_OBJECT,          /* a pointer that the method looks into by itself */
	PROPERTY_LIST,            /* the same */
};

enum property_flags {
	PROPERTY_REQUIRED = 1 << 0,
	PROPERTY_OPTIONAL = 1 << 1,     /* starts unset, and null unsets it */
	PROPERTY_UNIFORM = 1 << 2,      /* one number may stand for all of the list */
	PROPERTY_ABOVE_MIN = 1 << 3,    /* `min` itself is out of range */
	PROPERTY_SHOWN_AS_ONE = 1 << 4, /* a pair of equal numbers is reported as one */
	PROPERTY_TYPE_ALONE = 1 << 5,   /* "x" may stand for the object {"type": "x"} */
	PROPERTY_FROM_CONTEXT = 1 << 6, /* its default is not in the table, and `help` gives it */
	PROPERTY_READ_ONLY = 1 << 7,    /* has no member, only `derive` */
	PROPERTY_AREA = 1 << 8,         /* [x,y,w,h], with a size above 0 */
	PROPERTY_REFERENCE = 1 << 9,    /* the path of a node in the same stage */
	PROPERTY_CHILDREN = 1 << 10,    /* has no member: it is a list of objects */
	PROPERTY_REACH = 1 << 11,       /* of an effect: how far it draws past its input */
	PROPERTY_NAMES = 1 << 12,       /* a list of texts: one owned block of char *, to a NULL */
	PROPERTY_OR_INDEX = 1 << 13,    /* a whole number may stand for an area, as [n,0,0,0] */
	PROPERTY_BARE = 1 << 14, /* its records have one field, and are written as its value */
	PROPERTY_BY_TRIGGER = 1 << 15, /* a binding for each of several names */
	PROPERTY_INTERLOCKS = 1 << 16, /* it animates, and is checked against other properties */
	PROPERTY_OR_EMPTY = 1 << 17,   /* an area's size may be 0 */
};

struct file_value {
	char *path;
	struct resource *content; /* NULL only while a request is tried before its files are in */
	struct file_value *fallback; /* owned: the next in a list, if the property has a `count` */
};

/* A list of structs. */
struct records {
	size_t count;
	max_align_t items[];
};

static inline size_t records_count(const struct records *records)
{
	return records ? records->count : 0;
}

/* At most one of the two is set. */
struct numbers_or_name {
	double numbers[4];
	char *name;
};

struct property {
	const char *name;
	size_t offset;
	enum property_type type;
	unsigned flags;
	double min, max;
	int count;
	enum asset_kind asset; /* what a file is read as */
	double initial[MAX_PROPERTY_NUMBERS];
	const char *const *choices;    /* ends with NULL */
	const struct property *fields; /* of an object or a record */
	size_t record_size;
	/* Gives the numbers that stand in while the property is unset. */
	void (*derive)(const void *owner, double *numbers);
	const char *unsets; /* a property that gives way when this one is set */
	const char *help;
};

/* Shorthands for rows: { FIELD(struct node, x), COORDINATE, .help = "..." }. */
#define FIELD(owner, member) .name = #member, .offset = offsetof(owner, member)
#define FIELD_NAMED(text, owner, member) .name = (text), .offset = offsetof(owner, member)
#define NUMBER(low, high) .type = PROPERTY_NUMBER, .min = (low), .max = (high)
#define INTEGER(low, high) .type = PROPERTY_INTEGER, .min = (low), .max = (high)
#define NUMBERS(n, low, high) .type = PROPERTY_NUMBERS, .count = (n), .min = (low), .max = (high)
#define COORDINATE NUMBER(-MAX_COORDINATE, MAX_COORDINATE)
#define COORDINATES(n) NUMBERS(n, -MAX_COORDINATE, MAX_COORDINATE)
#define DURATION NUMBER(0, MAX_MS)
#define CHOICE(names) .type = PROPERTY_CHOICE, .choices = (names)
#define FILE_OF(kind) .type = PROPERTY_FILE, .asset = (kind)
#define FILES_OF(kind, most) FILE_OF(kind), .count = (most)
#define PALETTE .type = PROPERTY_PALETTE, .asset = ASSET_PALETTE
#define RECORDS(record, table, most) \
	.type = PROPERTY_RECORDS, .record_size = sizeof(record), .fields = (table), .count = (most)
#define REPORTED(text, kind) .name = (text), .type = (kind), .flags = PROPERTY_READ_ONLY
#define COLOR(r, g, b, a) .type = PROPERTY_COLOR, .initial = { r, g, b, a }

/* Room for a member of any type. */
union value {
	bool boolean;
	int integer;
	double numbers[MAX_PROPERTY_NUMBERS];
	struct color color;
	char *string;
	struct numbers_or_name either;
	struct file_value file;
	struct records *records;
	void *pointer;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `property` is declared, not evaluated. */
#define property_for_each(row, table) for (const struct property *row = (table); row->name; row++)
/* NOLINTEND(bugprone-macro-parentheses) */

const struct property *property_find(const struct property *table, const char *name);
/* `tables` ends with NULL. */
const struct property *property_find_in(const struct property *const *tables, const char *name);
/* Adds the name that was likely meant, if there is one, to the message. */
void property_suggest(const struct property *const *tables, const char *typed, struct error *error);

/* Gives every member its initial value. */
void properties_init(const struct property *table, void *owner);
/* Frees what the members own. */
void properties_finish(const struct property *table, void *owner);

union value property_initial(const struct property *property);
/* The member as it is. The result borrows from `owner`. */
union value property_read(const struct property *property, const void *owner);
/* The same as a client sees it, derived if need be. */
union value property_get(const struct property *property, const void *owner);
/* Exchanges the member with `value`, and so who owns what. Returns whether they differed. */
bool property_swap(const struct property *property, void *owner, union value *value);

/* Whether its value is a struct file_value. */
static inline bool property_takes_file(const struct property *property)
{
	return property->type == PROPERTY_FILE || property->type == PROPERTY_PALETTE;
}

bool value_is_unset(const struct property *property, const union value *value);
void value_finish(const struct property *property, union value *value);

#endif
