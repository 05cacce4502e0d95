/* A glTF's scene at rest, in its base colours. Morphs, animations and lights are left out. */
#include <string.h>

#include "asset/model/gltf_data.h"

#define MAX_GLTF_VISITS 1000000 /* of nodes and primitives */
#define MAX_GLTF_DEPTH 256

enum {
	MODE_TRIANGLES = 4,
	MODE_STRIP,
	MODE_FAN,
	FILTER_LINEAR = 9729,
	SAMPLER_CLAMP = 33071,
	SAMPLER_MIRROR = 33648,
};

/* What a material does to vertices. */
struct finish {
	size_t surface;
	double color[4]; /* linear */
	bool blends, is_invisible;
	const char *uv_name;
	struct affine uv_map;
};

struct scene_reader {
	struct gltf gltf;
	ARRAY(struct finish) finishes; /* of each material, and then of none */
	int *textures;                 /* of each image, once it is decoded */
	size_t *parents;               /* of each node, counted from 1 */
	size_t visits;
};

struct primitive {
	struct gltf_accessor indices, positions, normals, uvs, colors;
	const struct finish *finish;
	struct affine transform, normal_transform;
};

static const json_t *extension(const json_t *object, const char *name)
{
	return json_object_get(json_object_get(object, "extensions"), name);
}

static enum model_wrap wrap_of(const json_t *sampler, const char *key)
{
	double wrap = gltf_number(sampler, key, 0);
	return wrap == SAMPLER_CLAMP    ? WRAP_CLAMP
	       : wrap == SAMPLER_MIRROR ? WRAP_MIRROR
	                                : WRAP_REPEAT;
}

static bool read_texture(struct scene_reader *scene, const json_t *use,
                         struct model_material *material)
{
	struct gltf *gltf = &scene->gltf;
	const json_t *texture = gltf_item(gltf, "textures", json_object_get(use, "index"));
	const json_t *source = json_object_get(texture, "source");
	if (!source)
		source = json_object_get(extension(texture, "EXT_texture_webp"), "source");
	if (!source)
		return texture;
	const json_t *image = gltf_item(gltf, "images", source);
	if (!image)
		return false;
	int *number = &scene->textures[(size_t)json_number_value(source)];
	struct asset_bytes picture;
	if (!*number && !(gltf_open(gltf, image, &picture) &&
	                  model_add_texture(gltf->reader, &picture, number)))
		return error_prefix(gltf->reader->error, "image %g", json_number_value(source));
	/* Until the other files are there, it is enough to have asked once. */
	*number = gltf->reader->lacks_neighbours ? -1 : *number;
	material->texture = *number;

	const json_t *sampler = gltf_item(gltf, "samplers", json_object_get(texture, "sampler"));
	material->wrap[0] = wrap_of(sampler, "wrapS");
	material->wrap[1] = wrap_of(sampler, "wrapT");
	material->smooth = gltf_number(sampler, "magFilter", 0) == FILTER_LINEAR;
	return true;
}

static void read_mapping(struct finish *finish, const json_t *use)
{
	const json_t *change = extension(use, "KHR_texture_transform");
	double set = gltf_number(change, "texCoord", gltf_number(use, "texCoord", 0));
	double offset[] = { 0, 0 }, scale[] = { 1, 1 }, angle = gltf_number(change, "rotation", 0);
	gltf_numbers(change, "offset", offset, 2);
	gltf_numbers(change, "scale", scale, 2);
	finish->uv_name = set == 0 ? "TEXCOORD_0" : set == 1 ? "TEXCOORD_1" : "TEXCOORD_2";
	finish->uv_map = (struct affine){ { scale[0] * cos(angle), -scale[0] * sin(angle), 0 },
		                          { scale[1] * sin(angle), scale[1] * cos(angle), 0 },
		                          .origin = { offset[0], offset[1], 0 } };
}

