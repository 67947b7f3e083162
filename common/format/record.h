/* SPDX-License-Identifier: MIT */
/*
 * The record, as gmon.rec(5) gives it.  Everything is made of 64-bit words in
 * the writer's byte order, but for the text at the end of some chunks.
 */
#ifndef GMON_FORMAT_RECORD_H
#define GMON_FORMAT_RECORD_H

#include <stdbool.h>
#include <string.h>

#include "common/format/gmon_out.h"

#define GMON_RECORD_MAGIC "\211gmonrec"
#define GMON_LIVE_PREFIX "gmon-live-"
#define GMON_TEMPORARY_PREFIX ".gmon-"
#define GMON_RECORD_SUFFIX ".rec"
#define GMON_BYTE_ORDER UINT64_C(0x0102030405060708)

enum { GMON_RECORD_VERSION = 1, GMON_BUILD_ID_SIZE = 64, GMON_THREAD_NAME_SIZE = 16 };

enum gmon_record_form {
	GMON_FORM_LIVE = 1, /* the memory of a process, with no check of the chunks' contents */
	GMON_FORM_SEALED, /* the final record of a process, with a check of every chunk */
	GMON_FORM_SUM, /* sealed, with any number of processes */
};

struct gmon_record_header {
	char magic[8];
	uint64_t byte_order, version, address_size, form;
	uint64_t profile_id; /* that of the gmon.out that was written with it, or 0 */
	uint64_t check; /* of the words before it, without the magic */
	uint64_t size; /* up to the end of the last chunk */
};

enum gmon_chunk_kind {
	GMON_CHUNK_FILLER = 1,
	GMON_CHUNK_PROCESS, /* the chunks up to the next of these are about that process */
	GMON_CHUNK_MODULE,
	GMON_CHUNK_THREAD,
	GMON_CHUNK_ARCS,
	GMON_CHUNK_NODES,
	GMON_CHUNK_TIMES,
	GMON_CHUNK_END, /* of a sealed record */
	/* The next four are in trace.h. */
	GMON_CHUNK_TRACE,
	GMON_CHUNK_FUNCTIONS,
	GMON_CHUNK_BUFFER, /* a thread's latest block, in a live record */
	GMON_CHUNK_BLOCKS, /* its check is only of the label, as the blocks have their own */
	GMON_CHUNK_UNCOUNTED, /* see uncounted.h */
	GMON_CHUNK_NAMES,
};

enum { GMON_KIND_BITS = 16 };

struct gmon_chunk {
	uint64_t label; /* the size of what follows this header, above the kind */
	uint64_t check; /* of the label and, if the record is sealed, of what follows */
};

enum gmon_process_flag {
	GMON_PROCESS_FINISHED = 1 << 0,
	GMON_PROCESS_FORKED = 1 << 1,
	GMON_PROCESS_TICKS_ONLY = 1 << 2, /* it samples no faster than the kernel ticks */
	GMON_PROCESS_DAMAGED = 1 << 3, /* in a sum: it came from a record that was not whole */
	GMON_PROCESS_LAUNCHED = 1 << 4, /* by gmon-run, so a function without calls may have run */
	GMON_PROCESS_HAS_READY_TIME = 1 << 5,
	GMON_PROCESS_SYSTEM_TIME_ADRIFT = 1 << 6, /* the kernel did not say which ticks it had */
	GMON_PROCESS_MARKS_TICKS = 1 << 7, /* a sample's time is odd if it is from a tick */
	GMON_PROCESS_NOT_SAMPLED = 1 << 8,
	GMON_PROCESS_PAUSED = 1 << 9, /* so its wall time and CPU time stand still */
	GMON_PROCESS_EXITED = 1 << 10, /* by _exit, which leaves the record live */
	GMON_PROCESS_END_SEEN = 1 << 11, /* by gmon-run, which would know of a signal */
};

/* A period is 1 / rate_hz seconds of CPU time; a sample may stand for several. */
struct gmon_process_chunk {
	uint64_t key; /* the same in its live and its sealed record */
	uint64_t run_id, run_start_ns, start_ns; /* times since 1970 */
	uint64_t pid, flags, rate_hz, tick_ns;
	uint64_t wall_ns, cpu_ns; /* while it was recording */
	uint64_t samples, periods; /* in the nodes */
	uint64_t unselected_periods, unsampled_periods, lost_calls;
	uint64_t module_changes;
	uint64_t children_cpu_ns; /* of those that it waited for, and theirs */
	char host[72];
	/* Older records end here. */
	uint64_t surplus_periods; /* by which the samples exceed the CPU time, beyond chance */
	uint64_t ready_ns; /* for which its threads could have run, but had no CPU */
	uint64_t elapsed_ns; /* from its start to the last reading of its clocks, with any pauses */
	uint64_t end_signal; /* that killed it, or 0 */
};

enum gmon_module_role {
	GMON_ROLE_LIBRARY,
	GMON_ROLE_EXECUTABLE,
	GMON_ROLE_LIBC,
	GMON_ROLE_LOADER,
	GMON_ROLE_RUNTIME,
	GMON_ROLE_VDSO,
};

/* Modules and threads are numbered from 1, in the order of their chunks. */
struct gmon_module_chunk {
	uint64_t role, is_loaded;
	uint64_t low, high, bias;
	uint64_t file_size, file_time_ns; /* which stand in for a build id */
	uint64_t build_id_size;
	uint8_t build_id[GMON_BUILD_ID_SIZE];
	/* The path follows, with a NUL. */
};

/* Some of the functions of a module, for when its file is not at hand. */
struct gmon_names_chunk {
	uint64_t module;
	uint64_t has_only_exports;
	/* The items follow. */
};

