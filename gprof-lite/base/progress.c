/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { FIRST_MS = 1000, BETWEEN_MS = 100 };

/* There is one terminal, so there is one of these. */
static struct {
	const char *job; /* NULL if nothing is to be shown */
	uint64_t done, total;
	int64_t due_ms;
	int width; /* of what is on the screen */
} progress;

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void progress_start(const char *job, uint64_t total)
{
	progress.job = total && isatty(STDERR_FILENO) ? job : NULL;
	progress.done = 0;
	progress.total = total;
	progress.due_ms = now_ms() + FIRST_MS;
}

void progress_add(uint64_t amount)
{
	progress.done += amount;
	if (!progress.job || now_ms() < progress.due_ms)
		return;
	progress.due_ms = now_ms() + BETWEEN_MS;
	progress.width = fprintf(stderr, "\rgprof-lite: %s: %3.0f%%", progress.job,
				 100 * (double)progress.done / (double)progress.total);
}

void progress_hide(void)
{
	if (progress.width > 0)
		fprintf(stderr, "\r%*s\r", progress.width - 1, "");
	progress.width = 0;
}

void progress_stop(void)
{
	progress_hide();
	progress.job = NULL;
}