/* `json` is NULL for the default. */
static bool read_material(struct scene_reader *scene, const json_t *json)
{
	const json_t *pbr = json_object_get(json, "pbrMetallicRoughness");
	const json_t *old = pbr ? NULL : extension(json, "KHR_materials_pbrSpecularGlossiness");
	const json_t *use = old ? json_object_get(old, "diffuseTexture")
	                        : json_object_get(pbr, "baseColorTexture");
	const char *mode = json_string_value(json_object_get(json, "alphaMode"));
	struct finish *finish = array_push(&scene->finishes);
	*finish = (struct finish){ .color = { 1, 1, 1, 1 },
		                   .blends = mode && strcmp(mode, "BLEND") == 0 };
	gltf_numbers(pbr, "baseColorFactor", finish->color, 4);
	gltf_numbers(old, "diffuseFactor", finish->color, 4);
	if (use)
		read_mapping(finish, use);

	struct model_material material = {
		.blends = finish->blends,
		.double_sided = json_is_true(json_object_get(json, "doubleSided")),
		.unlit = extension(json, "KHR_materials_unlit"),
	};
	if (mode && strcmp(mode, "MASK") == 0) {
		double cutoff = gltf_number(json, "alphaCutoff", 0.5);
		finish->is_invisible = finish->color[3] < cutoff;
		material.cutoff = (float)fmin(fmax(cutoff / fmax(finish->color[3], 1e-6), 0), 1);
	}
	return (!use || read_texture(scene, use, &material)) &&
	       model_add_material(scene->gltf.reader, &material, &finish->surface);
}

