#ifndef ASSET_MODEL_POLYGON_H
#define ASSET_MODEL_POLYGON_H

#include "asset/model/reader.h"

#define MAX_FACE_CORNERS 4096

/* As model_add_triangle, for a face that may be concave. Overwrites `corners`. */
bool model_add_polygon(struct model_reader *reader, size_t surface, struct model_vertex *corners,
                       size_t count);

#endif
