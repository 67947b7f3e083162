/* SPDX-License-Identifier: MIT */
#include <stdlib.h>

#include "unit.h"

static TCase *tests;

void unit_add(const TTest *test, int rounds)
{
	if (!tests) {
		tests = tcase_create("all");
		/* Only against a hang; no test is about speed. */
		tcase_set_timeout(tests, 120);
	}
	tcase_add_loop_test(tests, test, 0, rounds);
}

void unit_seed(int seed)
{
	srand48(seed);
}

uint32_t unit_random(uint32_t limit)
{
	return (uint32_t)(drand48() * limit);
}

int main(void)
{
	Suite *suite = suite_create("unit");

	suite_add_tcase(suite, tests);

	SRunner *runner = srunner_create(suite);

	srunner_run_all(runner, CK_ENV);

	int failed = srunner_ntests_failed(runner);

	srunner_free(runner);
	return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
