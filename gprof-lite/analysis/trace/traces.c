/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/traces.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

static double since_run_start_ns(const struct process *process, uint64_t time_ns)
{
	return (double)(int64_t)(time_ns - process->chunk.run_start_ns);
}

static void set_clock(struct traced_process *traced, struct timespec now)
{
	const struct process *process = traced->file.process;
	const struct gmon_trace_chunk *chunk = &process->trace.chunk;

	traced->has_times = chunk->clock != GMON_TICKS_NONE;
	if (!traced->has_times)
		return;
	traced->tick_ns = (double)chunk->tick_length /
			  (double)(UINT64_C(1) << GMON_TICK_LENGTH_BITS);
	traced->start_ns = since_run_start_ns(process, chunk->start_ns);
	traced->end_ns = traced_time_ns(traced, chunk->latest_ticks);
	if (traced->file.recording->is_running)
		traced->end_ns = since_run_start_ns(process, (uint64_t)now.tv_sec * 1000000000 +
								     (uint64_t)now.tv_nsec);

	double factor = chunk->cost_factor ? (double)chunk->cost_factor / (1 << GMON_COST_BITS) : 1;

	traced->cost_unit_ns = factor * traced->tick_ns / (1 << GMON_COST_BITS);
	traced->inner_share =
		chunk->whole_cost ? fmin((double)chunk->inner_cost / (double)chunk->whole_cost, 1) :
				    0;
	traced->whole_ns = (double)chunk->whole_cost * traced->cost_unit_ns;
	traced->call_ns = (double)chunk->call_cost * traced->cost_unit_ns / factor;
}

static void name_functions(struct traced_process *traced, const struct runs *runs,
			   struct function_list *functions)
{
	const struct process *process = traced->file.process;
	uint32_t *next = traced->functions = XCNEWVEC(uint32_t,
						      process->trace.functions.length + 1);

	FOR_EACH (item, process->trace.functions) {
		uint64_t address = runs_address(runs, process, item->address);
		uint32_t symbol = symtab_symbol_before(runs->symtab, address);

		*++next = *item->name ? function_list_add_libc(functions, item->name) :
					function_list_add_symbol(functions, symbol);
	}
}

/* They are the chosen threads of one process. */
static void add_threads(struct traces *traces, struct traced_process *traced,
			struct run_threads threads)
{
	const struct process *process = traced->file.process;
	AUTO(pointer) bool *is_chosen = XCNEWVEC(bool, process->threads.length + 1);

	FOR_EACH (thread, threads) {
		is_chosen[thread->thread - process->threads.items + 1] = true;
		FOR_EACH (arc, thread->thread->arcs)
			traces->counted_calls += arc->count;
	}
	FOR_EACH (stream, traced->file.streams) {
		if (!is_chosen[stream->items->thread])
			continue;

		const struct recorded_thread *recorded =
			&process->threads.items[stream->items->thread - 1];
		struct traced_thread thread = { traced, *stream, recorded->chunk, recorded,
						XCNEW(struct replayed_time) };

		thread.chunk.tid = stream->items->tid;
		ARRAY_PUSH(traces->threads) = thread;
		FOR_EACH (place, *stream)
			traces->size += place->size;
	}
}

static int by_start(const void *left, const void *right)
{
	const struct traced_thread *a = left, *b = right;

	ORDER_BY(traced_start_ns(a), traced_start_ns(b));
	ORDER_BY(a->process->file.process->chunk.start_ns,
		 b->process->file.process->chunk.start_ns);
	ORDER_BY(a->stream.items->stream, b->stream.items->stream);
	return 0;
}

bool threads_have_trace(const struct run_threads *threads)
{
	FOR_EACH (thread, *threads)
		if (thread->process->trace.exists)
			return true;
	return false;
}

struct error *traces_open(struct traces *traces, const struct runs *runs,
			  const struct run_threads *threads, struct function_list *functions,
			  struct replay_limits limits)
{
	struct timespec now;
	size_t next = 0;

	*traces = (struct traces){ .functions = functions, .limits = limits, .has_times = true };
	if (!threads->length)
		return NULL;
	FOR_EACH_PROCESS (process, *runs) {
		struct run_threads own = { threads->items + next, 0, 0 };

		for (; next < threads->length && threads->items[next].process == process; next++)
			own.length++;
		if (!process->trace.exists || !own.length)
			continue;

		struct traced_process *traced = XCNEW(struct traced_process);

		ARRAY_PUSH(traces->processes) = traced;
		traced->number = traces->processes.length;
		/* Before the buffers are read, or a busy thread would seem to have stopped. */
		clock_gettime(CLOCK_REALTIME, &now);

		struct error *error = trace_file_open(&traced->file, *recording_, process);

		if (error)
			return error;
		set_clock(traced, now);
		traces->has_times &= traced->has_times;
		name_functions(traced, runs, functions);
		add_threads(traces, traced, own);
	}
	ARRAY_SORT(traces->threads, by_start);
	return NULL;
}

void traces_of_thread(struct traces *part, const struct traces *all, struct run_thread thread)
{
	*part = (struct traces){ all->functions, all->limits, .has_times = all->has_times,
				 .has_chosen_threads = true, .is_borrowed = true };
	FOR_EACH (traced, all->threads)
		if (traced->recorded == thread.thread)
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
