/* SPDX-License-Identifier: MIT */
/*
 * For each symbol on its input, prints our name for it and libiberty's, with a tab between them.
 * Ours is ! if we cannot read the symbol, and libiberty's is empty if it cannot.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if __has_include(<libiberty/demangle.h>)
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

#include "common/names/source_name.h"

int main(void)
{
	char *symbol = NULL;
	size_t size = 0;

	while (getline(&symbol, &size, stdin) > 0) {
		struct gmon_source_name ours;

		symbol[strcspn(symbol, "\n")] = '\0';
		gmon_source_name_of(&ours, symbol);

		char *theirs = cplus_demangle(symbol, DMGL_ANSI | DMGL_AUTO);

		printf("%s\t%s\n", ours.is_incomplete ? "!" : ours.text, theirs ? theirs : "");
		free(theirs);
	}
	free(symbol);
	return 0;
}
