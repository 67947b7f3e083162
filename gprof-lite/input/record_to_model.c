/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/record_to_model.h"

#include <math.h>

#include "input/record_chunks.h"

static enum module_role role_of(const struct gmon_module_chunk *chunk)
{
	static const enum module_role roles[] = {
		[GMON_ROLE_LIBRARY] = ROLE_LIBRARY, [GMON_ROLE_EXECUTABLE] = ROLE_EXECUTABLE,
		[GMON_ROLE_LIBC] = ROLE_LIBC,	    [GMON_ROLE_LOADER] = ROLE_LOADER,
		[GMON_ROLE_RUNTIME] = ROLE_RUNTIME, [GMON_ROLE_VDSO] = ROLE_VDSO,
	};

	return chunk->role < ARRAY_SIZE(roles) ? roles[chunk->role] : ROLE_UNKNOWN;
}

static void describe_mapping(struct mapping *mapping, const struct gmon_module_chunk *chunk)
{
	_Static_assert(sizeof(mapping->build_id) == sizeof(chunk->build_id), "ids must fit");
	mapping->role = role_of(chunk);
	mapping->low = chunk->low - chunk->bias;
	mapping->size = chunk->high - chunk->low;
	mapping->build_id_size = (size_t)chunk->build_id_size;
	memcpy(mapping->build_id, chunk->build_id, mapping->build_id_size);
	mapping->file_size = chunk->file_size;
	mapping->file_time_ns = chunk->file_time_ns;
}

static struct thread describe_thread(const struct process *process,
				     const struct gmon_thread_chunk *chunk)
{
	struct thread thread = {
		.process = process,
		.tid = chunk->tid,
		.thread_count = chunk->thread_count,
		.is_ticks_only = chunk->is_ticks_only || process->is_ticks_only,
		.sleeps = chunk->sleeps,
		.tick_error_ns = chunk->tick_error_ns,
		.preempted_percent = chunk->preempted_percent,
	};

	_Static_assert(sizeof(thread.name) == sizeof(chunk->name), "names must fit");
	memcpy(thread.name, chunk->name, sizeof(thread.name));
	return thread;
}

static struct process_size measure_size(const struct process_chunks *chunks)
{
	uint64_t periods = chunks->process.periods;
	uint64_t stride = gmon_time_stride(periods ? periods - 1 : 0);
	uint64_t moments = periods ? (periods - 1) / stride + 1 : 0;
	struct process_size size = {
		.nodes = chunks->nodes.length,
		.moments = moments < chunks->times.length ? (size_t)moments : chunks->times.length,
		.periods_per_moment = stride,
		.traced_functions = chunks->trace.functions.length,
	};

	FOR_EACH (thread, chunks->threads)
		size.arcs += thread->arcs.length;
	return size;
}

static enum process_end end_of(const struct process *process)
{
	const struct gmon_process_chunk *chunk = &process->chunks->process;

	if (process->record->is_running)
		return END_NOT_YET;
	if (chunk->end_signal)
		return END_SIGNAL;
	if (chunk->flags & (GMON_PROCESS_FINISHED | GMON_PROCESS_EXITED))
		return END_EXIT;
	return chunk->flags & GMON_PROCESS_END_SEEN ? END_UNSEEN : END_UNKNOWN;
}

static void describe_end(struct process *process)
{
	const struct gmon_process_chunk *chunk = &process->chunks->process;
	const struct gmon_trace_chunk *trace = &process->chunks->trace.trace;

	process->end = end_of(process);
	process->end_signal = chunk->end_signal;
	process->has_whole_wall_time = process->is_finished || chunk->end_signal ||
				       ((chunk->flags & GMON_PROCESS_EXITED) &&
					!process->is_not_sampled);
	process->end_ns = process_time_in_run(process, fmax((double)chunk->elapsed_ns,
							    (double)chunk->wall_ns));
	if (process->has_trace && trace->clock != GMON_TICKS_NONE)
		process->end_ns = fmax(
			process->end_ns,
			(double)(int64_t)(trace->start_ns - chunk->run_start_ns) +
				(double)(int64_t)(trace->latest_ticks - trace->start_ticks) *
					ldexp((double)trace->tick_length, -GMON_TICK_LENGTH_BITS));
}

void process_describe(struct process *process)
{
	const struct process_chunks *chunks = process->chunks;
	const struct gmon_process_chunk *chunk = &chunks->process;

	process->key = chunk->key;
	process->run_id = chunk->run_id;
	process->pid = chunk->pid;
	process->host = chunk->host;
	process->run_start_ns = chunk->run_start_ns;
	process->start_ns = chunk->start_ns;
	process->wall_ns = chunk->wall_ns;
	process->cpu_ns = chunk->cpu_ns;
	process->ready_ns = chunk->ready_ns;
	process->children_cpu_ns = chunk->children_cpu_ns;
	process->is_finished = chunk->flags & GMON_PROCESS_FINISHED;
	process->is_forked = chunk->flags & GMON_PROCESS_FORKED;
	process->is_launched = chunk->flags & GMON_PROCESS_LAUNCHED;
	process->is_damaged = chunk->flags & GMON_PROCESS_DAMAGED;
	process->has_ready_time = chunk->flags & GMON_PROCESS_HAS_READY_TIME;

	process->rate_hz = chunk->rate_hz;
	process->tick_ns = chunk->tick_ns;
	process->samples = chunk->samples;
	process->periods = chunk->periods;
	process->unselected_periods = chunk->unselected_periods;
	process->unsampled_periods = chunk->unsampled_periods;
	process->surplus_periods = chunk->surplus_periods;
	process->is_ticks_only = chunk->flags & GMON_PROCESS_TICKS_ONLY;
	process->is_not_sampled = chunk->flags & GMON_PROCESS_NOT_SAMPLED;
	process->has_system_time_adrift = chunk->flags & GMON_PROCESS_SYSTEM_TIME_ADRIFT;

	process->lost_calls = chunk->lost_calls;
	describe_end(process);
	process->size = measure_size(chunks);
	for (size_t i = 0; i < chunks->modules.length; i++)
		describe_mapping(&process->mappings.items[i], &chunks->modules.items[i]);
	ARRAY_RESERVE(process->threads, chunks->threads.length);
	FOR_EACH (thread, chunks->threads)
		ARRAY_PUSH(process->threads) = describe_thread(process, &thread->thread);
}

