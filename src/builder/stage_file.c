/* Stage files: what they have beyond `add`'s parameters. */
#include "builder/stage_file.h"

#include <math.h>
#include <string.h>

#include "asset/formats/document.h"
#include "builder/animation.h"
#include "builder/builder.h"
#include "server/value.h"

#define FORMAT_VERSION 1

struct file_header {
	char *schema, *path, *name, *type;
	json_t *children, *animations;
	int version;
};

const struct property stage_file_keys[] = {
	{ FIELD(struct file_header, version), INTEGER(1, FORMAT_VERSION), .initial = { 1 },
	  .help = "The version of the format" },
	{ FIELD_NAMED("$schema", struct file_header, schema), .type = PROPERTY_STRING },
	{ FIELD(struct file_header, path), .type = PROPERTY_STRING },
	{ FIELD(struct file_header, name), .type = PROPERTY_STRING },
	{ FIELD(struct file_header, type), .type = PROPERTY_STRING },
	{ FIELD(struct file_header, children), .type = PROPERTY_LIST },
	{ ANIMATIONS_KEY(struct file_header) },
	{ 0 },
};

static bool read_header(struct transaction *transaction, json_t *json, struct file_header *header)
{
	struct error *error = &transaction->error;
	if (!json_is_object(json))
		return error_set(error,
		                 "a stage file is one JSON object, as {\"children\": []} is");

	if (json_is_array(json_object_get(json, "items")))
		return error_set(error, "this is a playlist, not a stage; give it to \"playlist\"");

	double version = json_number_value(json_object_get(json, "version"));
	if (version > FORMAT_VERSION && version == floor(version)) {
		error_format(error,
		             "the file has format version %g, and this scanstaged reads only up to "
		             "%d; update scanstage",
		             version, FORMAT_VERSION);
		return build_fault_at(transaction, json, "version");
	}
	if (!build_read_fields(transaction, stage_file_keys, header, json))
		return false;
	if (!header->type || strcmp(header->type, stage_type.name) == 0)
		return true;
	error_format(error, "a stage file's \"type\" must be \"stage\", not \"%s\"", header->type);
	return build_fault_at(transaction, json, "type");
}

/* What the stage is called if `load` gives it no name. */
static char *own_name(const struct file_header *header, const char *path)
{
	if (header->path || header->name)
		return xstrdup(header->path ? header->path : header->name);
	const char *base = basename(path), *dot = strrchr(base, '.');
	char *stem = dot && dot > base ? xasprintf("%.*s", (int)(dot - base), base) : xstrdup(base);
	/* A file's name need not be UTF-8, but clients must be able to send a stage's. */
	json_t *text = text_to_json(stem);
	char *name = xstrdup(json_string_value(text));
	json_decref(text);
	free(stem);
	return name;
}

/* Where `path` would start in the stage, were the stage called `name`. */
static const char *path_within(struct stage *stage, const char *name, const char *path)
{
	size_t length = strlen(name);
	if (strncmp(path, name, length) != 0 || path[length] != '/')
		return path;
	/* A group may have the stage's name. */
	const char *rest = path + length + 1;
	bool is_in_group = !object_find(&stage->object, rest, strlen(rest), NULL) &&
	                   object_find(&stage->object, path, strlen(path), NULL);
	return is_in_group ? path : rest;
}

/* Makes a reference lead where it would have, had the stage kept the name in its file. */
static bool settle_reference(struct transaction *transaction, struct stage *stage, const char *name,
                             const struct build_reference *reference)
{
	const struct property *property = reference->property;
	const char *path = json_string_value(json_object_get(reference->json, property->name));
	const char *within = path_within(stage, name, path);
	const struct object *meant = object_find(&stage->object, within, strlen(within), NULL);
	if (within != path || (meant && meant != stage_find(stage, path, NULL))) {
		union value value = property_initial(property);
		*(property->type == PROPERTY_STRING ? &value.string : &value.either.name) =
			xasprintf("%s/%s", stage->object.name, within);
		scene_set(transaction->scene, reference->object, property, value);
	}
	return scene_check_reference(reference->object, property, &transaction->error) ||
	       build_fault_at(transaction, reference->json, property->name);
}

static struct stage *build_stage(struct transaction *transaction, json_t *json, const char *path,
                                 const char *name)
{
	struct file_header header = { 0 };
	struct stage *stage = NULL;
	if (read_header(transaction, json, &header)) {
		char *own = own_name(&header, path);
		stage = (struct stage *)build_typed_object(transaction, transaction->scene->root,
		                                           &stage_type, name ? name : own, json,
		                                           stage_file_keys);
		array_for_each(reference, &transaction->source->references)
			if (stage && !settle_reference(transaction, stage, own, reference))
				stage = NULL;
		free(own);
	}
	properties_finish(stage_file_keys, &header);
	return stage;
}

bool load_stage_file(struct transaction *transaction, const char *path, const char *name,
                     struct stage **stage)
{
	const struct document *document;
	*stage = NULL;
	if (!build_read_document(transaction, path, &document))
		return false;
	transaction->incomplete |= !document;
	if (!document)
		return true;

	struct build_source source;
	build_source_begin(transaction, &source, path);
	*stage = build_stage(transaction, document->root, path, name);
	if (*stage) {
		(*stage)->file = file_access_full_path(transaction->files.access, path);
		(*stage)->is_trusted = transaction->is_trusted;
	}
	return build_source_end(transaction, document, path, *stage);
}
