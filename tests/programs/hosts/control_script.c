/* SPDX-License-Identifier: MIT */
/* Makes the start and stop calls that the letters of its argument stand for. */
#include <gmon.h>
#include <mon.h>
#include <pthread.h>

#include "../work.h"

extern char __executable_start[], etext[], __start_chosen[], __stop_chosen[];

FN __attribute__((section("chosen"))) void inside(void)
{
	KEEP();
}

FN __attribute__((section("chosen"))) void burn_inside(void)
{
	BURN_MS(100);
}

FN void outside(void)
{
	KEEP();
}

FN void burn_outside(void)
{
	BURN_MS(100);
}

static void select_range(const char *low, const char *high)
{
	static WORD too_small[1];

	monitor((int (*)())low, (int (*)())high, too_small, 1, 1);
}

static void *act(void *letter)
{
	switch (*(char *)letter | ' ') {
	case 's':
		monstartup((unsigned long)__executable_start, (unsigned long)etext);
		break;
	case 'p':
		moncontrol(0);
		break;
	case 'r':
		moncontrol(1);
		break;
	case 'c':
		_mcleanup();
		break;
	case 'a':
		select_range((char *)2, etext);
		break;
	case 'n':
		select_range(__start_chosen, __stop_chosen);
		break;
	case 'e':
		select_range(etext, __executable_start);
		break;
	case 'x':
		select_range(NULL, NULL);
		break;
	case 'm':
		rename("gmon.out", "moved.out");
		break;
	case 'b':
		burn_inside();
		burn_outside();
		break;
	default:
		inside();
		outside();
	}
	KEEP();
	return NULL;
}

/* A capital letter acts in a thread of its own. */
int main(int argc, char **argv)
{
	pthread_t thread;

	EXPECT(argc == 2);
	for (char *letter = argv[1]; *letter; letter++)
		if (*letter & ' ')
			act(letter);
		else
			EXPECT(!pthread_create(&thread, NULL, act, letter) &&
			       !pthread_join(thread, NULL));
	return 0;
}
