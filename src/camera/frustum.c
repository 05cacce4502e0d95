#include "camera/frustum.h"

bool frustum_set_lens(struct frustum *frustum, const struct lens *lens, struct error *error)
{
	if (!(lens->fov > 0 && lens->fov < 180))
		return error_set(error, "\"fov\" must be between 0 and 180, not %g", lens->fov);
	if (!(lens->aspect > 0 && isfinite(lens->aspect)))
		return error_set(error, "the aspect must be above 0, not %g", lens->aspect);
	if (!(lens->near > 0))
		return error_set(error, "\"near\" must be above 0, not %g", lens->near);
	if (!(lens->near < lens->far && isfinite(lens->far)))
		return error_set(error, "\"near\" (%g) must be less than \"far\" (%g)", lens->near,
		                 lens->far);
	frustum->lens = *lens;
	return true;
}

struct matrix4 frustum_projection(const struct frustum *frustum)
{
	const struct lens *lens = &frustum->lens;
	double focal = 1 / tan(radians(lens->fov) / 2), range = lens->near - lens->far;
	return (struct matrix4){ {
		{ focal / lens->aspect, 0, 0, 0 },
		{ 0, focal, 0, 0 },
		{ 0, 0, (lens->far + lens->near) / range, -1 },
		{ 0, 0, 2 * lens->far * lens->near / range, 0 },
	} };
}

/* The plane where clip coordinate `axis`, times `sign`, equals -w. */
static struct plane clip_plane(const struct matrix4 *projection, const struct matrix4 *view,
                               int axis, double sign)
{
	double row[4] = { 0 };
	for (int column = 0; column < 4; column++)
		for (int i = 0; i < 4; i++)
			row[column] +=
				(projection->columns[i][3] + sign * projection->columns[i][axis]) *
				view->columns[column][i];
	struct vec3 normal = { row[0], row[1], row[2] };
	double length = vec3_length(normal);
	return (struct plane){ vec3_scale(normal, 1 / length), row[3] / length };
}

void frustum_set_planes(struct frustum *frustum, const struct matrix4 *projection,
                        const struct matrix4 *view)
{
	for (int i = 0; i < (int)LENGTH(frustum->planes); i++)
		frustum->planes[i] = clip_plane(projection, view, i / 2, i % 2 ? -1 : 1);
}

bool frustum_touches_sphere(const struct frustum *frustum, struct vec3 center, double radius)
{
	for (size_t i = 0; i < LENGTH(frustum->planes); i++)
		if (vec3_dot(frustum->planes[i].normal, center) + frustum->planes[i].offset <
		    -radius)
			return false;
	return true;
}
