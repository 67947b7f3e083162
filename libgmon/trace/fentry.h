/* SPDX-License-Identifier: MIT */
/* What the tracer knows of -mfentry and of patched code, which only x86-64 has. */
#ifndef GMON_TRACE_FENTRY_H
#define GMON_TRACE_FENTRY_H

#ifdef __x86_64__
#include "trace/x86_64/hook_sites.h"
#else

/* A function with the hooks of -finstrument-functions makes no tail call. */
#define gmon_follows_direct_call(return_address) false

/* No function has the trace hook of -mfentry, and none is patched. */
#define gmon_hook_trace_entry ((void (*)(void))0)
#define gmon_hook_trace_exit ((void (*)(void))0)
#define gmon_detour_tail_call_return 0
#define gmon_first_callee(function) 0
#define gmon_fentry_function(after_hook) 0
#define gmon_fentry_pushed(after_hook) 0

#endif

#endif
