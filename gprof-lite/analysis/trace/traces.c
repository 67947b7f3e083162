/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/traces.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

static double since_run_start_ns(const struct process *process, uint64_t time_ns)
{
	return (double)(int64_t)(time_ns - process->run_start_ns);
}

static void describe_process(struct traced_process *traced, struct timespec now)
{
	const struct process *process = traced->file.process;
	const struct trace_facts *facts = &traced->file.facts;

	traced->program = lbasename(process->mappings.items->path);
	traced->pid = process->pid;
	traced->has_times = facts->has_times;
	if (!traced->has_times)
		return;
	traced->tick_ns = facts->tick_ns;
	traced->start_ns = since_run_start_ns(process, facts->start_ns);
	traced->end_ns = traced_time_ns(traced, facts->latest_ticks);
	if (!process->is_finished)
		traced->end_ns = fmax(traced->end_ns, process->end_ns);
	if (process->record->is_running)
		traced->end_ns = since_run_start_ns(process, (uint64_t)now.tv_sec * 1000000000 +
								     (uint64_t)now.tv_nsec);
	traced->cost_unit_ns = facts->cost_factor * traced->tick_ns;
	traced->inner_share = facts->whole_ticks > 0 ?
				      fmin(facts->inner_ticks / facts->whole_ticks, 1) :
				      0;
	traced->whole_ns = facts->whole_ticks * traced->cost_unit_ns;
	traced->call_ns = facts->call_ticks * traced->cost_unit_ns / facts->cost_factor;
}

static void name_functions(struct traced_process *traced, struct function_list *functions)
{
	uint32_t *next = traced->functions = XCNEWVEC(uint32_t, traced->file.functions.length + 1);

	FOR_EACH (function, traced->file.functions)
		*++next = function->libc_name ?
				  function_list_add_libc(functions, function->libc_name) :
				  function_list_add_symbol(functions, function->symbol);
}

/* Adds the streams of the given threads, which all belong to the process. */
static void add_threads(struct traces *traces, struct traced_process *traced,
			struct thread_list threads)
{
	const struct process *process = traced->file.process;
	AUTO(pointer) bool *is_chosen = XCNEWVEC(bool, process->threads.length + 1);

	FOR_EACH (thread, threads) {
		is_chosen[*thread - process->threads.items + 1] = true;
		FOR_EACH (arc, (*thread)->arcs)
			traces->counted_calls += arc->count;
	}
	FOR_EACH (stream, traced->file.streams) {
		if (!is_chosen[stream->items->thread])
			continue;

		struct traced_thread thread = { traced, *stream,
						&process->threads.items[stream->items->thread - 1],
						stream->items->tid, XCNEW(struct replayed_time) };

		ARRAY_PUSH(traces->threads) = thread;
		FOR_EACH (place, *stream)
			traces->size += place->size;
	}
}

static int by_start(const void *left, const void *right)
{
	const struct traced_thread *a = left, *b = right;

	ORDER_BY(traced_start_ns(a), traced_start_ns(b));
	ORDER_BY(a->process->file.process->start_ns, b->process->file.process->start_ns);
	ORDER_BY(a->stream.items->stream, b->stream.items->stream);
	return 0;
}

bool threads_have_trace(const struct thread_list *threads)
{
	FOR_EACH (thread, *threads)
		if ((*thread)->process->has_trace)
			return true;
	return false;
}

struct error *traces_open(struct traces *traces, const struct selection *selection,
			  struct function_list *functions, struct replay_limits limits)
{
	const struct thread_list *threads = &selection->threads;
	struct timespec now;
	size_t next = 0;

	*traces = (struct traces){ .functions = functions, .limits = limits, .has_times = true };
	if (!threads->length)
		return NULL;
	FOR_EACH_PROCESS (process, *selection->profile) {
		struct thread_list own = { threads->items + next, 0, 0 };

		for (; next < threads->length && threads->items[next]->process == process; next++)
			own.length++;
		if (!process->has_trace || !own.length)
			continue;

		struct traced_process *traced = XCNEW(struct traced_process);

		ARRAY_PUSH(traces->processes) = traced;
		traced->number = traces->processes.length;
		/*
		 * The time is taken before the buffers are read, or a busy thread would seem to
		 * have stopped.
		 */
		clock_gettime(CLOCK_REALTIME, &now);

		struct error *error = trace_file_open(&traced->file, process,
						      selection->profile->symtab);

		if (error)
			return error;
		describe_process(traced, now);
		traces->has_times &= traced->has_times;
		name_functions(traced, functions);
		add_threads(traces, traced, own);
	}
	function_list_shorten(functions);
	ARRAY_SORT(traces->threads, by_start);
	return NULL;
}

void traces_of_thread(struct traces *part, const struct traces *all, const struct thread *thread)
{
	*part = (struct traces){ all->functions, all->limits, .has_times = all->has_times,
				 .has_chosen_threads = true, .is_borrowed = true };
	FOR_EACH (traced, all->threads)
		if (traced->thread == thread)
			ARRAY_PUSH(part->threads) = *traced;
}

void traces_fini(struct traces *traces)
{
	FOR_EACH (process, traces->processes) {
		trace_file_fini(&(*process)->file);
		free((*process)->functions);
		free(*process);
	}
	FOR_EACH (thread, traces->threads)
		if (!traces->is_borrowed)
			free(thread->replayed);
	free(traces->processes.items);
	free(traces->threads.items);
}
