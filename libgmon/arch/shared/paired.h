/* SPDX-License-Identifier: MIT */
/* For CPUs whose only trace hooks are the pair of -finstrument-functions. */
#ifndef GMON_PAIRED_H
#define GMON_PAIRED_H

/* Sets a word that is 0, in one step as far as this thread's signal handlers can tell. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes to it */
GMON_INLINE bool gmon_claim(uintptr_t *word, uintptr_t value)
{
	uintptr_t before = 0;
	bool is_claimed = __atomic_compare_exchange_n(word, &before, value, false, __ATOMIC_RELAXED,
						      __ATOMIC_RELAXED);

	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	return is_claimed;
}

/* On these CPUs the runtime does not speak to Valgrind. */
GMON_INLINE uintptr_t gmon_valgrind_request(uintptr_t request, uintptr_t first, uintptr_t second)
{
	(void)request;
	(void)first;
	(void)second;
	return 0;
}

#endif
