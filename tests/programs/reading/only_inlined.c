/* SPDX-License-Identifier: MIT */
/* Functions without calls.  Each has a copy of its own, whatever else the compiler does. */
#define INLINED __attribute__((always_inline, used)) static inline

static volatile int sink;

INLINED void deep(void)
{
	sink = 1;
}

INLINED void ran_inlined(void)
{
	deep();
	sink = 2;
}

INLINED void inlined_in_vain(void)
{
	sink = 3;
}

__attribute__((used)) static void never_called(void)
{
	inlined_in_vain();
	sink = 4;
}

int main(void)
{
	ran_inlined();
	return 0;
}
