#include "shell/content.h"

#include "asset/formats/arrival.h"
#include "builder/source.h"
#include "shell/folder.h"

enum content content_detect(struct transaction *transaction, const char *path)
{
	bool is_folder;
	if (!folder_detect(transaction, path, &is_folder))
		return CONTENT_UNKNOWN;
	if (is_folder)
		return CONTENT_PLAYLIST;

	struct asset_query query = { .kind = ASSET_ARRIVAL, .path = path };
	struct resource *arrival;
	if (!transaction_load(transaction, &query, &arrival))
		return CONTENT_STAGE;
	if (!arrival)
		return CONTENT_UNKNOWN;
	if (((const struct arrival *)arrival)->is_media)
		return CONTENT_PICTURE;

	const struct document *document;
	if (!build_read_document(transaction, path, &document))
		return CONTENT_STAGE;
	if (!document)
		return CONTENT_UNKNOWN;
	return json_object_get(document->root, "items") || json_object_get(document->root, "folder")
	               ? CONTENT_PLAYLIST
	               : CONTENT_STAGE;
}
