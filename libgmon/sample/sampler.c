/* SPDX-License-Identifier: MIT */
#include "sample/sampler.h"

#include "arch.h"
#include "base/settings.h"
#include "os/clock.h"
#include "os/thread.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "sample/profil.h"
#include "sample/stack_tree.h"
#include "sample/thread_samples.h"
#include "sample/timeline.h"
#include "sample/unsampled_time.h"
#include "write/final_record.h"

struct thread_state {
	struct gmon_sample_source *_Atomic source;
	struct gmon_thread_samples samples;
	uint64_t profil_carry_ns;

	/* The time ready to run, of the entry's present thread and of all that had it before. */
	uint64_t ready_ns, earlier_ready_ns;
};

static const struct gmon_thread_room room = { sizeof(struct thread_state) };

static _Atomic enum gmon_profile_state state;

/* The system keeps ready time by thread, so it is read as each ends, or else at a save. */
static uint64_t ready_at_start_ns;
static _Atomic bool lacks_ready_time;

GMON_INLINE struct thread_state *state_of(struct gmon_thread *thread)
{
	return gmon_thread_state(thread, &room);
}

static void note_kind_of_clock(void)
{
	bool is_ticks_only = gmon_samples_are_ticks_only();

	if (is_ticks_only == !(gmon_process_record->flags & GMON_PROCESS_TICKS_ONLY))
		gmon_process_record_flag(GMON_PROCESS_TICKS_ONLY, is_ticks_only);
}

static void use_sample(struct gmon_thread *thread, const struct gmon_sample *sample)
{
	struct thread_state *own = state_of(thread);
	struct gmon_sample_note note = {
		.stack_pointer = sample->registers.values[GMON_DWARF_SP],
		.period_ns = (uint64_t)sample->period_ns,
		.periods = sample->periods,
	};

	GMON_TELL_COLLECTORS(sample_taken, (&note));
	gmon_profil_sample(gmon_code_address(sample->registers.values[GMON_DWARF_PC]),
			   note.periods * note.period_ns, &own->profil_carry_ns);
	if (state == GMON_PROFILE_RUNNING)
		gmon_thread_samples_add(thread, &own->samples, sample, &note);
	else
		gmon_unsampled_time_note_periods(note.periods);
}

static void on_sample(struct gmon_sample *sample)
{
	gmon_enter_runtime();
	gmon_sample_weigh(sample);
	note_kind_of_clock();
	if (sample->periods)
		use_sample(sample->thread, sample);
	gmon_leave_runtime();
}

/* Needs both locks.  The clocks go on during a pause, so that it can end at any moment. */
static void update_clocks(void)
{
	bool is_wanted = state != GMON_PROFILE_CLOSED || gmon_profil_is_on();
	enum gmon_clock_choice clock = is_wanted ? gmon_settings()->clock : GMON_CLOCK_NONE;
	long period_ns = 0;

	if (clock != GMON_CLOCK_NONE)
		period_ns = GMON_NS_PER_SECOND / (long)gmon_settings()->rate_hz;
	if (!gmon_sample_sources_configure(period_ns, clock, on_sample))
		return;
	GMON_FOR_EACH_THREAD (thread)
		if (state_of(thread)->source)
			gmon_sample_source_update(state_of(thread)->source);
}

static void after_open(void)
{
	gmon_sample_source_complete();
	note_kind_of_clock();
}

void gmon_sampler_set_profil(void *buffer)
{
	gmon_profil_set(buffer);
	update_clocks();
}

static uint64_t total_ready_ns(void)
{
	int own_tid = gmon_thread_id();
	uint64_t sum_ns = 0;

	/* The caller may have no entry yet.  Other threads may have ended, but this one has not. */
	if (!gmon_thread_ready_ns(own_tid, &sum_ns))
		lacks_ready_time = true;
	GMON_FOR_EACH_THREAD (thread) {
		struct thread_state *other = state_of(thread);

		sum_ns += other->earlier_ready_ns;
		if (thread->tid == own_tid)
			continue;
		gmon_thread_ready_ns(thread->tid, &other->ready_ns);
		sum_ns += other->ready_ns;
	}
	return sum_ns;
}

static void reset_times(void)
{
	gmon_sample_sources_reset(gmon_settings()->clock);
	gmon_process_record->tick_ns = gmon_samples_tick_ns();
	note_kind_of_clock();
	gmon_unsampled_time_reset();
}

static void drop(void)
{
	gmon_stack_tree_drop();
	gmon_timeline_drop();
}

static void start(bool was_closed)
{
	(void)was_closed;
	lacks_ready_time = false;
	ready_at_start_ns = total_ready_ns();
	reset_times();
}

static void set_state(enum gmon_profile_state next)
{
	state = next;
	gmon_unsampled_time_record(next == GMON_PROFILE_RUNNING);
	update_clocks();
}

/* Ready time does not stop for a pause, so it means nothing after a long one. */
static void save(struct gmon_save *unused)
{
	bool has_ready_time = false;

	(void)unused;
	note_kind_of_clock();
	if (!gmon_unsampled_time_had_long_pause()) {
		uint64_t now_ns = total_ready_ns();

		gmon_process_record->ready_ns = now_ns > ready_at_start_ns ?
							now_ns - ready_at_start_ns :
							0;
		has_ready_time = !lacks_ready_time;
	}
	gmon_process_record_flag(GMON_PROCESS_HAS_READY_TIME, has_ready_time);
}

/* This makes only system calls that a sample makes, so a sandbox has no new reason to kill. */
static void sudden_exit(void)
{
	if (gmon_settings()->clock != GMON_CLOCK_NONE)
		gmon_unsampled_time_read_clocks();
}

static void write_chunks(void)
{
	gmon_final_record_copy_list(GMON_CHUNK_NODES, sizeof(struct gmon_node));
	gmon_final_record_copy_list(GMON_CHUNK_TIMES, sizeof(uint64_t));
}

/* The child's ready time starts from 0. */
static void fork_child(void)
{
	gmon_sample_sources_forget();
	gmon_profil_forget_threads();
	gmon_stack_tree_forget();
	gmon_timeline_forget();
	lacks_ready_time = false;
	ready_at_start_ns = 0;
	reset_times();
}

GMON_HOOK_PATH static void thread_start(struct gmon_thread *thread, gmon_sigset mask)
{
	struct thread_state *own = state_of(thread);

	own->earlier_ready_ns += own->ready_ns;
	own->ready_ns = 0;
	gmon_thread_samples_inherit(&own->samples, thread);
	if (!own->source)
		own->source = gmon_sample_source_new();
	if (own->source)
		gmon_sample_source_attach(own->source, thread, thread->tid, mask);
}

static void thread_end(struct gmon_thread *thread)
{
	if (!gmon_thread_final_ready_ns(thread->tid, &state_of(thread)->ready_ns))
		lacks_ready_time = true;
}

const struct gmon_collector gmon_sampler = {
	.thread_room = &room,
	.drop = drop,
	.start = start,
	.set_state = set_state,
	.save = save,
	.write = write_chunks,
	.sudden_exit = sudden_exit,
	.fork_child = fork_child,
	.thread_start = thread_start,
	.thread_end = thread_end,
	.after_open = after_open,
};
