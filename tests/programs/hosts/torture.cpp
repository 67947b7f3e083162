/* SPDX-License-Identifier: MIT */
/*
 * Usage: torture SEED
 *
 * Runs rounds of threads that fork, load plugins, throw, jump and take signals,
 * with start and stop calls between the rounds and within them.  Each process
 * prints what its profile must hold, as lines of
 *
 *     PID FUNCTION LEAST MOST LEAST_TRACED MOST_TRACED
 *
 * The two bounds are equal, except for calls that race with a pause or a jump.
 */
#include <dlfcn.h>
#include <errno.h>
#include <gmon.h>
#include <limits.h>
#include <mon.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../work.h"

#define COUNTED extern "C" __attribute__((noinline, used))

enum function { LEAF, CALLBACK, HANDLED, THROWER, JUMPER, FIRST, SECOND, LATE, CUT, RACY, COUNT };
static const char *const names[COUNT] = { "leaf",  "callback", "handled", "thrower", "jumper",
					  "first", "second",   "late",	  "cut",     "racy" };

enum { ROUNDS = 6, MOST_THREADS = 4, STEPS = 24, GENERATIONS = 2, ALARM_US = 300 };

enum certainty { OFF, ON, UNSURE };
enum storm { CALM, PAUSING, CLOSING };
enum errand { NONE, JUMP, FORK };

struct bounds {
	long least, most;
};

/* Only a process's sole thread changes these, between rounds. */
static bounds counts[COUNT], traced[COUNT];
static certainty counting = ON, tracing = ON;
static storm weather;
static bool is_automatic = true;
static int generation;

static long made[COUNT], maybe_made[COUNT];
static int forks_left = 2;
static pthread_key_t key;

/* The loader is not safe across a fork, so that waits until no thread is in it. */
static pthread_rwlock_t loader = PTHREAD_RWLOCK_INITIALIZER;

static thread_local uint64_t random_state;
static thread_local volatile errand alarm_errand;
static thread_local volatile pid_t alarm_child;
static thread_local sigjmp_buf alarm_target;

static unsigned pick(unsigned choices)
{
	random_state = random_state * 6364136223846793005U + 1442695040888963407U;
	return (unsigned)(random_state >> 33) % choices;
}

#define TALLY(function) __atomic_fetch_add(&made[function], 1, __ATOMIC_RELAXED)

#define TALLIED(name, function)                                                                    \
	COUNTED void name()                                                                        \
	{                                                                                          \
		TALLY(function);                                                                   \
	}

TALLIED(leaf, LEAF)
TALLIED(callback, CALLBACK)
TALLIED(handled, HANDLED)
TALLIED(late, LATE)
TALLIED(cut, CUT)
TALLIED(racy, RACY)

/* Keeps the recursion from being unrolled. */
static void (*volatile throw_again)(int), (*volatile jump_again)(int, jmp_buf);

COUNTED void thrower(int depth)
{
	TALLY(THROWER);
	if (!depth)
		throw 1;
	throw_again(depth - 1);
	KEEP();
}

COUNTED void jumper(int depth, jmp_buf target)
{
	TALLY(JUMPER);
	if (!depth)
		longjmp(target, 1); // NOLINT(cert-err52-cpp)
	jump_again(depth - 1, target);
	KEEP();
}

static void add(bounds *sum, certainty is_on, int function)
{
	sum->least += is_on == ON ? made[function] : 0;
	sum->most += is_on == OFF ? 0 : made[function] + maybe_made[function];
}

static void settle()
{
	for (int i = 0; i < COUNT; i++) {
		add(&counts[i], counting, i);
		add(&traced[i], counting == ON || tracing == OFF ? tracing : counting, i);
		made[i] = maybe_made[i] = 0;
	}
}

static void forget()
{
	settle();
	memset(counts, 0, sizeof(counts));
	memset(traced, 0, sizeof(traced));
}

static void print_bounds()
{
	char text[PIPE_BUF];
	int length = 0;

	settle();
	for (int i = 0; i < COUNT; i++)
		length += snprintf(text + length, sizeof(text) - length, "%d %s %ld %ld %ld %ld\n",
				   getpid(), names[i], counts[i].least, counts[i].most,
				   traced[i].least, traced[i].most);
	EXPECT(write(STDOUT_FILENO, text, length) == length);
}

