#include "draw/model.h"

static void destroy(struct resource *resource)
{
	struct model *model = model_from_resource(resource);
	attachments_finish(&model->attachments);
	array_for_each(part, &model->parts) {
		array_finish(&part->vertices);
		array_finish(&part->indices);
	}
	array_for_each(texture, &model->textures)
		free(texture->pixels);
	array_for_each(name, &model->neighbours)
		free(*name);
	array_finish(&model->parts);
	array_finish(&model->textures);
	array_finish(&model->neighbours);
	free(model);
}

struct model *model_create(void)
{
	struct model *model = xcalloc(1, sizeof(*model));
	model->resource = (struct resource){ 1, sizeof(*model), destroy };
	model->serial = attachments_init(&model->attachments);
	return model;
}

struct affine affine_for_normals(const struct affine *map)
{
	struct vec3 x = vec3_cross(map->y, map->z), y = vec3_cross(map->z, map->x),
		    z = vec3_cross(map->x, map->y);
	double size = vec3_length(x) + vec3_length(y) + vec3_length(z);
	double factor = copysign(isnormal(size) ? 1 / size : 0, affine_determinant(map));
	return (struct affine){ vec3_scale(x, factor), vec3_scale(y, factor),
		                .z = vec3_scale(z, factor) };
}

struct vec3 triangle_normal(const struct model_vertex corners[static 3])
{
	struct vec3 first = vec3_from_floats(corners[0].position);
	return vec3_unit(vec3_cross(vec3_subtract(vec3_from_floats(corners[1].position), first),
	                            vec3_subtract(vec3_from_floats(corners[2].position), first)));
}
