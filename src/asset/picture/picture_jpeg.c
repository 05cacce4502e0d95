#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

#include "asset/picture/packed_scans.h"
#include "asset/picture/picture.h"
#include "base/alloc.h"

/* A progressive picture is held whole, at up to two bytes a sample, at any wanted size. */
#define MAX_MEMORY (256 << 20)
/* Above this it is worth the time to pack them. */
#define MAX_UNPACKED (64 << 20)
/* Each scan is a pass over all of that. Encoders write about ten. */
#define MAX_SCANS 100
#define MAX_REDUCTION 8
#define ICC_SIGNATURE "ICC_PROFILE"

struct reader {
	struct packed_scans scans; /* first, where `client_data` points */
	struct jpeg_decompress_struct jpeg;
	struct jpeg_error_mgr errors;
	struct jpeg_source_mgr source;
	struct jpeg_progress_mgr progress;
	jmp_buf failed;

	const struct asset_input *input;
	struct picture *picture;
	struct error *error;
	off_t offset;
	bool ran_out, has_exif;
	struct orientation orientation;
	struct {
		uint8_t *bytes;
		size_t size;
		int parts;
	} icc;
	struct color_profile *inks;
	uint8_t buffer[32 << 10], segment[UINT16_MAX];
};

#define FAIL(reader, ...) (error_format((reader)->error, __VA_ARGS__), longjmp((reader)->failed, 1))

static bool refuse_truncated(struct reader *reader)
{
	return error_set(reader->error, "a truncated JPEG picture: the file ends after %jd bytes",
	                 (intmax_t)reader->offset);
}

static void handle_error(j_common_ptr jpeg)
{
	struct reader *reader = jpeg->client_data;
	char message[JMSG_LENGTH_MAX];
	jpeg->err->format_message(jpeg, message);
	if (reader->ran_out)
		refuse_truncated(reader);
	else if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
		error_format(reader->error, "not enough memory to read a JPEG picture");
	else if (jpeg->err->msg_code == JERR_NO_BACKING_STORE)
		error_format(reader->error,
		             "a progressive JPEG of %ux%u needs more than %d MB to decode; save it "
		             "smaller, or as a baseline JPEG",
		             reader->jpeg.image_width, reader->jpeg.image_height, MAX_MEMORY >> 20);
	else
		error_format(reader->error, "a damaged or unusual JPEG picture: %s", message);
	longjmp(reader->failed, 1);
}

/* After these warnings libjpeg would make pixels up. The others are of flaws that do no harm. */
static void handle_message(j_common_ptr jpeg, int level)
{
	int code = jpeg->err->msg_code;
	if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)
		handle_error(jpeg);
}

static void handle_progress(j_common_ptr jpeg)
{
	struct reader *reader = jpeg->client_data;
	if (*reader->input->cancelled)
		FAIL(reader, "cancelled");
	if (reader->jpeg.input_scan_number > MAX_SCANS)
		FAIL(reader, "a JPEG picture has up to %d scans", MAX_SCANS);
}

static void reserve(j_common_ptr jpeg, size_t bytes)
{
	struct reader *reader = jpeg->client_data;
	if (!memory_reserve(reader->input->claim, bytes, reader->error))
		longjmp(reader->failed, 1);
}

static boolean fill_buffer(j_decompress_ptr jpeg)
{
	static const uint8_t end_marker[] = { 0xff, JPEG_EOI };
	struct reader *reader = jpeg->client_data;
	handle_progress((j_common_ptr)jpeg);
	if (reader->ran_out)
		handle_error((j_common_ptr)jpeg);
	ssize_t count = asset_read(reader->input, reader->buffer, sizeof(reader->buffer),
	                           &reader->offset, reader->error);
	if (count < 0)
		longjmp(reader->failed, 1);
	/* Some writers leave out only the end marker. If more is missing, libjpeg warns. */
	reader->ran_out = count == 0;
	reader->source.next_input_byte = reader->ran_out ? end_marker : reader->buffer;
	reader->source.bytes_in_buffer = reader->ran_out ? sizeof(end_marker) : (size_t)count;
	return TRUE;
}

static uint8_t read_byte(struct reader *reader)
{
	if (reader->source.bytes_in_buffer == 0)
		fill_buffer(&reader->jpeg);
	reader->source.bytes_in_buffer--;
	return *reader->source.next_input_byte++;
}

static void skip_bytes(j_decompress_ptr jpeg, long count)
{
	for (; count > 0; count--)
		read_byte(jpeg->client_data);
}

static void do_nothing(j_decompress_ptr jpeg)
{
}

/* jpeg_save_markers would keep every such segment, however many there are. */
static unsigned read_segment(struct reader *reader)
{
	unsigned length = (unsigned)read_byte(reader) << 8;
	length |= read_byte(reader);
	unsigned size = 0;
	while (size + 2 < length)
		reader->segment[size++] = read_byte(reader);
	return size;
}

static boolean read_app1(j_decompress_ptr jpeg)
{
	struct reader *reader = jpeg->client_data;
	unsigned size = read_segment(reader);
	if (!reader->has_exif)
		reader->has_exif =
			orientation_from_exif(&reader->orientation, reader->segment, size);
	return TRUE;
}

