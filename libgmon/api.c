/* SPDX-License-Identifier: MIT */
/* The exported calls: each takes the lock and makes one move. */
#include <gmon.h>
#include <mon.h>
#include <stdlib.h>

#include "arch.h"
#include "control.h"
#include "os/control_lock.h"
#include "os/copies.h"
#include "os/linux/reveal.h"
#include "os/linux/wrappers.h"
#include "system_names.h"
#include "trace/hooks.h"
#include "trace/stacks/entry_sp.h"
#include "trace/tracer.h"

/* The calling thread joins after unlocking, when its own mask is back. */
static void unlock_and_join(void)
{
	gmon_control_unlock();
	gmon_wrappers_join_thread();
	gmon_tracer_after_open();
}

static struct gmon_range range_of(uintptr_t low, uintptr_t high)
{
	return (struct gmon_range){ gmon_code_address(low),
				    high == UINTPTR_MAX ? high : gmon_code_address(high) };
}

static void open_profile(struct gmon_range range)
{
	if (!gmon_control_lock())
		return;
	gmon_control_open(range);
	unlock_and_join();
}

static void pause_profile(bool paused)
{
	if (!gmon_control_lock())
		return;
	gmon_control_pause(paused);
	gmon_control_unlock();
}

static void close_profile(void)
{
	gmon_trace_flush_thread();
	if (!gmon_control_lock())
		return;
	gmon_control_close();
	gmon_control_unlock();
	gmon_tracer_after_close();
}

static void select_range(struct gmon_range range)
{
	if (!gmon_control_lock())
		return;
	if (range.low)
		gmon_control_select(range);
	else
		gmon_control_stop();
	unlock_and_join();
}

static void set_profil_buffer(const struct gmon_profil_buffer *buffer)
{
	if (!gmon_control_lock())
		return;
	gmon_control_profil(buffer);
	unlock_and_join();
}

static void pause_trace(bool paused)
{
	if (!gmon_control_lock())
		return;
	gmon_control_pause_trace(paused);
	gmon_control_unlock();
}

static const struct gmon_api own_api = {
	.open = open_profile,
	.pause = pause_profile,
	.close = close_profile,
	.select = select_range,
	.profil = set_profil_buffer,
	.pause_trace = pause_trace,
	.mark_trace = gmon_trace_add_mark,
	.change_action = gmon_wrappers_change_action,
};

GMON_EXPORT const struct gmon_api *gmon_first_copy(void)
{
	return &own_api;
}

bool gmon_is_spare_copy(void)
{
	return gmon_first_copy() != &own_api;
}

GMON_EXPORT void monstartup(unsigned long low, unsigned long high)
{
	gmon_first_copy()->open(range_of(low, high));
}

GMON_EXPORT __typeof__(monstartup) __monstartup __attribute__((alias("monstartup")));

GMON_EXPORT void moncontrol(int on)
{
	gmon_first_copy()->pause(!on);
}

GMON_EXPORT void _mcleanup(void)
{
	gmon_first_copy()->close();
}

GMON_EXPORT void monitor(int (*low)(void), int (*high)(void), WORD *buffer, size_t size,
			 size_t nfunc)
{
	(void)buffer;
	(void)size;
	(void)nfunc;
	gmon_first_copy()->select(range_of((uintptr_t)low, (uintptr_t)high));
}

#ifndef __GLIBC__
/* For libc/musl/monitor.c. */
GMON_EXPORT __typeof__(monitor) gmon_monitor __attribute__((alias("monitor")));
#endif

GMON_EXPORT int profil(unsigned short *bins, size_t size_bytes, size_t offset, unsigned int scale)
{
	gmon_first_copy()->profil(&(struct gmon_profil_buffer){ bins, size_bytes, offset, scale });
	return 0;
}

GMON_EXPORT void gmon_trace_resume(void)
{
	gmon_first_copy()->pause_trace(false);
}

GMON_EXPORT void gmon_trace_pause(void)
{
	gmon_first_copy()->pause_trace(true);
}

GMON_EXPORT void gmon_trace_mark(const char *text)
{
	gmon_first_copy()->mark_trace(text ? text : "", gmon_entry_sp());
}

static bool is_launched;

/* For a program that opened a profile without a startup object. */
static void close_with_library(void)
{
	if (!is_launched && !gmon_is_spare_copy())
		close_profile();
}
GMON_RUN_LAST(close_with_library);

/* Unlike atexit, it need not tie the handler to this library. */
int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

static void close_at_exit(void *unused)
{
	(void)unused;
	close_profile();
}

GMON_EXPORT void gmon_launch_start(const struct gmon_launch *launch)
{
	if (gmon_reveal_names)
		gmon_reveal_names();
	/* The loader's handler, which runs the destructors, comes later and so runs sooner. */
	is_launched = !__cxa_atexit(close_at_exit, NULL, NULL);
	if (!gmon_control_lock())
		return;
	gmon_control_launch(*launch);
	unlock_and_join();
}

static bool ask_control(bool (*move)(struct gmon_hook_control *), struct gmon_hook_control *gate)
{
	if (!gmon_control_lock())
		return false;

	bool answer = move(gate);

	gmon_control_unlock();
	return answer;
}

GMON_EXPORT bool gmon_module_attach(struct gmon_hook_control *gate)
{
	return ask_control(gmon_control_attach, gate);
}

GMON_EXPORT bool gmon_module_detach(struct gmon_hook_control *gate)
{
	return ask_control(gmon_control_detach, gate);
}

#ifdef PIC
/*
 * Binaries built with gcc -pg ask for these under glibc's version.  The alias is not weak, or
 * the linker would take the function for a mere spelling of it.
 */
#define ALSO_AS_GLIBC(name, function, version)                                                     \
	__typeof__(name) gmon_glibc_##name                                                         \
		__attribute__((visibility("default"), alias(#function)));                          \
	__asm__(".symver gmon_glibc_" #name ", " #name "@" version)

ALSO_AS_GLIBC(monstartup, monstartup, GMON_GLIBC_BASE);
ALSO_AS_GLIBC(__monstartup, monstartup, GMON_GLIBC_BASE);
ALSO_AS_GLIBC(moncontrol, moncontrol, GMON_GLIBC_MONCONTROL);
ALSO_AS_GLIBC(_mcleanup, _mcleanup, GMON_GLIBC_BASE);
ALSO_AS_GLIBC(profil, profil, GMON_GLIBC_BASE);
#endif
