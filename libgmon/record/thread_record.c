/* SPDX-License-Identifier: MIT */
#include "record/thread_record.h"

#include "os/process.h"
#include "os/thread.h"
#include "record/chunks.h"
#include "record/record.h"

enum {
	MOST_ENDED_BYTES = 8 << 20,
	FIRST_SIZE = 1024, /* a guess at what a thread's stacks take, which nobody adds up */

};

static uint64_t record_count;
static _Atomic size_t ended_bytes;

void gmon_thread_record_read_name(struct gmon_thread_record *record)
{
	struct gmon_thread_chunk *chunk = record->chunk;

	if (chunk && !record->is_shared)
		gmon_thread_name(chunk->name);
}

/* A shared chunk has a name only as long as all its threads end with the same one. */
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

void gmon_thread_record_end(struct gmon_thread_record *record)
{
	char name[GMON_THREAD_NAME_SIZE] = "";

	if (gmon_process_is_owner() && record->chunk && gmon_thread_name(name))
		set_last_name(record, name);
}

GMON_HOOK_PATH void gmon_thread_record_inherit(struct gmon_thread_record *record)
{
	if (record->is_shared) {
		record->chunk->thread_count++;
		return;
	}
	ended_bytes += record->size;
	record->chunk = NULL;
	record->size = 0;
}

bool gmon_thread_record_open(struct gmon_thread_record *record)
{
	gmon_thread_watch_end();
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
	record->number = ++record_count;
	record->size = FIRST_SIZE;
	record->is_shared = is_shared;
	gmon_thread_record_read_name(record);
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
	record_count = 0;
	ended_bytes = 0;
}
