/*
 * For methods.py: makes the call on each line of input, "METHOD PARAMS", and prints the
 * milliseconds that it took. `share` sends the descriptor with the number given.
 */
#include <err.h>
#include <scanstage/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

int main(int argc, char **argv)
{
	if (argc != 3)
		errx(2, "usage: caller SOCKET DESCRIPTOR");
	int descriptor = (int)strtol(argv[2], NULL, 10);
	struct scanstage *client = scanstage_create(argv[1]);
	enum scanstage_status status = scanstage_connect(client);
	char *line = NULL;
	for (size_t size = 0; status == SCANSTAGE_OK && getline(&line, &size, stdin) > 0;) {
		char *params = line, *method = strsep(&params, " "), *result = NULL;
		int64_t start = monotonic_now();
		status = strcmp(method, "share") == 0
		                 ? scanstage_share(client, descriptor, params)
		                 : scanstage_call(client, method, params, &result);
		free(result);
		printf("%f\n", (double)(monotonic_now() - start) / NS_PER_MS);
		fflush(stdout);
	}
	if (status != SCANSTAGE_OK)
		errx(1, "%s", scanstage_error(client));
	scanstage_destroy(client);
	free(line);
	return 0;
}