/* A profile comes in parts, each after its number and their count. */
static boolean read_app2(j_decompress_ptr jpeg)
{
	struct reader *reader = jpeg->client_data;
	size_t size = read_segment(reader), start = sizeof(ICC_SIGNATURE) + 2;
	if (size <= start || memcmp(reader->segment, ICC_SIGNATURE, sizeof(ICC_SIGNATURE)) != 0 ||
	    reader->segment[start - 2] != reader->icc.parts + 1 ||
	    reader->icc.size > MAX_PROFILE_SIZE)
		return TRUE;
	size -= start;
	reader->icc.bytes = xreallocarray(reader->icc.bytes, reader->icc.size + size, 1);
	memcpy(reader->icc.bytes + reader->icc.size, reader->segment + start, size);
	reader->icc.size += size;
	reader->icc.parts++;
	return TRUE;
}

static void read_header(struct reader *reader)
{
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	jpeg_create_decompress(jpeg);
	reader->source = (struct jpeg_source_mgr){
		.init_source = do_nothing,
		.fill_input_buffer = fill_buffer,
		.skip_input_data = skip_bytes,
		.resync_to_restart = jpeg_resync_to_restart,
		.term_source = do_nothing,
	};
	reader->progress.progress_monitor = handle_progress;
	jpeg->src = &reader->source;
	jpeg->progress = &reader->progress;
	jpeg->mem->max_memory_to_use = MAX_MEMORY;
	jpeg_set_marker_processor(jpeg, JPEG_APP0 + 1, read_app1);
	jpeg_set_marker_processor(jpeg, JPEG_APP0 + 2, read_app2);
	jpeg_read_header(jpeg, TRUE);
}

/* Adobe's files, which are nearly all, hold what each ink leaves of white and not the ink. */
static void cmyk_to_rgba(const struct reader *reader, uint8_t *pixel, int count)
{
	for (int i = 0; reader->jpeg.saw_Adobe_marker && i < 4 * count; i++)
		pixel[i] ^= 0xff;
	if (reader->inks)
		color_profile_convert(reader->inks, pixel, count);
	for (; count > 0; count--, pixel += 4) {
		for (int channel = 0; !reader->inks && channel < 3; channel++)
			pixel[channel] = channel_multiply(255 - pixel[channel], 255 - pixel[3]);
		pixel[3] = 255;
	}
}

static bool read_rows(struct reader *reader)
{
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	JSAMPARRAY rows =
		jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
	struct picture_row row = { .step = 1, .count = (int)jpeg->output_width };
	for (; row.y < (int)jpeg->output_height; row.y++) {
		row.pixels = picture_place_for_row(reader->picture, row.y, rows[0]);
		jpeg_read_scanlines(jpeg, &row.pixels, 1);
		if (jpeg->out_color_space == JCS_CMYK)
			cmyk_to_rgba(reader, row.pixels, row.count);
		if (!picture_add_row(reader->picture, &row, reader->error))
			return false;
	}
	return true;
}

/* Past the limit it takes nothing, since libjpeg refuses the picture. */
static size_t memory_for_scans(struct jpeg_decompress_struct *jpeg)
{
	uint64_t bytes = 0;
	for (int i = 0; jpeg_has_multiple_scans(jpeg) && i < jpeg->num_components; i++)
		bytes += (uint64_t)jpeg->comp_info[i].width_in_blocks *
		         jpeg->comp_info[i].height_in_blocks * sizeof(JBLOCK);
	return bytes <= MAX_MEMORY ? (size_t)bytes : 0;
}

static bool read_file(struct reader *reader)
{
	struct jpeg_decompress_struct *jpeg = &reader->jpeg;
	read_header(reader);
	struct picture_header header = {
		.width = jpeg->image_width,
		.height = jpeg->image_height,
		.in_order = true,
		.is_lossy = true,
		.orientation = reader->orientation,
		.max_reduction = MAX_REDUCTION,
		.memory = memory_for_scans(jpeg),
	};
	if (header.memory > MAX_UNPACKED) {
		packed_scans_start(jpeg);
		header.memory = 0;
	}
	if (!picture_begin(reader->picture, &header, reader->error))
		return false;

	if (jpeg->out_color_space == JCS_CMYK) {
		reader->inks = color_profile_create_for_inks(reader->icc.bytes, reader->icc.size);
	} else {
		jpeg->out_color_space = JCS_EXT_RGBA;
		picture_set_profile(reader->picture, reader->icc.bytes, reader->icc.size);
	}
	jpeg->scale_num = 1;
	jpeg->scale_denom = (unsigned)picture_reduction(reader->picture);
	jpeg_start_decompress(jpeg);
	if (!read_rows(reader))
		return false;
	/* Only in a single scan of Huffman codes does an early end always bring a warning. */
	if (reader->ran_out && (jpeg_has_multiple_scans(jpeg) || jpeg->arith_code))
		return refuse_truncated(reader);
	return true;
}

/* Kept apart, so that the jump returns to a function with no variables to lose. */
static bool try_reading(struct reader *reader)
{
	if (setjmp(reader->failed))
		return false;
	return read_file(reader);
}

bool picture_read_jpeg(struct picture *picture, const struct asset_input *input,
                       struct error *error)
{
	struct reader *reader = xcalloc(1, sizeof(*reader));
	reader->scans.reserve = reserve;
	reader->input = input;
	reader->picture = picture;
	reader->error = error;
	reader->jpeg.client_data = reader;
	reader->jpeg.err = jpeg_std_error(&reader->errors);
	reader->errors.error_exit = handle_error;
	reader->errors.emit_message = handle_message;
	bool complete = try_reading(reader);
	jpeg_destroy_decompress(&reader->jpeg);
	packed_scans_finish(&reader->scans);
	color_profile_destroy(reader->inks);
	free(reader->icc.bytes);
	free(reader);
	return complete;
}
