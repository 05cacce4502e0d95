#include "asset/formats/listing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>
#include <wctype.h>

#include "asset/decoder.h"
#include "draw/hash.h"

#define RESERVE_STEP (256 << 10)

/* Of unfinished copies and downloads, and of what editors and Windows leave behind. */
static const char *const junk_extensions[] = { "part",       "partial",  "filepart", "crdownload",
	                                       "opdownload", "download", "tmp",      "temp",
	                                       "!sync",      "!qb",      "db",       "ini" };

static bool is_junk(const char *name, size_t length)
{
	const char *dot = memrchr(name, '.', length);
	for (size_t i = 0; dot && i < LENGTH(junk_extensions); i++)
		if ((dot[1] | ' ') == junk_extensions[i][0] &&
		    strcasecmp(dot + 1, junk_extensions[i]) == 0)
			return true;
	return name[0] == '.' || name[length - 1] == '~';
}

static locale_t unicode;

static void find_unicode(void)
{
	unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
}

/* For a character of two bytes, as Latin, Greek and Cyrillic letters are. */
static char *put_lower_case(char *key, const uint8_t *name)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, find_unicode);
	wint_t letter = (name[0] & 0x1fU) << 6 | (name[1] & 0x3fU);
	letter = unicode ? towlower_l(letter, unicode) : letter;
	*key++ = (char)(0xc0 | letter >> 6);
	*key++ = (char)(0x80 | (letter & 0x3f));
	return key;
}

static bool is_digit(uint8_t c)
{
	return c >= '0' && c <= '9';
}

/* A number gets its length in front. A dot comes first, so that "a.jpg" is before "a (2).jpg". */
static char *put_key(char *key, const uint8_t *name)
{
	while (*name) {
		if (is_digit(*name)) {
			while (*name == '0' && is_digit(name[1]))
				name++;
			*key++ = '0';
			char *length = key++;
			for (*length = 0; is_digit(*name); ++*length)
				*key++ = (char)*name++;
		} else if ((name[0] & 0xe0) == 0xc0 && (name[1] & 0xc0) == 0x80) {
			key = put_lower_case(key, name);
			name += 2;
		} else {
			uint8_t c = *name++;
			*key++ = (char)(c == '.' ? 1 : c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
		}
	}
	*key++ = '\0';
	return key;
}

static void add_name(struct listing *listing, const char *name, size_t length)
{
	size_t start = listing->text.count, key = start + length + 1;
	array_reserve(&listing->text, key + 3 * length + 1);
	char *text = listing->text.items;
	memcpy(text + start, name, length + 1);
	listing->text.count = (size_t)(put_key(text + key, (const uint8_t *)name) - text);
	uint64_t hash = hash_bytes(length, name, length);
	*array_push(&listing->entries) = (struct listing_entry){ .hash = hash,
		                                                 .name = (uint32_t)start,
		                                                 .key = (uint32_t)key };
	listing->digest += hash;
	listing->resource.bytes =
		listing->text.capacity + listing->entries.capacity * sizeof(struct listing_entry);
}

static void destroy(struct resource *resource)
{
	struct listing *listing = (struct listing *)resource;
	array_for_each(entry, &listing->entries)
		free(entry->fault);
	array_finish(&listing->entries);
	array_finish(&listing->text);
	free(listing);
}

static struct listing *listing_create(void)
{
	struct listing *listing = xcalloc(1, sizeof(*listing));
	listing->resource = (struct resource){ .references = 1, .destroy = destroy };
	return listing;
}

struct listing *listing_of_name(const char *name)
{
	struct listing *listing = listing_create();
	add_name(listing, name, strlen(name));
	return listing;
}

static bool read_names(struct listing *listing, DIR *folder, const struct asset_input *input,
                       struct error *error)
{
	for (size_t reserved = RESERVE_STEP; !*input->cancelled;) {
		errno = 0;
		const struct dirent *entry = readdir(folder);
		if (!entry)
			return !errno || error_set(error, "%s", strerror(errno));
		size_t length = strlen(entry->d_name);
		int type = entry->d_type;
		if ((type != DT_REG && type != DT_LNK && type != DT_UNKNOWN) ||
		    is_junk(entry->d_name, length))
			continue;
		listing->is_cut = listing->entries.count == MAX_FOLDER_FILES;
		if (listing->is_cut)
			return true;
		add_name(listing, entry->d_name, length);
		if (listing->resource.bytes <= reserved)
			continue;
		if (!memory_reserve(input->claim, reserved, error))
			return false;
		reserved *= 2;
	}
	return error_set(error, "cancelled");
}

/* Of a folder that is known only by the copies of its files. */
static struct resource *decode_names(const struct asset_input *input, struct error *error)
{
	struct asset_bytes names;
	struct listing *listing = asset_read_all(&names, input, "a folder's listing",
	                                         MAX_FOLDER_FILES * (NAME_MAX + 1), error)
	                                  ? listing_create()
	                                  : NULL;
	for (size_t at = 0, length; listing && at < names.size; at += length + 1) {
		length = strlen(names.data + at);
		if (length && !is_junk(names.data + at, length))
			add_name(listing, names.data + at, length);
	}
	free(names.data);
	return (struct resource *)listing;
}

static struct resource *decode(const struct asset_input *input, struct error *error)
{
	struct stat file;
	if (fstat(input->descriptor, &file) == 0 && S_ISREG(file.st_mode))
		return decode_names(input, error);
	int descriptor = fcntl(input->descriptor, F_DUPFD_CLOEXEC, 0);
	DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
	if (!folder) {
		error_format(error, "%s", strerror(errno));
		if (descriptor >= 0)
			close(descriptor);
		return NULL;
	}
	rewinddir(folder); /* a client's descriptor may have been read before */
	struct listing *listing = listing_create();
	bool ok = read_names(listing, folder, input, error);
	closedir(folder);
	if (ok)
		return &listing->resource;
	destroy(&listing->resource);
	return NULL;
}

/* A folder's times are too coarse to go by, and on a network they lag. */
const struct asset_decoder listing_decoder = { .decode = decode, .never_cached = true };
