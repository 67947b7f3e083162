/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The processes that were recorded, and the record files that they come from. */
#ifndef MODEL_PROCESS_H
#define MODEL_PROCESS_H

#include "base/error.h"
#include "base/strings.h"
#include "model/thread.h"
#include "symbols/symtab.h"

/* The functions of a module, as far as the record names them. */
struct kept_names {
	struct raw_symbol *items;
	size_t length, capacity;
	struct strings texts;
	bool has_only_exports;
};

/* A module as one process had it in memory. */
struct mapping {
	char *path;
	enum module_role role;
	uint64_t low, size; /* its link-time addresses */
	uint8_t build_id[64];
	size_t build_id_size;
	uint64_t file_size, file_time_ns; /* these identify a file that has no build id */
	struct kept_names names;
	bool is_used, has_calls;
	uint32_t module; /* its position in the symbol table's modules, or NO_MODULE */
};

/* The functions that start from low up to high, at link-time addresses. */
struct uncounted_range {
	uint64_t low, high, reason;
};

/* Code whose calls were not counted. */
struct uncounted_code {
	/* Its module's position in the mappings, plus 1.  With 0 it is about all unlisted modules.
	 */
	uint32_t mapping;
	uint64_t reason; /* an enum gmon_reason for the whole module, or 0 for only the ranges */
	ARRAY(struct uncounted_range) ranges;
};

/* How many items of each kind the record holds for a process. */
struct process_size {
	size_t arcs, nodes, moments, traced_functions;
	uint64_t periods_per_moment; /* more than 1 once a long run has thinned its moments */
};

enum process_end {
	END_UNKNOWN, /* it is gone, and did not say why */
	END_NOT_YET,
	END_EXIT, /* by itself, with or without finishing its record */
	END_EXEC, /* it went on as another program, which has a record of its own */
	END_UNSEEN, /* by no signal, but the runtime did not see how */
	END_SIGNAL,
};

/* The fields that have no comment are those of the process chunk in gmon.rec(5). */
struct process {
	const struct record *record;
	uint64_t key, run_id, pid;
	const char *host;
	uint64_t run_start_ns, start_ns, wall_ns, cpu_ns, ready_ns, children_cpu_ns;
	bool is_finished, is_forked, is_launched, is_damaged, has_ready_time, has_trace;

	enum process_end end;
	uint64_t end_signal;
	bool has_whole_wall_time; /* and not just that up to its last sample */
	/* Since the start of its run: now, if it still runs; else when it was last known to. */
	double end_ns;
	double run_end_ns; /* the latest of those in its run */

	/* How its CPU time was sampled.  A period is 1 / rate_hz seconds. */
	uint64_t rate_hz, tick_ns;
	uint64_t samples, periods, unselected_periods, unsampled_periods, surplus_periods;
	bool is_ticks_only, is_not_sampled, has_system_time_adrift;

	uint64_t calls, lost_calls;
	ARRAY(struct mapping) mappings; /* the executable comes first */
	ARRAY(struct uncounted_code) uncounted;
	ARRAY(struct thread) threads;
	struct process_size size;
	struct process_chunks *chunks; /* what input/ keeps of the file */
};

struct record {
	char *path;
	const char *profile_path; /* of the gmon.out that it was found for, or NULL */
	double modified; /* seconds since 1970 */
	uint64_t version, address_size;
	uint64_t profile_id; /* that of the gmon.out that was written with it, or 0 */
	uint64_t header_check; /* tells it from a file that has replaced it */
	bool big_endian, is_live, is_sum, is_running;
	bool is_file; /* it can be opened again, as a pipe cannot */
	ARRAY(struct process) processes; /* at least one, and more only in a sum */
	struct error *damage; /* the first, or NULL; nothing after it was read */
};

struct records {
	struct record **items;
	size_t length, capacity;
};

static inline double process_period_ns(const struct process *process)
{
	return NS_PER_SECOND / (double)process->rate_hz;
}

/* Turns a time since the process started into one since its run did. */
static inline double process_time_in_run(const struct process *process, double time_ns)
{
	return (double)(int64_t)(process->start_ns - process->run_start_ns) + time_ns;
}

static inline bool process_has_known_end(const struct process *process)
{
	return process->has_whole_wall_time || process->end == END_NOT_YET ||
	       process->end == END_EXEC;
}

/* How often the process could really be sampled, in a second of CPU time. */
static inline uint32_t process_real_rate(const struct process *process)
{
	uint64_t ticks = process->is_ticks_only && process->tick_ns ?
				 (uint64_t)(NS_PER_SECOND / (double)process->tick_ns + 0.5) :
				 0;

	return (uint32_t)(ticks && ticks < process->rate_hz ? ticks : process->rate_hz);
}

#endif
