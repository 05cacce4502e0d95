#include <png.h>
#include <string.h>

#include "asset/picture/png_animation.h"
#include "asset/picture/png_chunks.h"

struct reader {
	struct asset_stream stream;
	struct png_extras extras;
	struct picture *picture;
	struct error *error;
	png_structp png;
	png_infop info;
	uint8_t *row;
	bool is_indexed;
};

static void handle_error(png_structp png, const char *message)
{
	struct reader *reader = png_get_error_ptr(png);
	if (strcasestr(message, "memory"))
		error_format(reader->error, "not enough memory to read a PNG picture");
	else
		error_format(reader->error, "a damaged PNG picture: %s", message);
	png_longjmp(png, 1);
}

/* libpng warns of flaws that it has coped with. Versions differ on whether this is one. */
static void handle_warning(png_structp png, const char *message)
{
	if (strcmp(message, "IEND: CRC error") == 0)
		handle_error(png, message);
}

static void handle_read(png_structp png, uint8_t *to, size_t size)
{
	if (!asset_stream_read(png_get_io_ptr(png), to, size))
		png_longjmp(png, 1);
}

static void read_header(struct reader *reader)
{
	png_structp png = reader->png;
	png_set_read_fn(png, &reader->stream, handle_read);
	/* picture_begin has the limits, and better words for them. */
	png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
	/* Of the optional chunks libpng reads only tRNS. Others, of any size, are passed over. */
	png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
	png_set_chunk_malloc_max(png, 0);
	png_read_info(png, reader->info);
}

static void ask_for_rgba(struct reader *reader)
{
	png_set_expand(reader->png);
	png_set_scale_16(reader->png);
	png_set_gray_to_rgb(reader->png);
	png_set_add_alpha(reader->png, 0xff, PNG_FILLER_AFTER);
	png_read_update_info(reader->png, reader->info);
}

static bool ask_for_indices(struct reader *reader)
{
	png_colorp entries = NULL;
	png_bytep alphas = NULL;
	int count = 0, alpha_count = 0;
	png_get_PLTE(reader->png, reader->info, &entries, &count);
	png_get_tRNS(reader->png, reader->info, &alphas, &alpha_count, NULL);
	struct color colors[PNG_MAX_PALETTE_LENGTH];
	for (int i = 0; i < count; i++)
		colors[i] = (struct color){ entries[i].red, entries[i].green, entries[i].blue,
			                    i < alpha_count ? alphas[i] : 255 };
	png_set_packing(reader->png);
	png_read_update_info(reader->png, reader->info);
	return picture_set_palette(reader->picture, colors, count, reader->error);
}

static bool read_rows(struct reader *reader, struct picture_row row, int y_step, int height)
{
	for (; row.count > 0 && row.y < height; row.y += y_step) {
		png_read_row(reader->png, row.pixels, NULL);
		if (reader->is_indexed ? !picture_add_indices(reader->picture, &row, reader->error)
		                       : !picture_add_row(reader->picture, &row, reader->error))
			return false;
	}
	return true;
}

/* Each pass is read as a small picture. libpng could join them, but only at the full size. */
static bool read_passes(struct reader *reader, int width, int height)
{
	for (int pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
		struct picture_row row = {
			.pixels = reader->row,
			.x = PNG_PASS_START_COL(pass),
			.y = PNG_PASS_START_ROW(pass),
			.step = PNG_PASS_COL_OFFSET(pass),
			.count = PNG_PASS_COLS(width, pass),
		};
		if (!read_rows(reader, row, PNG_PASS_ROW_OFFSET(pass), height))
			return false;
	}
	return true;
}

static bool read_file(struct reader *reader)
{
	read_header(reader);
	uint32_t width = png_get_image_width(reader->png, reader->info);
	uint32_t height = png_get_image_height(reader->png, reader->info);
	bool in_order = png_get_interlace_type(reader->png, reader->info) == PNG_INTERLACE_NONE;
	const struct asset_input *input = reader->stream.input;
	png_find_extras(&reader->extras, input);
	struct picture_header header = { .width = width,
		                         .height = height,
		                         .in_order = in_order,
		                         .orientation = reader->extras.orientation };
	if (reader->extras.frames > 1)
		return png_read_animation(reader->picture, input, header, &reader->extras,
		                          reader->error);
	if (!picture_begin(reader->picture, &header, reader->error))
		return false;
	png_read_profile(reader->picture, input, &reader->extras);

	reader->is_indexed =
		png_get_color_type(reader->png, reader->info) == PNG_COLOR_TYPE_PALETTE;
	if (!reader->is_indexed)
		ask_for_rgba(reader);
	else if (!ask_for_indices(reader))
		return false;
	reader->row = png_malloc(reader->png, 4 * (size_t)width);
	struct picture_row first = { .pixels = reader->row, .step = 1, .count = (int)width };
	if (in_order ? !read_rows(reader, first, 1, (int)height)
	             : !read_passes(reader, (int)width, (int)height))
		return false;
	png_read_end(reader->png, NULL);
	return true;
}

/* Kept apart, so that the jump returns to a function with no variables to lose. */
static bool try_reading(struct reader *reader)
{
	if (setjmp(png_jmpbuf(reader->png)))
		return false;
	return read_file(reader);
}

bool picture_read_png(struct picture *picture, const struct asset_input *input, struct error *error)
{
	struct reader reader = { .stream = { input, "PNG", .error = error },
		                 .picture = picture,
		                 .error = error };
	reader.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reader, handle_error,
	                                    handle_warning);
	reader.info = png_create_info_struct(reader.png);
	bool complete = reader.info ? try_reading(&reader)
	                            : error_set(error, "not enough memory to read a PNG picture");
	png_free(reader.png, reader.row);
	png_destroy_read_struct(&reader.png, &reader.info, NULL);
	return complete;
}
