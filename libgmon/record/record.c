/* SPDX-License-Identifier: MIT */
#include "record/record.h"

#include "os/clock.h"
#include "os/process.h"
#include "record/chunks.h"
#include "record/collector.h"
#include "record/loss_message.h"
#include "record/modules.h"
#include "record/paths.h"
#include "record/process_record.h"

/* The chunk for the process's totals.  It is kept for the next try if making the record fails. */
static struct gmon_process_chunk *reserved;

/* A forked child takes these from here, because its parent goes on changing the record. */
static struct {
	uint64_t id, start_ns;
	unsigned rate_hz;
} run;
static uint64_t lasting_flags;

static void describe_process(void)
{
	struct gmon_process_chunk fresh = {
		.key = gmon_unique_number(),
		.run_id = run.id,
		.run_start_ns = run.start_ns,
		.start_ns = gmon_real_time_ns(),
		.pid = (uint64_t)gmon_process_id(),
		.flags = lasting_flags,
		.rate_hz = run.rate_hz,
	};

	gmon_host_name(fresh.host, sizeof(fresh.host));
	*gmon_process_record = fresh;
}

bool gmon_record_ensure(void)
{
	if (gmon_record_exists())
		return true;
	if (!reserved)
		reserved = gmon_chunks_add(GMON_CHUNK_PROCESS, NULL, 0, sizeof(*reserved));
	/* Nothing can be read without the executable, which must be the first module. */
	if (!reserved || !gmon_modules_add_executable()) {
		gmon_loss_of_memory(false);
		return false;
	}
	*reserved = *gmon_process_record;
	gmon_process_record_move(reserved);
	gmon_chunks_persist();
	return true;
}

void gmon_record_join(const struct gmon_launch *launch)
{
	run.id = launch->run_id;
	run.start_ns = launch->run_start_ns;
	lasting_flags = GMON_PROCESS_LAUNCHED | (launch->is_first ? 0 : GMON_PROCESS_FORKED);
}

void gmon_record_restart(unsigned rate_hz, bool was_closed)
{
	if (!run.id) {
		run.id = gmon_unique_number();
		run.start_ns = gmon_real_time_ns();
	}
	run.rate_hz = rate_hz;
	/* The file of an earlier profile, if it had to stay, must not be emptied. */
	if (was_closed && gmon_record_exists())
		gmon_chunks_persist();
	GMON_TELL_COLLECTORS(drop, ());
	describe_process();
	gmon_record_ensure();
}

void gmon_record_abandon(void)
{
	gmon_process_record_move(NULL);
	reserved = NULL;
	gmon_chunks_abandon();
	gmon_modules_forget();
	gmon_paths_enter_child();
	lasting_flags |= GMON_PROCESS_FORKED;
	describe_process();
}
