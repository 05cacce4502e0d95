#include "scene/nodes/panel.h"

#define SPANS 3

/* A border or the middle, along one axis. */
struct span {
	double start, size;
	double source_start, source_size;
};

/* Borders with too little room lose their inner parts, which keeps an outline whole and sharp. */
static void cut(struct span spans[SPANS], double size, double source, double first, double last)
{
	double room = fmin(size, source - 1);
	if (first + last > room) {
		room = fmax(room, 0);
		first = fmin(round(room * first / (first + last)), room);
		last = room - first;
	}
	spans[0] = (struct span){ 0, first, 0, first };
	spans[1] = (struct span){ first, size - first - last, first, source - first - last };
	spans[2] = (struct span){ size - last, last, source - last, last };
}

void panel_list(struct parts *parts, const struct draw_quad *whole, const double slice[4])
{
	struct rect source = whole->paint.source;
	struct span columns[SPANS], rows[SPANS];
	cut(columns, whole->shape.width, source.width, slice[0], slice[2]);
	cut(rows, whole->shape.height, source.height, slice[1], slice[3]);

	struct draw_quad quad = *whole;
	for (const struct span *row = rows; row < rows + SPANS; row++) {
		for (const struct span *column = columns; column < columns + SPANS; column++) {
			quad.shape =
				(struct rect){ column->start, row->start, column->size, row->size };
			quad.paint.source = (struct rect){ source.x + column->source_start,
				                           source.y + row->source_start,
				                           column->source_size, row->source_size };
			parts_add(parts, &quad, NULL);
		}
	}
}
