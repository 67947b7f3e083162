/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The note that times are unreliable, for samples that were not a fair choice of moments. */
#include "diagnostics/diagnose.h"
#include "diagnostics/lockstep.h"

/* CPU times, over all processes. */
struct doubts {
	double all_ns;
	double ticks_only_ns; /* in processes that could have no perf event */
	double missing_ns, surplus_ns;
	double adrift_ns; /* in processes whose system time has no sure place */
	struct lockstep lockstep;
	bool has_unsampled_process;
};

static void add_process(struct doubts *doubts, const struct process *process,
			const struct stack_tree *stacks)
{
	double period_ns = process_period_ns(process);
	double missing_ns = (double)process->unsampled_periods * period_ns;
	double all_ns = (double)process->periods * period_ns + missing_ns;

	if (process->is_not_sampled) {
		doubts->has_unsampled_process = true;
		return;
	}
	doubts->all_ns += all_ns;
	doubts->missing_ns += missing_ns;
	doubts->surplus_ns += (double)process->surplus_periods * period_ns;
	if (process->is_ticks_only)
		doubts->ticks_only_ns += all_ns;
	if (process->has_system_time_adrift)
		doubts->adrift_ns += all_ns;
	lockstep_add(&doubts->lockstep, process, stacks);
}

/* Returns NULL if no doubt is about enough of the time to move a share by much. */
static char *describe_cause(const struct doubts *doubts)
{
	double least_ns = 0.03 * doubts->all_ns;

	if (doubts->lockstep.in_step_ns > least_ns)
		return xstrdup(
			"the program keeps in step with the kernel's tick, so the samples fall on the same few points of its cycle");
	/* A crowded CPU explains some difference from the CPU time, and has a note of its own. */
	least_ns += doubts->lockstep.crowded_ns / 10;
	if (doubts->surplus_ns > least_ns)
		return text_format(
			"the samples add up to %.2f s more than the CPU time, as when work starts in step with the kernel's tick",
			doubts->surplus_ns / NS_PER_SECOND);
	if (doubts->missing_ns > least_ns)
		return text_format(
			"the samples missed %.0f%% of the CPU time, as when work fits between the kernel's ticks",
			100 * doubts->missing_ns / doubts->all_ns);
	return NULL;
}

void diagnose_sampling(const struct profile *profile, struct notes *notes)
{
	struct doubts doubts = { 0 };

	FOR_EACH_PROCESS (process, *profile)
		add_process(&doubts, process, &profile->stacks);

	AUTO(pointer) char *cause = describe_cause(&doubts);
	const char *advice = doubts.ticks_only_ns > doubts.all_ns / 2 ?
				     "run it with perf events (see GMON_CLOCK in monitor(3)), or" :
				     "for exact times,";

	if (doubts.has_unsampled_process)
		note(notes,
		     "sampling was off, as it is under Valgrind and with GMON_CLOCK=none, so there are only counts");
	if (cause)
		note(notes, "times are unreliable: %s; %s trace the program, as in gmon_trace(3)",
		     cause, advice);
	else if (doubts.lockstep.crowded_ns > doubts.all_ns / 10)
		note(notes,
		     "the CPU was crowded, so the kernel's tick may have favoured some code, and shares may be far off; %s use a quieter machine",
		     advice);
	if (doubts.adrift_ns > doubts.all_ns / 2)
		note(notes,
		     "the places of system time are unreliable, because the kernel does not account by ticks there; run the program on CPUs outside nohz_full");
}
