/* SPDX-License-Identifier: MIT */
#include "trace/tracer.h"

#include <gmon.h>

#include "base/message.h"
#include "base/settings.h"
#include "os/file.h"
#include "os/runtime_instance.h"
#include "record/chunks.h"
#include "record/module_hooks.h"
#include "record/modules.h"
#include "record/own_address_space.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "trace/events/block_file.h"
#include "trace/events/blocks.h"
#include "trace/events/calibration.h"
#include "trace/events/plugin.h"
#include "trace/fentry.h"
#include "trace/hooks.h"
#include "trace/libc_calls.h"
#include "trace/sites/site_table.h"
#include "trace/stacks/entry_sp.h"
#include "trace/thread/current_trace.h"
#include "trace/thread_start.h"
#include "write/output.h"

/* A profile that is opened again drops all events. */
static void start(bool was_closed)
{
	gmon_tail_call_return = (uintptr_t)gmon_detour_tail_call_return;
	if (!was_closed || !gmon_trace)
		return;
	gmon_block_file_forget();
	gmon_trace_next_epoch();
	GMON_FOR_EACH_THREAD (entry)
		if (*gmon_trace_of(entry))
			gmon_thread_trace_set_limits(*gmon_trace_of(entry));
}

static void set_state(enum gmon_profile_state state)
{
	gmon_trace_set_paused(GMON_PAUSED_WITH_PROFILE, state != GMON_PROFILE_RUNNING);
	/* The hooks stay on during a pause, so that the calls that are open still end. */
	gmon_hooks_trace(state != GMON_PROFILE_CLOSED &&
				 gmon_settings()->trace.mode != GMON_TRACE_OFF,
			 gmon_hook_trace_entry, gmon_hook_trace_exit);
}

/* The end of the blocks in the final record, and the first error in writing them. */
struct block_output {
	int fd, error;
	uint64_t end;
};

static void write_buffer(void *content, size_t size, void *argument)
{
	struct block_output *output = argument;
	const struct gmon_block *block = size >= GMON_BLOCK_SIZE ? gmon_blocks_copy(content) : NULL;

	if (!block || output->error)
		return;
	output->error = gmon_write_at(output->fd, output->end, block, (size_t)block->size);
	output->end += block->size;
}

/* The blocks that threads are still filling follow those of the block file. */
static int write_blocks(int fd, uint64_t *end)
{
	struct block_output output = { .fd = fd };

	output.error = gmon_block_file_fill(fd, &output.end);
	gmon_chunks_visit(GMON_CHUNK_BUFFER, write_buffer, &output);
	*end = output.end;
	return output.error;
}

static void warn_of_unused_settings(void)
{
	gmon_trace_warn_if_missing();
	if (!gmon_trace)
		return;
	gmon_sites_report_unmatched();
	gmon_filter_report_unmatched();
	if (gmon_settings()->trace.libc_groups && !gmon_libc_has_wrappers())
		gmon_message(
			"GMON_TRACE_LIBC needs a dynamic executable that is linked with gmon-cc --trace");
}

static void prepare_save(struct gmon_save *save)
{
	static const struct gmon_block_source blocks = { gmon_block_file_link, write_blocks,
							 gmon_block_file_remove };

	if (gmon_trace)
		save->blocks = &blocks;
	gmon_trace_refresh();
	/* A forked child leaves the warnings to its parent. */
	if (save->is_last && !(gmon_process_record->flags & GMON_PROCESS_FORKED))
		warn_of_unused_settings();
}

static void write_chunks(void)
{
	gmon_final_record_copy(GMON_CHUNK_TRACE);
	gmon_final_record_copy_list(GMON_CHUNK_FUNCTIONS, sizeof(struct gmon_function_item));
}

static void fork_child(void)
{
	gmon_trace_forget_thread();
	gmon_trace_forget();
	gmon_block_file_forget();
	gmon_site_table_forget();
}

static void thread_end(struct gmon_thread *entry)
{
	(void)entry;
	gmon_trace_end_thread();
}

static void module_unload(struct gmon_module *module)
{
	gmon_site_table_unload(module->image.code);
	gmon_walk_unload(module->image.code);
}

static void sample_taken(const struct gmon_sample_note *note)
{
	struct gmon_thread_trace *thread = gmon_trace_hidden();

	if (!thread)
		return;

	uint64_t ticks = gmon_ticks();

	gmon_buffer_sample(&thread->buffer, thread->clock.now.ticks,
			   note->periods * note->period_ns);
	if (thread->queue.holder || !ticks)
		return;
	gmon_thread_clock_sample(&thread->clock, ticks);
	gmon_open_calls_sample(&thread->calls, note->stack_pointer, ticks);
}

static void sample_recorded(const struct gmon_sample_note *note)
{
	struct gmon_thread_trace *thread = gmon_trace_hidden();

	if (thread)
		gmon_calibration_sample(thread, note->periods, note->profiler_periods,
					note->period_ns);
}

const struct gmon_collector gmon_tracer = {
	.thread_room = &gmon_trace_room,
	.start = start,
	.set_state = set_state,
	.save = prepare_save,
	.write = write_chunks,
	.fork_child = fork_child,
	.thread_end = thread_end,
	.module_unload = module_unload,
	.after_open = gmon_plugin_load,
	.before_close = gmon_trace_flush_thread,
	.after_close = gmon_plugin_finish,
	.enter_runtime = gmon_trace_enter_runtime,
	.leave_runtime = gmon_trace_leave_runtime,
	.sample_taken = sample_taken,
	.sample_recorded = sample_recorded,
	.refresh = gmon_trace_refresh,
};

static void set_paused(void *paused)
{
	gmon_trace_set_paused(GMON_PAUSED_BY_REQUEST, *(bool *)paused);
}

void gmon_tracer_pause(bool paused)
{
	gmon_with_record_lock(set_paused, &paused);
}

GMON_EXPORT void gmon_trace_resume(void)
{
	gmon_first_copy()->pause_trace(false);
}

GMON_EXPORT void gmon_trace_pause(void)
{
	gmon_first_copy()->pause_trace(true);
}

GMON_EXPORT void gmon_trace_mark(const char *text)
{
	gmon_first_copy()->mark_trace(text ? text : "", gmon_entry_sp());
}
