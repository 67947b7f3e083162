/* SPDX-License-Identifier: MIT */
#include "account.h"

#include <pthread.h>
#include <stdio.h>
#include <sys/prctl.h>

#include "files.h"
#include "record.h"
#include "sample/ready_time.h"
#include "store.h"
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

void gmon_account_read_name(struct gmon_account *account)
{
	struct gmon_thread_chunk *chunk = account->chunk;

	if (chunk && !account->is_shared)
		GMON_SYSCALL(prctl, PR_GET_NAME, chunk->name, 0, 0);
}

/* A shared account has a name as long as all its threads end with the same. */
static void set_last_name(struct gmon_account *account, const char name[GMON_THREAD_NAME_SIZE])
{
	struct gmon_thread_chunk *chunk = account->chunk;
	bool is_first = !account->is_shared || chunk->thread_count == 1, differs = false;

	for (size_t i = 0; i < sizeof(chunk->name); i++) {
		differs |= chunk->name[i] != name[i];
		if (is_first)
			chunk->name[i] = name[i];
	}
	if (differs && !is_first)
		*chunk->name = '\0';
}

static void at_thread_end(void *account)
{
	char name[GMON_THREAD_NAME_SIZE] = "";

	gmon_trace_end_thread();
	gmon_ready_time_end_thread();
	if (gmon_process_is_owner() && ((struct gmon_account *)account)->chunk &&
	    !GMON_SYSCALL(prctl, PR_GET_NAME, name, 0, 0))
		set_last_name(account, name);
}

void gmon_accounts_init(void)
{
	has_end_key = !pthread_key_create(&end_key, at_thread_end) && end_key < KEYS_WITHOUT_MALLOC;
}

void gmon_account_watch_end(struct gmon_account *account)
{
	if (has_end_key)
		pthread_setspecific(end_key, account);
}

GMON_HOOK_PATH void gmon_account_inherit(struct gmon_account *account)
{
	if (account->is_shared) {
		account->chunk->thread_count++;
		return;
	}
	ended_bytes += account->size;
	account->chunk = NULL;
	account->table = NULL;
	account->root = 0;
	account->size = 0;
}

bool gmon_account_open(struct gmon_account *account)
{
	gmon_account_watch_end(account);
	if (account->chunk)
		return true;
	if (!gmon_record_ensure())
		return false;

	bool is_shared = ended_bytes > MOST_ENDED_BYTES;
	struct gmon_thread_chunk chunk = {
		.tid = is_shared ? 0 : (uint64_t)GMON_SYSCALL(gettid, 0, 0, 0, 0),
		.thread_count = 1,
	};

	account->chunk = gmon_store_add(GMON_CHUNK_THREAD, &chunk, sizeof(chunk), sizeof(chunk));
	if (!account->chunk)
		return false;
	account->number = ++account_count;
	account->size = SIZE_WITHOUT_TABLES;
	account->is_shared = is_shared;
	gmon_account_read_name(account);
	return true;
}

bool gmon_account_grow(struct gmon_account *account)
{
	struct gmon_table *table = gmon_table_new(account->table, account->number);

	if (!table)
		return false;
	account->size += (size_t)table->slot_count * sizeof(struct gmon_slot);
	account->table = table;
	return true;
}

void gmon_account_look_up_name(struct gmon_account *account, int tid)
{
	char path[64], name[GMON_THREAD_NAME_SIZE] = "";

	if (!account->chunk)
		return;
	snprintf(path, sizeof(path), "/proc/self/task/%d/comm", tid);

	int fd = gmon_file_open(path, O_RDONLY, 0);

	if (fd < 0)
		return;

	long length = GMON_SYSCALL(read, fd, name, sizeof(name), 0);

	gmon_file_close(fd);
	if (length <= 0)
		return;
	name[length - 1] = '\0'; /* in place of the line's end */
	set_last_name(account, name);
}

void gmon_accounts_forget(void)
{
	account_count = 0;
	ended_bytes = 0;
	gmon_tables_forget();
}
