/* SPDX-License-Identifier: MIT */
/*
 * Recursion, cycles of two and three, static functions, calls through a
 * pointer, an alias and an unused function.  It needs no library, so it can be
 * linked for any machine.  Tests find lines by the words in the comments.
 */
#define FN __attribute__((noinline))

static volatile unsigned sink;

FN void burn(unsigned units)
{
	for (unsigned i = 0; i < units; i++)
		sink = sink * 31 + i; /* hot line */
}

/* NOLINTBEGIN(misc-no-recursion) */
FN unsigned fib(unsigned n)
{
	return n < 2 ? n : fib(n - 1) + fib(n - 2);
}

FN int is_odd(unsigned n);

FN int is_even(unsigned n)
{
	burn(20);
	return !n || is_odd(n - 1);
}

FN int is_odd(unsigned n)
{
	sink ^= n;
	return n && is_even(n - 1);
}

static FN unsigned expr(unsigned depth);

static FN unsigned factor(unsigned depth)
{
	burn(50);
	return depth ? expr(depth - 1) + 1 : 1;
}

static FN unsigned term(unsigned depth)
{
	sink += depth;
	return factor(depth) * 2;
}

static FN unsigned expr(unsigned depth)
{
	unsigned left = term(depth); /* left term */

	sink += (left * depth) ^ (left + depth * 3);
	return left + term(depth >> 1); /* right term */
}
/* NOLINTEND(misc-no-recursion) */

static FN void op_light(void)
{
	burn(10);
	sink++;
}

static FN void op_heavy(void)
{
	burn(90);
	sink++;
}

FN void op_idle(void)
{
	sink++;
}

void op_idle_alias(void) __attribute__((alias("op_idle")));

static void (*volatile ops[])(void) = { op_light, op_heavy, op_idle };

FN void dispatch(unsigned rounds)
{
	for (unsigned i = 0; i < rounds; i++)
		ops[i & 1 ? 2 : i >> 1 & 1]();
}

FN void never_called(void)
{
	burn(1);
	sink++;
}

int main(void)
{
	sink += fib(10);
	sink += (unsigned)is_even(600);
	sink += expr(12);
	dispatch(800);
	burn(15000);
	return 0;
}
