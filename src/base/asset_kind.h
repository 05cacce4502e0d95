#ifndef BASE_ASSET_KIND_H
#define BASE_ASSET_KIND_H

/* What a file is read as, and so which resource comes of it. */
enum asset_kind {
	ASSET_IMAGE,    /* gives a struct image */
	ASSET_VIDEO,    /* gives a struct image of the first frame, which has the `video` */
	ASSET_SLIDE,    /* either of those two, by what the file holds */
	ASSET_SOUND,    /* gives a struct sound_file */
	ASSET_SHEET,    /* gives a struct sheet */
	ASSET_PRESENCE, /* is opened but not read, and gives a bare resource */
	ASSET_FOLDER,   /* is only looked up, and gives its settled name as a struct text_file */
	ASSET_DOCUMENT, /* gives a struct document */
	ASSET_FONT,     /* gives a struct font */
	ASSET_FAMILY,   /* is a font's name and no path, and gives a struct font_search */
	ASSET_TEXT,     /* gives a struct text_file */
	ASSET_SHADER,   /* the same, and may be longer */
	ASSET_PALETTE,  /* gives a struct palette */
	ASSET_MAP,      /* gives a struct map_file; a property holds a struct level */
	ASSET_TILESET,  /* gives a struct tileset_file */
	ASSET_TEMPLATE, /* gives a struct template_file */
	ASSET_MODEL,    /* gives a struct model */
	ASSET_RAW,      /* gives a struct raw_file */
	ASSET_LISTING,  /* is a folder, with a slash at its end, and gives a struct listing */
	ASSET_ARRIVAL,  /* is a file in such a folder, and gives a struct arrival */
};

#endif
