/* SPDX-License-Identifier: MIT */
/* A back end that prints its events, and spoils the vector registers and errno. */
#include <errno.h>
#include <gmon_plugin.h>
#include <stdio.h>

#ifndef VERSION
#define VERSION GMON_PLUGIN_VERSION
#endif

static void on_event(const struct gmon_event *event)
{
	static const char *const kinds[] = { "", "enter", "exit", "left", "mark" };

	fprintf(stderr, "%s %s %u %.0f\n", kinds[event->kind],
		event->name ? event->name : event->text, event->depth, (double)event->time_ns);
#if defined __x86_64__ || defined __i386__
	__asm__ volatile("vzeroall");
#endif
	errno = EIO;
}

static void on_finish(void)
{
	fputs("finished\n", stderr);
}

const struct gmon_plugin *gmon_plugin_open(unsigned version)
{
	static const struct gmon_plugin plugin = { VERSION, on_event, on_finish };

	return version >= GMON_PLUGIN_VERSION ? &plugin : NULL;
}
