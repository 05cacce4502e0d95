/* Turns Tiled's XML into the shape of its JSON, so that the meaning is written only once. */
#include <expat.h>
#include <string.h>

#include "asset/tiled/tiled_reader.h"

/* An Expat that has the wider calls deprecates the others. */
#if HAVE_DECL_XML_GETCURRENTLINENUMBER64
#define XML_GetCurrentLineNumber XML_GetCurrentLineNumber64
#define XML_GetCurrentColumnNumber XML_GetCurrentColumnNumber64
#endif

#define MAX_XML_SIZE (32 << 20)
#define READ_SIZE (64 << 10)
/* Each takes about a kilobyte. A layer's <tile> elements take far less, and do not count. */
#define MAX_ELEMENTS 200000
/* What they take once they are JSON. Text is gathered, copied, and then decoded. */
#define ELEMENT_BYTES 400
#define ATTRIBUTE_BYTES 200
#define TEXT_COPIES 4

enum placing {
	AS_ITEM,    /* of the list `key` */
	AS_MEMBER,  /* called `key` */
	AS_WRAPPER, /* its attributes and children are its parent's */
	AS_IMAGE,   /* the same, under other names */
	AS_CELL,    /* a gid in the list `key` */
};

/* The first rule that fits applies. An element with none is skipped, with all that is in it. */
static const struct rule {
	const char *element, *parent;
	enum placing placing;
	const char *key, *type, *text_key;
} rules[] = {
	{ "tile", "data", AS_CELL, .key = "data" },
	{ "tile", "chunk", AS_CELL, .key = "data" },
	{ "tile", "tileset", AS_ITEM, .key = "tiles" },
	{ "tileset", "map", AS_ITEM, .key = "tilesets" },
	{ "tileset", "template", AS_MEMBER, .key = "tileset" },
	{ "tileoffset", "tileset", AS_MEMBER, .key = "tileoffset" },
	{ "animation", "tile", .placing = AS_WRAPPER },
	{ "frame", "animation", AS_ITEM, .key = "animation" },
	{ "image", NULL, .placing = AS_IMAGE },
	{ "layer", NULL, AS_ITEM, "layers", .type = "tilelayer" },
	{ "imagelayer", NULL, AS_ITEM, "layers", .type = "imagelayer" },
	{ "objectgroup", NULL, AS_ITEM, "layers", .type = "objectgroup" },
	{ "group", NULL, AS_ITEM, "layers", .type = "group" },
	{ "data", "layer", AS_WRAPPER, .text_key = "data" },
	{ "chunk", "data", AS_ITEM, "chunks", .text_key = "data" },
	{ "object", "objectgroup", AS_ITEM, .key = "objects" },
	{ "object", "template", AS_MEMBER, .key = "object" },
	{ "ellipse", "object", AS_MEMBER, .key = "ellipse" },
	{ "capsule", "object", AS_MEMBER, .key = "capsule" },
	{ "point", "object", AS_MEMBER, .key = "point" },
	{ "polygon", "object", AS_MEMBER, .key = "polygon" },
	{ "polyline", "object", AS_MEMBER, .key = "polyline" },
	{ "text", "object", AS_MEMBER, "text", .text_key = "text" },
	{ "properties", NULL, .placing = AS_WRAPPER },
	{ "property", "properties", AS_ITEM, "properties", .text_key = "value" },
};

struct open_element {
	const char *name, *text_key;
	json_t *json; /* borrowed; NULL if it is skipped */
};

struct converter {
	XML_Parser parser;
	struct memory_claim *claim;
	struct error shortage;
	json_t *root;
	char *root_name;
	struct open_element open[MAX_TILED_DEPTH];
	int depth, elements;
	ARRAY(char) text; /* since the last start tag */
	const char *refusal;
};

static void refuse(struct converter *converter, const char *why)
{
	converter->refusal = why;
	XML_StopParser(converter->parser, XML_FALSE);
}

static const struct rule *find_rule(const char *element, const char *parent)
{
	for (const struct rule *rule = rules; rule < rules + LENGTH(rules); rule++)
		if (strcmp(rule->element, element) == 0 &&
		    (!rule->parent || strcmp(rule->parent, parent) == 0))
			return rule;
	return NULL;
}

static void set_attributes(json_t *json, const char **attributes)
{
	for (; *attributes; attributes += 2)
		json_object_set_new(json, attributes[0], json_string(attributes[1]));
}

static json_t *attribute(const char **attributes, const char *name, const char *fallback)
{
	while (*attributes && strcmp(*attributes, name) != 0)
		attributes += 2;
	return json_string(*attributes ? attributes[1] : fallback);
}

static json_t *make_object(struct converter *converter, const char **attributes, const char *type)
{
	if (++converter->elements > MAX_ELEMENTS)
		refuse(converter, "the file may have at most 200,000 elements");
	size_t bytes = ELEMENT_BYTES;
	for (const char **name = attributes; *name; name += 2)
		bytes += ATTRIBUTE_BYTES;
	if (!memory_reserve(converter->claim, bytes, &converter->shortage))
		refuse(converter, converter->shortage.message);
	json_t *json = json_pack("{sI}", XML_LINE_KEY,
	                         (json_int_t)XML_GetCurrentLineNumber(converter->parser));
	set_attributes(json, attributes);
	if (type)
		json_object_set_new(json, "type", json_string(type));
	return json;
}

