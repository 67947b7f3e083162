/* SPDX-License-Identifier: MIT */
/*
 * main parses 8 times, for 160 ms, sleeps for 100 ms, and then renders 4 times, for 160 ms.
 * Meanwhile the thread "helper" compresses 5 times, for 50 ms.  Each of the three calls mix.
 */
#include <gmon.h>
#include <pthread.h>
#include <thread>
#include <unistd.h>

#include "../work.h"

namespace job
{
template <typename T> FN void mix(T ms)
{
	BURN_MS(ms);
}

FN void parse()
{
	BURN_MS(15); /* </script><!-- "quoted" */
	mix(5L);
	KEEP();
}

FN void render()
{
	BURN_MS(35);
	mix(5L);
	KEEP();
}

FN void compress()
{
	BURN_MS(5);
	mix(5L);
	KEEP();
}

FN void help()
{
	pthread_setname_np(pthread_self(), "helper");
	REPEAT (5)
		compress();
	KEEP();
}
} /* namespace job */

int main()
{
	std::thread helper(job::help);

	REPEAT (8)
		job::parse();
	helper.join();
	gmon_trace_mark("<b>resting</b>");
	usleep(100000);
	REPEAT (4)
		job::render();
	return 0;
}
