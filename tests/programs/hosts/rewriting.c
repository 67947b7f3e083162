/* SPDX-License-Identifier: MIT */
/* Rewrites each file of its directory that it may, while its record grows, and ends abruptly. */
#include <dirent.h>
#include <unistd.h>

#include "../work.h"

#define TEN_TIMES(call) call, call, call, call, call, call, call, call, call, call
#define TEN_STEPS() TEN_TIMES(step())
#define HUNDRED_STEPS() TEN_TIMES(TEN_STEPS())

FN static void step(void)
{
	KEEP();
}

static void rewrite_all(void)
{
	DIR *directory = opendir(".");

	EXPECT(directory);
	for (const struct dirent *entry; (entry = readdir(directory));) {
		FILE *file = fopen(entry->d_name, "w");

		if (file)
			EXPECT(fputs("new", file) >= 0 && !fclose(file));
	}
	closedir(directory);
}

int main(void)
{
	REPEAT (2) {
		rewrite_all();
		TEN_TIMES(HUNDRED_STEPS());
	}
	_exit(0);
}
