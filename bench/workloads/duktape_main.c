/* SPDX-License-Identifier: MIT */
/* Runs the script that is its argument in Duktape. */
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	duk_context *context = duk_create_heap_default();

	if (argc != 2 || !context)
		return EXIT_FAILURE;

	int failed = duk_peval_string(context, argv[1]);

	fprintf(failed ? stderr : stdout, "%s\n", duk_safe_to_string(context, -1));
	duk_destroy_heap(context);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