static void append(json_t *owner, const char *key, json_t *item)
{
	if (!json_is_array(json_object_get(owner, key)))
		json_object_set_new(owner, key, json_array());
	json_array_append_new(json_object_get(owner, key), item);
}

/* Returns what takes the element's children. */
static json_t *place(struct converter *converter, const struct rule *rule, json_t *owner,
                     const char **attributes)
{
	json_t *json = NULL;
	switch (rule->placing) {
	case AS_ITEM:
		json = make_object(converter, attributes, rule->type);
		append(owner, rule->key, json);
		break;
	case AS_MEMBER:
		json = make_object(converter, attributes, rule->type);
		json_object_set_new(owner, rule->key, json);
		break;
	case AS_WRAPPER:
		set_attributes(owner, attributes);
		return owner;
	case AS_IMAGE:
		json_object_set_new(owner, "image", attribute(attributes, "source", ""));
		json_object_set_new(owner, "transparentcolor", attribute(attributes, "trans", ""));
		break;
	case AS_CELL:
		append(owner, rule->key, attribute(attributes, "gid", "0"));
		break;
	}
	return json;
}

static void start_element(void *data, const char *name, const char **attributes)
{
	struct converter *converter = data;
	converter->text.count = 0;
	if (converter->depth == MAX_TILED_DEPTH) {
		refuse(converter, "elements may nest at most 64 deep");
		return;
	}
	struct open_element *element = &converter->open[converter->depth++];
	if (converter->depth == 1) {
		converter->root = make_object(converter, attributes, name);
		converter->root_name = xstrdup(name);
		*element = (struct open_element){ converter->root_name, .json = converter->root };
		return;
	}
	const struct open_element *parent = element - 1;
	const struct rule *rule = parent->json ? find_rule(name, parent->name) : NULL;
	*element = (struct open_element){ 0 };
	if (rule)
		*element =
			(struct open_element){ rule->element, rule->text_key,
			                       place(converter, rule, parent->json, attributes) };
}

static void end_element(void *data, const char *name)
{
	struct converter *converter = data;
	if (converter->refusal)
		return;
	const struct open_element *element = &converter->open[--converter->depth];
	if (element->text_key && converter->text.count &&
	    !json_object_get(element->json, element->text_key))
		json_object_set_new(element->json, element->text_key,
		                    json_stringn(converter->text.items, converter->text.count));
	converter->text.count = 0;
}

static void add_text(void *data, const char *text, int length)
{
	struct converter *converter = data;
	array_reserve(&converter->text, converter->text.count + (size_t)length);
	memcpy(converter->text.items + converter->text.count, text, (size_t)length);
	converter->text.count += (size_t)length;
}

/* Old maps name a DTD, which is harmless. One in the file could make it expand without end. */
static void start_doctype(void *data, const char *name, const char *system, const char *public,
                          int has_internal_subset)
{
	if (has_internal_subset)
		refuse(data, "a Tiled file declares no entities; remove its DOCTYPE");
}

static bool explain(const struct converter *converter, bool at_end, struct error *error)
{
	if (converter->refusal)
		return error_set(error, "%s", converter->refusal);
	if (at_end)
		return error_set(error, "the file ends too soon; is an element left open?");
	return error_set(error, "not XML: %s, at column %lu",
	                 XML_ErrorString(XML_GetErrorCode(converter->parser)),
	                 (unsigned long)XML_GetCurrentColumnNumber(converter->parser) + 1);
}

static bool feed(struct converter *converter, const struct asset_input *input, struct error *error)
{
	char buffer[READ_SIZE];
	ssize_t length;
	off_t offset = 0;
	do {
		length = asset_read(input, buffer, (size_t)MIN(READ_SIZE, input->size - offset),
		                    &offset, error);
		if (length < 0)
			return false;
		if (XML_Parse(converter->parser, buffer, (int)length, !length) != XML_STATUS_OK) {
			*input->error_line = (int)XML_GetCurrentLineNumber(converter->parser);
			return explain(converter, !length, error);
		}
	} while (length > 0);
	return true;
}

json_t *tiled_parse_xml(const struct asset_input *input, struct error *error)
{
	if (input->size > MAX_XML_SIZE) {
		error_format(error, "an XML file may be at most %d MiB long; compress its layers",
		             MAX_XML_SIZE >> 20);
		return NULL;
	}
	if (!memory_reserve(input->claim, TEXT_COPIES * (size_t)input->size, error))
		return NULL;
	struct converter converter = { .parser = XML_ParserCreate(NULL), .claim = input->claim };
	if (!converter.parser)
		abort();
	XML_SetUserData(converter.parser, &converter);
	XML_SetElementHandler(converter.parser, start_element, end_element);
	XML_SetCharacterDataHandler(converter.parser, add_text);
	XML_SetStartDoctypeDeclHandler(converter.parser, start_doctype);
	bool ok = feed(&converter, input, error);
	XML_ParserFree(converter.parser);
	array_finish(&converter.text);
	free(converter.root_name);
	if (ok)
		return converter.root;
	json_decref(converter.root);
	return NULL;
}
