/* SPDX-License-Identifier: MIT */
#include "record/module_hooks.h"

#include "os/thread.h"
#include "record/arc_table.h"

/* The library's own hooks, which serve code built with plain -pg. */
extern GMON_HIDDEN struct gmon_hook_control gmon_hook_control;
GMON_HIDDEN void gmon_hook_miss(void);
extern GMON_HIDDEN const char __start_gmon_text[], __stop_gmon_text[];

static struct gmon_hook_control *_Atomic controls;
static void (*trace_entry)(void), (*trace_exit)(void);
_Atomic bool gmon_is_counting, gmon_is_tracing;

struct gmon_range gmon_hook_path_code(void)
{
	return (struct gmon_range){ (uintptr_t)__start_gmon_text, (uintptr_t)__stop_gmon_text };
}

struct gmon_range gmon_hooks_code(const struct gmon_hook_control *control)
{
	return (struct gmon_range){ control->hooks_start, control->hooks_end };
}

static void update_control(struct gmon_hook_control *control)
{
	control->miss = gmon_hook_miss;
	control->trace_exit = trace_exit;
	control->tls_offset = gmon_is_counting ? gmon_thread_local_offset(&gmon_hook_table) : 0;
	control->trace_entry = gmon_is_tracing ? trace_entry : NULL;
}

static void update_controls(void)
{
	update_control(&gmon_hook_control);
	for (struct gmon_hook_control *control = controls; control; control = control->next)
		update_control(control);
}

void gmon_hooks_attach(struct gmon_hook_control *control)
{
	if (control->miss)
		return;
	control->next = controls;
	controls = control;
	update_control(control);
}

/*
 * The hooks stay as they are: at exit, other threads and later destructors may
 * still be running the module's code.
 */
void gmon_hooks_detach(struct gmon_hook_control *control)
{
	if (controls == control)
		controls = control->next;
	for (struct gmon_hook_control *other = controls; other; other = other->next)
		if (other->next == control)
			other->next = control->next;
}

void gmon_hooks_count(bool on)
{
	gmon_is_counting = on;
	update_controls();
}

void gmon_hooks_trace(bool on, void (*entry)(void), void (*exit)(void))
{
	trace_entry = entry;
	trace_exit = exit;
	gmon_is_tracing = on;
	update_controls();
}

bool gmon_hooks_any_attached(void)
{
	return controls;
}

bool gmon_hooks_find_code(struct gmon_range module, struct gmon_range *hooks)
{
	for (const struct gmon_hook_control *control = controls; control; control = control->next)
		if (gmon_range_has(module, control->hooks_start)) {
			*hooks = gmon_hooks_code(control);
			return true;
		}
	return false;
}
