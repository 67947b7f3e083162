/* SPDX-License-Identifier: MIT */
/* Valid in every dialect of C and C++, with glibc's headers first or last. */
#ifdef GLIBC_FIRST
#include <sys/gmon.h>
#include <unistd.h>
#endif

#include <gmon.h>
#include <gmon_plugin.h>
#include <mon.h>

#ifndef GLIBC_FIRST
#include <sys/gmon.h>
#include <unistd.h>
#endif

int main(void)
{
	WORD unused = 0;

	monstartup(0, ~0UL);
	moncontrol(1);
	gmon_trace_mark("text");
	monitor(0, 0, &unused, 1, 0);
	_mcleanup();
	return 0;
}