static void monitor_all()
{
	monitor((int (*)())2, (int (*)())UINTPTR_MAX, NULL, 0, 0);
}

static void monitor_stop()
{
	monitor(NULL, NULL, NULL, 0, 0);
}

static void take_over()
{
	monitor_all();
	for (int i = 0; is_automatic && i < COUNT; i++)
		counts[i] = { 0, 0 }, traced[i].least = 0;
	is_automatic = false;
	counting = ON;
}

static void reopen()
{
	_mcleanup();
	leaf();
	monstartup(0, ULONG_MAX);
	forget();
	is_automatic = false;
	counting = ON;
}

static void end_storm()
{
	if (weather == CLOSING)
		reopen();
	else if (weather == PAUSING)
		take_over();
	weather = CALM;
}

static void enter_child()
{
	generation++;
	forks_left = generation < GENERATIONS;
	forget();
	end_storm();
}

static void wait_for(pid_t child)
{
	int status;

	EXPECT(child > 0);
	while (waitpid(child, &status, 0) < 0)
		EXPECT(errno == EINTR);
	EXPECT(status == 0 || status == SIGKILL);
}

static void fork_in_handler()
{
	alarm_child = _Fork();
	if (alarm_child)
		return;
	enter_child();
	/* The child's trace starts with the calls that are open. */
	traced[CUT].most = 1;
	REPEAT (100)
		leaf();
	print_bounds();
	_mcleanup();
	_exit(0);
}

static void on_signal(int number)
{
	errand wanted = number == SIGALRM ? alarm_errand : NONE;

	if (wanted)
		alarm_errand = NONE;
	weather ? racy() : handled();
	if (wanted == JUMP)
		siglongjmp(alarm_target, 1);
	if (wanted == FORK)
		fork_in_handler();
}

/* The signal may find the thread anywhere in a hook. */
static void spin_until_alarm(errand wanted)
{
	alarm_child = 0;
	if (sigsetjmp(alarm_target, 1)) {
		__atomic_fetch_add(&maybe_made[CUT], 1, __ATOMIC_RELAXED);
		return;
	}
	alarm_errand = wanted;
	for (int i = 0; i < 20000 && alarm_errand; i++)
		cut();
	alarm_errand = NONE;
	if (alarm_child)
		wait_for(alarm_child);
}

static void use_plugin(function which)
{
	pthread_rwlock_rdlock(&loader);

	void *plugin = dlopen(which == FIRST ? "./first.so" : "./second.so", RTLD_LAZY);

	EXPECT(plugin);

	auto entry = (void (*)(void (*)()))dlsym(plugin, names[which]);

	for (unsigned calls = pick(200); calls; calls--) {
		entry(callback);
		TALLY(which);
	}
	EXPECT(!dlclose(plugin));
	pthread_rwlock_unlock(&loader);
}

static void run_rounds(int rounds);

static void fork_child()
{
	pthread_rwlock_wrlock(&loader);

	pid_t child = fork();

	if (child) {
		pthread_rwlock_unlock(&loader);
		wait_for(child);
		return;
	}
	pthread_rwlock_init(&loader, NULL);
	enter_child();
	run_rounds(1 + (int)pick(2));
	print_bounds();
	if (pick(2))
		exit(0);
	if (pick(2))
		raise(SIGKILL);
	_exit(0);
}

static bool may_fork()
{
	return !pick(8) && __atomic_fetch_sub(&forks_left, 1, __ATOMIC_RELAXED) > 0;
}

static void throw_and_catch()
{
	try {
		thrower((int)pick(12));
	} catch (int) {
		leaf();
	}
}

static void jump_back()
{
	jmp_buf target;

	if (!setjmp(target)) // NOLINT(cert-err52-cpp)
		jumper((int)pick(12), target);
}

/* Calls that leave counting as it is. */
static void call_idly()
{
	monstartup(0, ULONG_MAX);
	moncontrol(counting == ON);
	if (counting == ON && !is_automatic)
		monitor_all();
	if (tracing == UNSURE)
		pick(2) ? gmon_trace_resume() : gmon_trace_pause();
	gmon_trace_mark("idle");
}

