#include "scene/nodes/mesh.h"

static const char *const shading_names[] = {
	[SHADING_GOURAUD] = "gouraud",
	[SHADING_FLAT] = "flat",
	NULL,
};

static const struct model *model_of(const void *mesh)
{
	return model_from_resource(((const struct mesh *)mesh)->model.content);
}

static void derive_bounds(const void *mesh, double *numbers)
{
	const struct model *model = model_of(mesh);
	struct vec3 low = model ? model->low : (struct vec3){ 0 };
	struct vec3 size = model ? vec3_subtract(model->high, low) : low;
	double bounds[] = { low.x, low.y, low.z, size.x, size.y, size.z };
	for (size_t i = 0; i < LENGTH(bounds); i++)
		numbers[i] = bounds[i];
}

static void derive_triangles(const void *mesh, double *count)
{
	*count = model_of(mesh) ? (double)model_of(mesh)->triangles : 0;
}

#define LENGTH_ROW(member) \
	FIELD(struct mesh, member), NUMBER(0, MAX_COORDINATE), .flags = PROPERTY_OPTIONAL

static const struct property mesh_properties[] = {
	{ FIELD(struct mesh, model), FILE_OF(ASSET_MODEL), .flags = PROPERTY_OPTIONAL,
	  .help = "An OBJ, glTF or GLB file" },
	{ LENGTH_ROW(size), .help = "Scale the model so that its longest side has this length" },
	{ LENGTH_ROW(width), .help = "Scale it to this width, keeping its shape" },
	{ LENGTH_ROW(height), .help = "Scale it to this height, keeping its shape" },
	{ FIELD(struct node, anchor), COORDINATES(2), .flags = PROPERTY_UNIFORM | PROPERTY_OPTIONAL,
	  .help = "The point of its bounds to place, scale and turn by: [0.5,1] is the middle of "
	          "its base. If unset, the model's origin" },
	{ FIELD(struct mesh, shading), CHOICE(shading_names),
	  .help = "Whether light is blended between vertices, or each triangle has one normal" },
	{ FIELD(struct mesh, smooth), .type = PROPERTY_BOOLEAN,
	  .help = "Filter its textures, even if the model does not ask for that" },
	{ FIELD(struct mesh, double_sided), .type = PROPERTY_BOOLEAN,
	  .help = "Draw the backs of its triangles, even if the model does not ask for that" },
	{ REPORTED("bounds", PROPERTY_NUMBERS), .count = 6, .derive = derive_bounds,
	  .help = "The model's box before any scaling, with Y down: [x,y,z,width,height,depth]" },
	{ REPORTED("triangles", PROPERTY_NUMBER), .derive = derive_triangles,
	  .help = "How many the model has" },
	{ 0 },
};

const struct node_type mesh_type = {
	.base = { NODE_TYPE("mesh", struct mesh, mesh_properties), .help = "A 3D model" },
};

static double factor_for(double wanted, double length)
{
	return length > 0 ? wanted / length : NAN;
}

struct affine mesh_fit(const struct mesh *mesh)
{
	const struct node *node = &mesh->node;
	struct vec3 low = model_of(mesh)->low, size = vec3_subtract(model_of(mesh)->high, low);
	struct vec3 middle = vec3_combine(low, 1, size, 0.5), pivot = { 0 };
	if (!isnan(node->anchor[0]))
		pivot = (struct vec3){ low.x + node->anchor[0] * size.x,
			               low.y + node->anchor[1] * size.y, middle.z };
	/* fmin passes over those that are unset. */
	double factor =
		fmin(factor_for(mesh->size, fmax(fmax(size.x, size.y), size.z)),
	             fmin(factor_for(mesh->width, size.x), factor_for(mesh->height, size.y)));
	factor = isnan(factor) ? 1 : factor;
	struct vec3 flipped = { node->flip_x ? 2 * middle.x : 0, node->flip_y ? 2 * middle.y : 0,
		                0 };
	return (struct affine){ .x.x = node->flip_x ? -factor : factor,
		                .y.y = node->flip_y ? -factor : factor,
		                .z.z = factor,
		                .origin = vec3_combine(flipped, factor, pivot, -factor) };
}

struct affine node_solid_axes(const struct node *node, const struct node *group)
{
	struct affine flat = node_flat_transform(node);
	flat.z.z = fabs(node->scale[0]);
	flat.origin = (struct vec3){ 0 };
	struct affine local = node_tilt(node, &flat);
	const struct node *parent = (const struct node *)node->object.parent;
	if (node->floating || node->object.parent->type->kind != OBJECT_NODE || parent == group)
		return local;
	struct affine outer = node_solid_axes(parent, group);
	node_place_picture(parent, 0, 0, &outer);
	return affine_compose(&outer, &local);
}
