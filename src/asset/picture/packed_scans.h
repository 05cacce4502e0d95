#ifndef ASSET_PICTURE_PACKED_SCANS_H
#define ASSET_PICTURE_PACKED_SCANS_H

#include <stdio.h>

#include <jpeglib.h>

/*
 * Holds a progressive JPEG's coefficients for libjpeg, without the zeros that most of them are.
 * That takes about a quarter of the memory, and longer.
 */
struct packed_scans {
	void (*reserve)(j_common_ptr jpeg, size_t bytes); /* does not return if it fails */
	size_t used, reserved;
	struct jvirt_barray_control *planes;
};

/* Before jpeg_start_decompress. The decoder's `client_data` must point at a packed_scans. */
void packed_scans_start(j_decompress_ptr jpeg);
void packed_scans_finish(struct packed_scans *scans);

#endif
