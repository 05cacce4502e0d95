/* For the benchmark: presents COUNT frames of WIDTH x HEIGHT in FORMAT, one for each refresh. */
#include <err.h>
#include <scanstage/client.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	if (argc != 5)
		errx(2, "usage: animator WIDTH HEIGHT FORMAT COUNT");
	int width = (int)strtol(argv[1], NULL, 10), height = (int)strtol(argv[2], NULL, 10);
	size_t size = 4 * (size_t)width * (size_t)height;
	void *pixels = malloc(size);
	if (!pixels)
		err(1, "malloc");
	memset(pixels, 0x80, size);
	struct scanstage *client = scanstage_create(NULL);
	enum scanstage_status status = scanstage_connect(client);
	for (long left = strtol(argv[4], NULL, 10); left > 0 && status == SCANSTAGE_OK; left--)
		status = scanstage_present_queued(client, "surface/n0", pixels, width, height, 0,
		                                  argv[3]);
	if (status != SCANSTAGE_OK)
		errx(1, "%s", scanstage_error(client));
	scanstage_destroy(client);
	free(pixels);
	return 0;
}
