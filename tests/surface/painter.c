/* Presents frames through libscanstage. It says what went wrong if a result is not the expected. */
#include <err.h>
#include <fcntl.h>
#include <scanstage/client.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct scanstage *client;

#define EXPECT(status, call) expect(SCANSTAGE_##status, (call), #call)

static void expect(enum scanstage_status wanted, enum scanstage_status status, const char *call)
{
	if (status != wanted)
		errx(1, "%s gave %d: %s", call, status, scanstage_error(client));
}

static void make_mistakes(void)
{
	uint32_t pixels[4] = { 0 };
	void *lent;
	EXPECT(INVALID, scanstage_present(client, "s/n0", pixels, 2, 2, 0, "rgb"));
	EXPECT(INVALID, scanstage_present(client, "s/n0", pixels, 0, 2, 0, "rgb565"));
	EXPECT(INVALID, scanstage_present(client, "s/n0", pixels, 2, 2, 3, "rgb565"));
	EXPECT(INVALID, scanstage_present(client, "s/n0", pixels, 2, 2, 4, "nv12"));
	EXPECT(INVALID, scanstage_present(client, "s/\xff", pixels, 2, 2, 0, "rgb565"));
	EXPECT(INVALID, scanstage_borrow_pixels(client, 2, 2, "rgb24", &lent));
	EXPECT(OK, scanstage_borrow_pixels(client, 2, 2, "rgb565", &lent));
	EXPECT(INVALID, scanstage_present(client, "s/n0", lent, 20, 20, 0, "rgb565"));
	for (int i = 0; i < 300; i++)
		EXPECT(REFUSED, scanstage_present(client, "s/gone", pixels, 2, 2, 0, "rgb565"));
}

static void share_own(void)
{
	int file = memfd_create("frame", MFD_ALLOW_SEALING);
	if (write(file, "\xff\0\0", 4) != 4 || fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK) < 0)
		err(1, "memfd");
	const char *params =
		"{\"buffer\": 5, \"width\": 1, \"height\": 1, \"format\": \"xrgb8888\"}";
	EXPECT(OK, scanstage_share(client, file, params));
	close(file);
	EXPECT(OK, scanstage_call(client, "present", "{\"path\": \"s/n0\", \"buffer\": 5}", NULL));
}

int main(int argc, char **argv)
{
	client = scanstage_create(argv[1]);
	uint8_t padded[2][8] = { { 1, 2, 3, 4, 5, 6 }, { 7, 8, 9, 10, 11, 12 } };
	EXPECT(UNREACHABLE, scanstage_present(client, "s/n0", padded, 2, 2, 8, "rgb24"));
	EXPECT(OK, scanstage_connect(client));
	share_own();
	EXPECT(OK, scanstage_present(client, "s/n0", padded, 2, 2, 8, "rgb24"));
	make_mistakes();

	/* The program hears of its own buffer, and of no other. */
	char *event;
	EXPECT(OK, scanstage_next_event(client, 0, &event));
	puts(event);
	free(event);
	for (int width = 300; width > 0; width--) {
		void *lent;
		EXPECT(OK, scanstage_borrow_pixels(client, width, 1, "indexed8", &lent));
		memset(lent, 50, (size_t)width);
		EXPECT(OK, scanstage_present(client, "s/n1", lent, width, 1, 0, "indexed8"));
	}
	EXPECT(TIMEOUT, scanstage_next_event(client, 0, &event));

	EXPECT(OK, scanstage_connect(client));
	EXPECT(OK, scanstage_present_queued(client, "s/n2", padded, 1, 2, 8, "xrgb8888"));
	scanstage_destroy(client);
	return 0;
}
