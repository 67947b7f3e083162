/* SPDX-License-Identifier: MIT */
#include "record/thread_record.h"

#include <pthread.h>

#include "os/process.h"
#include "os/thread.h"
#include "record/chunks.h"
#include "record/record.h"
#include "sample/ready_time.h"
#include "trace/hooks.h"

enum {
	MOST_ENDED_BYTES = 8 << 20,
	SIZE_WITHOUT_TABLES = 1024, /* a guess at its stacks */
	KEYS_WITHOUT_MALLOC = 32,
};

static uint64_t account_count;
static _Atomic size_t ended_bytes;
static pthread_key_t end_key;
static bool has_end_key;

void gmon_thread_record_read_name(struct gmon_thread_record *record)
{
	struct gmon_thread_chunk *chunk = record->chunk;

	if (chunk && !record->is_shared)
		gmon_thread_name(chunk->name);
}

/* A shared account has a name as long as all its threads end with the same. */
static void set_last_name(struct gmon_thread_record *record, const char name[GMON_THREAD_NAME_SIZE])
{
	struct gmon_thread_chunk *chunk = record->chunk;
	bool is_first = !record->is_shared || chunk->thread_count == 1, differs = false;

	for (size_t i = 0; i < sizeof(chunk->name); i++) {
		differs |= chunk->name[i] != name[i];
		if (is_first)
			chunk->name[i] = name[i];
	}
	if (differs && !is_first)
		*chunk->name = '\0';
}

static void at_thread_end(void *record)
{
	char name[GMON_THREAD_NAME_SIZE] = "";

	gmon_trace_end_thread();
	gmon_ready_time_end_thread();
	if (gmon_process_is_owner() && ((struct gmon_thread_record *)record)->chunk &&
	    gmon_thread_name(name))
		set_last_name(record, name);
}

void gmon_thread_records_init(void)
{
	has_end_key = !pthread_key_create(&end_key, at_thread_end) && end_key < KEYS_WITHOUT_MALLOC;
}

void gmon_thread_record_watch_end(struct gmon_thread_record *record)
{
	if (has_end_key)
		pthread_setspecific(end_key, record);
}

GMON_HOOK_PATH void gmon_thread_record_inherit(struct gmon_thread_record *record)
{
	if (record->is_shared) {
		record->chunk->thread_count++;
		return;
	}
	ended_bytes += record->size;
	record->chunk = NULL;
	record->table = NULL;
	record->root = 0;
	record->size = 0;
}

bool gmon_thread_record_open(struct gmon_thread_record *record)
{
	gmon_thread_record_watch_end(record);
	if (record->chunk)
		return true;
	if (!gmon_record_ensure())
		return false;

	bool is_shared = ended_bytes > MOST_ENDED_BYTES;
	struct gmon_thread_chunk chunk = {
		.tid = is_shared ? 0 : (uint64_t)gmon_thread_id(),
		.thread_count = 1,
	};

	record->chunk = gmon_chunks_add(GMON_CHUNK_THREAD, &chunk, sizeof(chunk), sizeof(chunk));
	if (!record->chunk)
		return false;
	record->number = ++account_count;
	record->size = SIZE_WITHOUT_TABLES;
	record->is_shared = is_shared;
	gmon_thread_record_read_name(record);
	return true;
}

bool gmon_thread_record_grow(struct gmon_thread_record *record)
{
	struct gmon_arc_table *table = gmon_arc_table_new(record->table, record->number);

	if (!table)
		return false;
	record->size += (size_t)table->slot_count * sizeof(struct gmon_slot);
	record->table = table;
	return true;
}

void gmon_thread_record_look_up_name(struct gmon_thread_record *record, int tid)
{
	char name[GMON_THREAD_NAME_SIZE] = "";

	if (record->chunk && gmon_thread_name_of(tid, name))
		set_last_name(record, name);
}

void gmon_thread_records_forget(void)
{
	account_count = 0;
	ended_bytes = 0;
	gmon_arc_tables_forget();
}
