/*
 * Lets test_client_library.py use the shared library from a real C program. Each line of input is
 * "VERB ARGUMENT [PARAMS]", and is answered with "STATUS TEXT".
 */
#include <scanstage/client.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static enum scanstage_status perform(struct scanstage *client, char *line, char **text)
{
	const char *verb = strsep(&line, " ");
	const char *argument = strsep(&line, " ");
	if (!argument)
		return scanstage_connect(client);
	if (strcmp(verb, "event") == 0)
		return scanstage_next_event(client, (int)strtol(argument, NULL, 10), text);
	if (strcmp(verb, "notify") == 0)
		return scanstage_notify(client, argument, line);
	return scanstage_call(client, argument, line, text);
}

int main(int argc, char **argv)
{
	struct scanstage *client = scanstage_create(argv[1]);
	char *line = NULL;
	size_t capacity = 0;
	while (getline(&line, &capacity, stdin) > 0) {
		line[strcspn(line, "\n")] = '\0';
		char *text = NULL;
		enum scanstage_status status = perform(client, line, &text);
		if (status == SCANSTAGE_OK)
			printf("0 %s\n", text ? text : "null");
		else
			printf("%d %s\n", (int)status, scanstage_error(client));
		fflush(stdout);
		free(text);
	}
	free(line);
	scanstage_destroy(client);
	return 0;
}
