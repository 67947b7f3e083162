/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/record_chunks.h"

static void process_fini(struct process *process)
{
	FOR_EACH (module, process->modules)
		free(module->path);
	FOR_EACH (thread, process->threads) {
		free(thread->arcs.items);
		free(thread->nodes.items);
	}
	FOR_EACH (uncounted, process->uncounted)
		free(uncounted->ranges.items);
	free(process->uncounted.items);
	free(process->modules.items);
	free(process->threads.items);
	free(process->nodes.items);
	free(process->times.items);
	free(process->trace.functions.items);
	free(process->trace.buffer_offsets.items);
}

void recording_free(struct recording *recording)
{
	if (!recording)
		return;
	FOR_EACH (process, recording->processes)
		process_fini(process);
	free(recording->processes.items);
	free(recording->path);
	error_free(recording->damage);
	free(recording);
}

char *record_path_of(const char *profile_path)
{
	size_t size = strlen(profile_path) + 1;
	char *path = xmemdup(profile_path, size, size + strlen(GMON_RECORD_SUFFIX));

	gmon_name_record(path);
	return path;
}

uint64_t process_time_stride(const struct process *process)
{
	return gmon_time_stride(process->chunk.periods ? process->chunk.periods - 1 : 0);
}

uint64_t process_time_count(const struct process *process)
{
	uint64_t periods = process->chunk.periods;
	uint64_t count = periods ? (periods - 1) / process_time_stride(process) + 1 : 0;

	return count < process->times.length ? count : process->times.length;
}

uint64_t process_time_entry(const struct process *process, uint64_t strides)
{
	uint64_t index = strides * process_time_stride(process) % GMON_MOST_TIMES;
	uint64_t entry = index < process->times.length ? process->times.items[index] : 0;
	uint64_t node = entry & GMON_MOST_NODES;

	return node && node <= process->nodes.length ? entry : 0;
}
