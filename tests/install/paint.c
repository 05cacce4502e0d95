/* A user's program, which knows only the installed library. It turns the screen green. */
#include <scanstage/client.h>
#include <stdio.h>

int main(void)
{
	const char *stage = "{\"path\": \"c\", \"type\": \"stage\", \"background\": \"#0f0\"}";
	struct scanstage *client = scanstage_create(NULL);
	enum scanstage_status status = scanstage_connect(client);
	if (status == SCANSTAGE_OK)
		status = scanstage_call(client, "add", stage, NULL);
	if (status == SCANSTAGE_OK)
		status = scanstage_call(client, "show", "{\"stage\": \"c\"}", NULL);
	if (status != SCANSTAGE_OK)
		fprintf(stderr, "%s\n", scanstage_error(client));
	scanstage_destroy(client);
	return status != SCANSTAGE_OK;
}