static uint8_t channel_from_linear(double light)
{
	return channel_from_share(light <= 0.0031308 ? 12.92 * light
	                                             : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

static struct vec3 read_vec3(const struct gltf_accessor *accessor, size_t index)
{
	double numbers[4] = { 0 };
	gltf_accessor_read(accessor, index, numbers);
	return vec3_from_numbers(numbers);
}

static bool read_corner(const struct primitive *primitive, size_t place,
                        struct model_vertex *corner)
{
	double number =
		primitive->indices.data ? read_vec3(&primitive->indices, place).x : (double)place;
	if (!(number >= 0 && number < (double)primitive->positions.count))
		return false;
	size_t index = (size_t)number;
	const struct finish *finish = primitive->finish;
	struct vec3 uv = affine_point(&finish->uv_map, read_vec3(&primitive->uvs, index));
	double color[4] = { 1, 1, 1, 1 };
	gltf_accessor_read(&primitive->colors, index, color);
	*corner = (struct model_vertex){
		.uv = { (float)uv.x, (float)uv.y },
		.color = { channel_from_linear(color[0] * finish->color[0]),
		           channel_from_linear(color[1] * finish->color[1]),
		           channel_from_linear(color[2] * finish->color[2]),
		           finish->blends ? channel_from_share(color[3] * finish->color[3]) : 255 },
	};
	vec3_to_floats(corner->position, affine_point(&primitive->transform,
	                                              read_vec3(&primitive->positions, index)));
	vec3_to_floats(corner->normal, affine_direction(&primitive->normal_transform,
	                                                read_vec3(&primitive->normals, index)));
	return true;
}

static bool add_triangles(struct model_reader *reader, const struct primitive *primitive,
                          double mode)
{
	size_t count = (primitive->indices.data ? primitive->indices : primitive->positions).count;
	if (!model_check_room(reader, mode == MODE_TRIANGLES ? count / 3 : MAX(count, 2) - 2))
		return false;
	bool is_mirrored = affine_determinant(&primitive->transform) < 0;
	for (size_t i = 0; i + 2 < count; i += mode == MODE_TRIANGLES ? 3 : 1) {
		struct model_vertex corners[3];
		if (!read_corner(primitive, mode == MODE_FAN ? 0 : i, &corners[0]) ||
		    !read_corner(primitive, i + 1, &corners[1]) ||
		    !read_corner(primitive, i + 2, &corners[2]))
			return error_set(reader->error,
			                 "a damaged glTF: an index is past the last vertex");
		if (is_mirrored != (mode == MODE_STRIP && i % 2))
			SWAP(corners[1], corners[2]);
		/* The format asks for flat shading then. */
		for (int j = 0; !primitive->normals.data && j < 3; j++)
			vec3_to_floats(corners[j].normal, triangle_normal(corners));
		if (!model_add_triangle(reader, primitive->finish->surface, corners))
			return false;
	}
	return true;
}

static bool count_visit(struct scene_reader *scene)
{
	return ++scene->visits <= MAX_GLTF_VISITS ||
	       error_set(scene->gltf.reader->error, "it has over %d nodes and primitives",
	                 MAX_GLTF_VISITS);
}

static bool read_primitive(struct scene_reader *scene, const json_t *json,
                           const struct affine *transform)
{
	const struct gltf *gltf = &scene->gltf;
	const json_t *material = json_object_get(json, "material");
	if (!count_visit(scene) || (material && !gltf_item(gltf, "materials", material)))
		return false;
	struct primitive primitive = {
		.finish = &scene->finishes.items[material ? (size_t)json_number_value(material)
		                                          : scene->finishes.count - 1],
		.transform = *transform,
		.normal_transform = affine_for_normals(transform),
	};
	double mode = gltf_number(json, "mode", MODE_TRIANGLES);
	if (mode < MODE_TRIANGLES || primitive.finish->is_invisible)
		return true;

	const json_t *all = json_object_get(json, "attributes");
	const char *uv_name = primitive.finish->uv_name;
	if (!gltf_accessor_init(&primitive.positions, gltf, json_object_get(all, "POSITION"), 0))
		return false;
	size_t count = primitive.positions.count;
	return count == 0 ||
	       (gltf_accessor_init(&primitive.indices, gltf, json_object_get(json, "indices"), 0) &&
	        gltf_accessor_init(&primitive.normals, gltf, json_object_get(all, "NORMAL"),
	                           count) &&
	        gltf_accessor_init(&primitive.colors, gltf, json_object_get(all, "COLOR_0"),
	                           count) &&
	        gltf_accessor_init(&primitive.uvs, gltf,
	                           uv_name ? json_object_get(all, uv_name) : NULL, count) &&
	        add_triangles(gltf->reader, &primitive, mode));
}

static bool read_mesh(struct scene_reader *scene, const json_t *mesh,
                      const struct affine *transform)
{
	size_t index;
	const json_t *primitive;
	json_array_foreach(json_object_get(mesh, "primitives"), index, primitive)
		if (!read_primitive(scene, primitive, transform))
			return false;
	return mesh;
}

/* By the quaternion (axis, w). */
static struct vec3 rotate(struct vec3 v, struct vec3 axis, double w)
{
	struct vec3 twice = vec3_scale(vec3_cross(axis, v), 2);
	return vec3_add(vec3_combine(v, 1, twice, w), vec3_cross(axis, twice));
}

static struct affine affine_from_matrix(const double matrix[static 16])
{
	return (struct affine){ vec3_from_numbers(matrix), vec3_from_numbers(matrix + 4),
		                vec3_from_numbers(matrix + 8), vec3_from_numbers(matrix + 12) };
}

static struct affine transform_of(const json_t *node)
{
	double matrix[16] = { 0 }, place[3] = { 0 }, turn[] = { 0, 0, 0, 1 }, scale[] = { 1, 1, 1 };
	gltf_numbers(node, "matrix", matrix, LENGTH(matrix));
	if (json_object_get(node, "matrix"))
		return affine_from_matrix(matrix);
	gltf_numbers(node, "translation", place, LENGTH(place));
	gltf_numbers(node, "rotation", turn, LENGTH(turn));
	gltf_numbers(node, "scale", scale, LENGTH(scale));
	struct vec3 axis = vec3_from_numbers(turn);
	return (struct affine){ rotate((struct vec3){ scale[0], 0, 0 }, axis, turn[3]),
		                rotate((struct vec3){ 0, scale[1], 0 }, axis, turn[3]),
		                rotate((struct vec3){ 0, 0, scale[2] }, axis, turn[3]),
		                vec3_from_numbers(place) };
}

static void find_parents(struct scene_reader *scene)
{
	const json_t *nodes = json_object_get(scene->gltf.root, "nodes"), *node, *child;
	size_t count = json_array_size(nodes), index, place;
	scene->parents = xcalloc(count + 1, sizeof(size_t));
	json_array_foreach(nodes, index, node) {
		json_array_foreach(json_object_get(node, "children"), place, child) {
			double number = json_number_value(child);
			if (number >= 0 && number < (double)count)
				scene->parents[(size_t)number] = index + 1;
		}
	}
}

/* A skin goes where its joints put it, and not its node. At rest they all agree with the first. */
static bool place_skin(struct scene_reader *scene, const json_t *index, struct affine *transform)
{
	const struct gltf *gltf = &scene->gltf;
	const json_t *skin = gltf_item(gltf, "skins", index);
	const json_t *joint = json_array_get(json_object_get(skin, "joints"), 0);
	struct gltf_accessor binds;
	if (!skin || !gltf_item(gltf, "nodes", joint) ||
	    !gltf_accessor_init(&binds, gltf, json_object_get(skin, "inverseBindMatrices"), 1))
		return false;
	*transform = AFFINE_IDENTITY;
	if (binds.components == 16) {
		double matrix[16];
		gltf_accessor_read_matrix(&binds, matrix);
		*transform = affine_from_matrix(matrix);
	}
	const json_t *nodes = json_object_get(gltf->root, "nodes");
	for (size_t at = (size_t)json_number_value(joint) + 1; at; at = scene->parents[at - 1]) {
		struct affine local = transform_of(json_array_get(nodes, at - 1));
		*transform = affine_compose(&local, transform);
		if (!count_visit(scene))
			return false;
	}
	return true;
}

static bool read_nodes(struct scene_reader *scene, const json_t *list, const struct affine *outer,
                       int depth)
{
	if (depth > MAX_GLTF_DEPTH)
		return error_set(scene->gltf.reader->error,
		                 "its nodes are nested over %d deep, or in a circle",
		                 MAX_GLTF_DEPTH);
	for (size_t i = 0; i < json_array_size(list); i++) {
		const json_t *node = gltf_item(&scene->gltf, "nodes", json_array_get(list, i));
		const json_t *mesh = json_object_get(node, "mesh");
		struct affine local = transform_of(node), transform = affine_compose(outer, &local);
		const json_t *skin = json_object_get(node, "skin");
		struct affine place = transform;
		if (!node || !count_visit(scene) || (skin && !place_skin(scene, skin, &place)) ||
		    (mesh && !read_mesh(scene, gltf_item(&scene->gltf, "meshes", mesh), &place)) ||
		    !read_nodes(scene, json_object_get(node, "children"), &transform, depth + 1))
			return false;
	}
	return true;
}

static bool read_scene(struct scene_reader *scene)
{
	const json_t *root = scene->gltf.root, *materials = json_object_get(root, "materials");
	scene->textures =
		xcalloc(json_array_size(json_object_get(root, "images")) + 1, sizeof(int));
	for (size_t i = 0; i <= json_array_size(materials); i++)
		if (!read_material(scene, json_array_get(materials, i)))
			return false;
	if (scene->gltf.reader->lacks_neighbours)
		return true;

	find_parents(scene);
	const json_t *chosen = gltf_item(&scene->gltf, "scenes", json_object_get(root, "scene"));
	if (!chosen)
		chosen = json_array_get(json_object_get(root, "scenes"), 0);
	if (chosen)
		return read_nodes(scene, json_object_get(chosen, "nodes"), &AFFINE_IDENTITY, 0);
	size_t index;
	const json_t *mesh;
	json_array_foreach(json_object_get(root, "meshes"), index, mesh)
		if (!read_mesh(scene, mesh, &AFFINE_IDENTITY))
			return false;
	return true;
}

bool model_read_gltf(struct model_reader *reader, const struct asset_bytes *file)
{
	struct scene_reader scene = { 0 };
	bool ok = gltf_init(&scene.gltf, reader, file) && read_scene(&scene);
	gltf_finish(&scene.gltf);
	array_finish(&scene.finishes);
	free(scene.textures);
	free(scene.parents);
	return ok;
}
