/*
 * Runs the targets without libFuzzer, on their seeds and on each input that once found a fault.
 * A seed must be taken without a refusal, or it would no longer lead the fuzzer anywhere.
 */
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/alloc.h"
#include "fuzz.h"

#define MAX_CPU_SECONDS 60 /* ends a hang */

static bool replay_file(const struct target *target, const char *path)
{
	struct stat about;
	FILE *file = fopen(path, "re");
	REQUIRE(file && fstat(fileno(file), &about) == 0);
	size_t size = (size_t)about.st_size;
	uint8_t *bytes = xcalloc(size, 1);
	REQUIRE(fread(bytes, 1, size, file) == size);
	fclose(file);
	bool taken = target_run(target, bytes, size);
	free(bytes);
	return taken;
}

static bool replay_folder(const struct target *target, const char *folder, bool are_seeds)
{
	char *pattern = xasprintf("%s/*", target->name);
	glob_t files = { 0 };
	bool ok = (chdir(folder) == 0 && glob(pattern, 0, NULL, &files) == 0) || !are_seeds;
	for (size_t i = 0; i < files.gl_pathc; i++) {
		fprintf(stderr, "%s/%s\n", folder, files.gl_pathv[i]);
		if (!replay_file(target, files.gl_pathv[i]) && are_seeds) {
			fprintf(stderr, "this seed was refused; FUZZ_VERBOSE=1 shows why\n");
			ok = false;
		}
	}
	globfree(&files);
	free(pattern);
	return ok;
}

/* In a process of its own, so that a crash or a leak is put down to the right target. */
static bool replay_target(const struct target *target)
{
	fflush(stdout);
	pid_t child = fork();
	if (child == 0) {
		setrlimit(RLIMIT_CPU, &(struct rlimit){ MAX_CPU_SECONDS, MAX_CPU_SECONDS });
		bool ok = replay_folder(target, FUZZ_FOLDER "/seeds", true);
		exit(replay_folder(target, FUZZ_FOLDER "/found", false) && ok ? 0 : 1);
	}
	int status;
	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(void)
{
	targets_init();
	for (const struct target *target = targets; target->name; target++)
		printf("%s: the fuzz corpus of %s\n", replay_target(target) ? "PASS" : "FAIL",
		       target->name);
	return 0;
}
