/* SPDX-License-Identifier: MIT */
/* Usage: random_calls SEED.  Makes random calls, and prints the trace that they should leave. */
#include <csetjmp>
#include <csignal>
#include <gmon.h>

#include "../work.h"

#define UNTRACED __attribute__((noinline, no_instrument_function))

/* GCC's -finstrument-functions calls the exit hook as an exception passes. */
#if defined __x86_64__ || defined __clang__
#define UNWOUND "left"
#else
#define UNWOUND "exit"
#endif

enum { DEEPEST = 24, CALLS = 6000 };

struct landing {
	sigjmp_buf buffer;
	int kind;
};

static const char *names[DEEPEST + 8];
static int depth, calls, catchers, handlers;
static landing *landings[DEEPEST + 8];
static int landing_count;

UNTRACED static long pick(long limit)
{
	return lrand48() % limit;
}

UNTRACED static void entered(const char *name)
{
	printf("enter %s\n", names[depth++] = name);
	calls++;
}

UNTRACED static void leave_down_to(int level, const char *how)
{
	while (depth > level)
		printf("%s %s\n", how, names[--depth]);
}

UNTRACED static void jump(landing *target)
{
	if (target->kind == 0)
		siglongjmp(target->buffer, 1);
	if (target->kind == 1)
		_longjmp(target->buffer, 1);
	longjmp(target->buffer, 1); // NOLINT(cert-err52-cpp)
}

UNTRACED static void maybe_leave()
{
	if (catchers && !handlers && !pick(12))
		throw 1;
	if (landing_count && !pick(12))
		jump(landings[pick(landing_count)]);
	if (!pick(40)) {
		printf("mark here\n");
		gmon_trace_mark("here");
		KEEP();
	}
}

/* Each takes the depth at which its chain of tail calls began. */
typedef void step(int level);
extern "C" FN step plain, twin, huge, tail, second_tail, catcher, lander, relayer, raiser;
static step *const steps[] = { plain,	    plain,   twin,   twin,    huge,  tail,
			       second_tail, catcher, lander, relayer, raiser };

#define CALL_SOME()                                                                                \
	for (long left = pick(4); left && depth < DEEPEST && calls < CALLS; left--) {              \
		steps[pick(sizeof(steps) / sizeof(*steps))](depth);                                \
		KEEP();                                                                            \
	}

#define BODY()                                                                                     \
	entered(__func__);                                                                         \
	CALL_SOME();                                                                               \
	maybe_leave();                                                                             \
	leave_down_to(level, "exit");                                                              \
	KEEP()

/* NOLINTBEGIN(misc-no-recursion) */
void plain(int level)
{
	BODY();
}

void twin(int level)
{
	BODY();
}

void huge(int level)
{
	char room[100 * 1024];

	__asm__ volatile("" : : "r"(room) : "memory");
	BODY();
}

void tail(int level)
{
	entered(__func__);
	CALL_SOME();
	plain(level);
}

void second_tail(int level)
{
	entered(__func__);
	tail(level);
}

void catcher(int level)
{
	int before[] = { catchers++, landing_count };

	entered(__func__);
	try {
		CALL_SOME();
	} catch (int) {
		leave_down_to(level + 1, UNWOUND);
	}
	catchers = before[0];
	landing_count = before[1];
	CALL_SOME();
	leave_down_to(level, "exit");
	KEEP();
}

void lander(int level)
{
	volatile int before[] = { catchers, landing_count, handlers };
	landing here;

	entered(__func__);
	here.kind = (int)pick(3);
	landings[landing_count++] = &here;
	if (!sigsetjmp(here.buffer, here.kind == 0)) {
		CALL_SOME();
	}
	leave_down_to(level + 1, "left");
	catchers = before[0];
	landing_count = before[1];
	handlers = before[2];
	CALL_SOME();
	leave_down_to(level, "exit");
	KEEP();
}

UNTRACED static void relay()
{
	CALL_SOME();
}

void relayer(int level)
{
	entered(__func__);
	relay();
	leave_down_to(level, "exit");
	KEEP();
}

extern "C" FN void handler(int)
{
	int level = depth;

	BODY();
}

void raiser(int level)
{
	entered(__func__);
	handlers++;
	raise(SIGUSR1);
	handlers--;
	leave_down_to(level, "exit");
	KEEP();
}
/* NOLINTEND(misc-no-recursion) */

int main(int, char **argv)
{
	static char alternate[4 << 20];
	long seed = strtol(argv[1], nullptr, 10);
	stack_t stack = { alternate, 0, sizeof(alternate) };
	struct sigaction action = {};

	srand48(seed);
	sigaltstack(&stack, nullptr);
	action.sa_handler = handler;
	action.sa_flags = SA_NODEFER | (seed % 2 ? SA_ONSTACK : 0);
	sigaction(SIGUSR1, &action, nullptr);
	entered("main");
	while (calls < CALLS)
		CALL_SOME();
	leave_down_to(0, "exit");
	return 0;
}