/* What has become of a node of the record. */
struct node_fate {
	struct series *series; /* of its thread; NULL for a root, and for a node in no thread */
	uint32_t frame, sample;
	uint32_t moments; /* how many it has */
};

/* The entry of the times for the period at so many strides, or 0 if there is none. */
static uint64_t time_entry(const struct process *process, uint64_t strides)
{
	const struct process_chunks *chunks = process->chunks;
	uint64_t index = strides * process->size.periods_per_moment % GMON_MOST_TIMES;
	uint64_t entry = index < chunks->times.length ? chunks->times.items[index] : 0;

	return (entry & GMON_MOST_NODES) <= chunks->nodes.length ? entry : 0;
}

/* The root of a thread's nodes stands for the thread, and so becomes FRAME_TOP. */
static void add_node(struct profile *profile, struct thread *thread, uint32_t number,
		     struct node_fate *fates)
{
	const struct process *process = thread->process;
	const struct gmon_node *nodes = process->chunks->nodes.items, *node = &nodes[number - 1];
	struct node_fate *fate = &fates[number];

	if (!node->parent)
		return;

	uint64_t address = pinned_in_symtab(profile->symtab, process, node->address);
	struct frame frame = {
		.parent = fates[node->parent].frame,
		.function = node->address == GMON_MARK_PROFILER ?
				    SYMBOL_ID_PROFILER :
				    symtab_symbol_before(profile->symtab, address),
		.site = pinned_in_symtab(profile->symtab, process, nodes[node->parent - 1].address),
		.is_cut = node->address == GMON_MARK_CUT,
	};

	fate->frame = stack_tree_append(&profile->stacks, frame);
	fate->series = &thread->series[MEASURE_CPU_TIME];
	fate->sample = (uint32_t)fate->series->samples.length;
	/* A running process may have written a sample's moment, but not yet its periods. */
	if (node->periods || fate->moments)
		ARRAY_PUSH(fate->series->samples) = (struct sample){
			.stack = fate->frame,
			.address = address ? address - 1 : 0,
			.value = (double)node->periods * process_period_ns(process),
		};
}

static void add_moments(const struct process *process, const struct node_fate *fates)
{
	bool marks_ticks = process->chunks->process.flags & GMON_PROCESS_MARKS_TICKS;

	for (uint64_t i = 0; i < process->size.moments; i++) {
		uint64_t entry = time_entry(process, i), time = entry >> GMON_NODE_BITS;
		const struct node_fate *fate = &fates[entry & GMON_MOST_NODES];

		if (fate->series)
			ARRAY_PUSH(fate->series->moments) = (struct moment){
				.sample = fate->sample,
				.is_tick = marks_ticks ? time & 1 : process->is_ticks_only,
				.time_ns = (double)time * GMON_TIME_UNIT_NS,
			};
	}
}

static void add_arcs(const struct symtab *symtab, struct thread *thread, const struct arcs *pinned)
{
	ARRAY_RESERVE(thread->arcs, pinned->length);
	FOR_EACH (arc, *pinned)
		ARRAY_PUSH(thread->arcs) = (struct arc){
			pinned_in_symtab(symtab, thread->process, arc->caller),
			pinned_in_symtab(symtab, thread->process, arc->callee),
			arc->count,
		};
}

void process_add_to_profile(struct profile *profile, struct process *process, bool keeps_chunks)
{
	struct process_chunks *chunks = process->chunks;
	AUTO(pointer) struct node_fate *fates = XCNEWVEC(struct node_fate, process->size.nodes + 1);

	for (uint64_t i = 0; i < process->size.moments; i++)
		fates[time_entry(process, i) & GMON_MOST_NODES].moments++;
	FOR_EACH (thread, process->threads) {
		const struct thread_chunks *own =
			&chunks->threads.items[thread - process->threads.items];
		struct series *series = &thread->series[MEASURE_CPU_TIME];
		size_t moments = 0;

		thread->first_frame = (uint32_t)profile->stacks.length;
		FOR_EACH (number, own->nodes) {
			add_node(profile, thread, *number, fates);
			moments += fates[*number].moments;
		}
		ARRAY_RESERVE(series->moments, moments);
		thread->end_frame = (uint32_t)profile->stacks.length;
		series->value_per_moment = (double)process->size.periods_per_moment *
					   process_period_ns(process);
		add_arcs(profile->symtab, thread, &own->arcs);
	}
	add_moments(process, fates);
	if (!keeps_chunks)
		chunks_drop_samples(chunks);
}