static void raise_blocked(int number)
{
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	raise(number);
	leaf();
	pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void take_calm_step()
{
	switch (pick(8)) {
	case 0:
		errno = EDOM;
		for (unsigned calls = pick(8000); calls; calls--)
			leaf();
		KEEP();
		EXPECT(errno == EDOM);
		break;
	case 1:
		return throw_and_catch();
	case 2:
		return jump_back();
	case 3:
		return use_plugin(FIRST);
	case 4:
		return use_plugin(SECOND);
	case 5:
		return raise_blocked(pick(2) ? SIGUSR1 : SIGURG);
	case 6:
		return spin_until_alarm(pick(4) ? NONE : JUMP);
	default:
		return call_idly();
	}
}

static void take_stormy_step()
{
	for (unsigned calls = pick(2000); calls; calls--)
		racy();
	switch (pick(weather == CLOSING ? 16 : 12)) {
	case 0:
		return monitor_stop();
	case 1:
	case 2:
	case 3:
		return monitor_all();
	case 12:
		return _mcleanup();
	case 13:
	case 14:
	case 15:
		return monstartup(0, ULONG_MAX);
	default:
		return moncontrol((int)pick(3));
	}
}

static void at_thread_end(void *)
{
	weather ? racy() : late();
}

static void *work(void *seed)
{
	random_state = (uintptr_t)seed;
	pthread_setspecific(key, &key);
	REPEAT (STEPS) {
		/* What is open at the end of a profile is open at the start of the next. */
		weather == PAUSING || (weather && pick(2)) ? take_stormy_step() : take_calm_step();
		if (may_fork())
			weather || pick(2) ? fork_child() : spin_until_alarm(FORK);
	}
	if (pick(2))
		pthread_exit(NULL);
	return NULL;
}

static void set_alarm(long period_us)
{
	struct itimerval timer = { { 0, period_us }, { 0, period_us } };

	setitimer(ITIMER_REAL, &timer, NULL);
}

static void mask_alarm(int how)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGALRM);
	pthread_sigmask(how, &set, NULL);
}

/* The alarm is for the workers, who inherit an open mask. */
static void run_threads()
{
	pthread_t threads[MOST_THREADS];
	unsigned count = 1 + pick(MOST_THREADS);

	mask_alarm(SIG_UNBLOCK);
	set_alarm(ALARM_US);
	for (unsigned i = 0; i < count; i++)
		EXPECT(!pthread_create(&threads[i], NULL, work, (void *)(uintptr_t)pick(INT_MAX)));
	mask_alarm(SIG_BLOCK);
	for (unsigned i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
	set_alarm(0);
	settle();
}

static void choose_state()
{
	switch (pick(16)) {
	case 0:
		moncontrol(0);
		counting = OFF;
		break;
	case 1:
		monitor_stop();
		is_automatic = false;
		counting = OFF;
		break;
	case 2:
		return reopen();
	case 3:
	case 4:
	case 5:
		take_over();
		weather = pick(3) ? PAUSING : CLOSING;
		counting = UNSURE;
		break;
	default:
		if (counting == OFF)
			take_over();
	}
}

static void run_rounds(int rounds)
{
	REPEAT (rounds) {
		choose_state();
		tracing = pick(4) ? ON : pick(2) ? OFF : UNSURE;
		tracing == ON ? gmon_trace_resume() : gmon_trace_pause();
		run_threads();
		end_storm();
	}
}

static void handle(int number, int flags)
{
	struct sigaction action = {};

	action.sa_handler = on_signal;
	action.sa_flags = flags;
	/* A jump must not leave another handler half done. */
	sigaddset(&action.sa_mask, SIGALRM);
	EXPECT(!sigaction(number, &action, NULL));
}

int main(int argc, char **argv)
{
	EXPECT(argc == 2);
	random_state = strtoull(argv[1], NULL, 10) * 0x9e3779b97f4a7c15U;
	throw_again = thrower;
	jump_again = jumper;
	pthread_key_create(&key, at_thread_end);
	handle(SIGALRM, SA_RESTART | (pick(2) ? SA_ONSTACK : 0));
	handle(SIGUSR1, pick(2) ? SA_ONSTACK : 0);
	if (!pick(4))
		handle(SIGURG, SA_RESTART);
	run_rounds(ROUNDS);
	print_bounds();
	return 0;
}
