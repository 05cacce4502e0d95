#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#include "base/util.h"

struct bench_job {
	void (*run)(void *data);
	void *data;
	bool wall_time; /* counts waiting too, and not just CPU time */
	double seconds; /* the least that one run took */
};

static inline double bench_now(const struct bench_job *job)
{
	struct timespec now;
	clock_gettime(job->wall_time ? CLOCK_MONOTONIC : CLOCK_PROCESS_CPUTIME_ID, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* The jobs take turns, so that a busy moment costs all alike. Each turn begins by warming up. */
static inline void bench_measure(struct bench_job *jobs, size_t count, int rounds)
{
	for (int round = 0; round < rounds; round++) {
		for (struct bench_job *job = jobs; job < jobs + count; job++) {
			job->run(job->data);
			double start = bench_now(job);
			job->run(job->data);
			double seconds = bench_now(job) - start;
			job->seconds = round ? MIN(job->seconds, seconds) : seconds;
		}
	}
}

/* Prints one job's time over the other's beside the target, and returns whether that is met. */
static inline bool bench_at_most(const char *what, const struct bench_job *job,
                                 const struct bench_job *baseline, double target)
{
	double ratio = job->seconds / baseline->seconds;
	printf("%s  %-48s %6.2f  at most %5.2f  (%.4g / %.4g ms)\n",
	       ratio <= target ? "ok  " : "MISS", what, ratio, target, job->seconds * 1e3,
	       baseline->seconds * 1e3);
	return ratio <= target;
}

static inline bool bench_at_least(const char *what, const struct bench_job *job,
                                  const struct bench_job *baseline, double target)
{
	double ratio = job->seconds / baseline->seconds;
	printf("%s  %-48s %6.2f  at least %4.2f  (%.4g / %.4g ms)\n",
	       ratio >= target ? "ok  " : "MISS", what, ratio, target, job->seconds * 1e3,
	       baseline->seconds * 1e3);
	return ratio >= target;
}

#endif