struct gmon_name_item {
	uint64_t address; /* at link time */
	uint64_t size; /* 0 in unused room */
	uint64_t is_global;
	/* The name follows, with NULs up to a whole word. */
};

struct gmon_thread_chunk {
	uint64_t tid; /* 0 if it stands for several */
	uint64_t thread_count;
	char name[GMON_THREAD_NAME_SIZE];
	/* Older records end here. */
	uint64_t is_ticks_only; /* it had no perf event at its last sample */
	uint64_t sleeps; /* how often it gave up the CPU between its first sample and then */
	uint64_t tick_error_ns; /* how far its ticks were from its CPU time, if beyond chance */
	uint64_t preempted_percent; /* of its ticks that came after a preemption between ticks */
};

struct gmon_arcs_chunk {
	uint64_t runtime_words[5];
	uint64_t thread;
	/* The slots follow. */
};

/*
 * The calls along one arc.  Both addresses are return addresses: that of the hook's call, which is
 * in the callee, and that of the callee's call, which is in the caller.
 */
struct gmon_slot {
	uint64_t address; /* 0 in an empty slot */
	uint64_t caller;
	uint64_t count;
	uint64_t base; /* subtracted from count, which only the hook may write */
};

/* If a base has this bit, its other bits are the number of calls, and count is ignored. */
#define GMON_SLOT_FROZEN (UINT64_C(1) << 63)

static inline uint64_t gmon_slot_calls(const struct gmon_slot *slot)
{
	uint64_t base = slot->base;

	return base & GMON_SLOT_FROZEN ? base & ~GMON_SLOT_FROZEN : slot->count - base;
}

/*
 * A pinned address is the number of a module and an offset in it, so it keeps its meaning after
 * the module is unloaded.  Any other address in a slot is a run-time one, in a module that is
 * loaded or in none.
 */
#define GMON_PINNED (UINT64_C(1) << 63)
enum { GMON_OFFSET_BITS = 40, GMON_MOST_MODULES = 65535 };

static inline uint64_t gmon_pin(uint64_t module, uint64_t offset)
{
	return GMON_PINNED | module << GMON_OFFSET_BITS | offset;
}

/* The number of the module, or 0 if the address is not pinned. */
static inline uint64_t gmon_pinned_module(uint64_t address)
{
	return address & GMON_PINNED ? (address & ~GMON_PINNED) >> GMON_OFFSET_BITS : 0;
}

static inline uint64_t gmon_pinned_offset(uint64_t address)
{
	return address & ((UINT64_C(1) << GMON_OFFSET_BITS) - 1);
}

/* What a node has in place of a pinned address. */
enum gmon_mark {
	GMON_MARK_UNKNOWN = 1, /* code in no module */
	GMON_MARK_PROFILER,
	GMON_MARK_CUT, /* the frames outside this point are not known */
	GMON_MARK_FOLDED, /* frames that repeat outer ones are left out here */
};

/* A frame of a stack.  Nodes are numbered from 1, and follow their parents. */
struct gmon_node {
	uint64_t address; /* a return address, or the sampled one plus 1; in a root, the thread */
	uint64_t parent; /* 0 in a root */
	uint64_t periods;
	uint64_t runtime_word;
};

enum { GMON_NODE_BITS = 21, GMON_MOST_NODES = (1 << GMON_NODE_BITS) - 1 };

/*
 * The time of period n is kept if n is a multiple of the stride, in entry
 * n % GMON_MOST_TIMES.  As that number is odd, each new entry replaces just one
 * that the stride has outgrown.  An entry has the time above the node.
 */
enum { GMON_MOST_TIMES = (1 << 19) - 1, GMON_TIME_UNIT_NS = 10000 };

static inline uint64_t gmon_time_stride(uint64_t period)
{
	uint64_t stride = 1;

	while (period / stride >= GMON_MOST_TIMES)
		stride *= 2;
	return stride;
}

static inline uint64_t gmon_chunk_label(enum gmon_chunk_kind kind, uint64_t size)
{
	return size << GMON_KIND_BITS | kind;
}

/* Checks start from 0, and take each word as if its low byte were first. */
static inline uint64_t gmon_check_words(uint64_t check, const void *words, size_t size)
{
	const uint8_t *bytes = words;

	for (size_t at = 0; at < size; at += sizeof(check)) {
		uint64_t word = 0;

#pragma GCC unroll 8
		for (size_t i = 0; i < sizeof(word); i++)
			word |= (uint64_t)bytes[at + i] << 8 * i;
		check = gmon_mix(check + word + 1);
	}
	return check;
}

static inline uint64_t gmon_header_check(const struct gmon_record_header *header)
{
	size_t start = offsetof(struct gmon_record_header, byte_order);

	return gmon_check_words(0, (const char *)header + start,
				offsetof(struct gmon_record_header, check) - start);
}

/* Returns a header that is complete but for the record's size. */
static inline struct gmon_record_header
gmon_record_header(enum gmon_record_form form, uint64_t address_size, uint64_t profile_id)
{
	struct gmon_record_header header = {
		.byte_order = GMON_BYTE_ORDER,
		.version = GMON_RECORD_VERSION,
		.address_size = address_size,
		.form = form,
		.profile_id = profile_id,
	};

	memcpy(header.magic, GMON_RECORD_MAGIC, sizeof(header.magic));
	header.check = gmon_header_check(&header);
	return header;
}

/* Turns a profile's path into its record's.  The buffer must have room for the suffix. */
static inline void gmon_name_record(char *path)
{
	char *slash = strrchr(path, '/'), *at = slash ? slash : path;

	for (; *at; at++)
		if (*at == '.')
			*at = '-';
	memcpy(at, GMON_RECORD_SUFFIX, sizeof(GMON_RECORD_SUFFIX));
}

#endif
