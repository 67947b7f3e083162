/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/records.h"

#include "input/record_to_model.h"

/* Whether the named program, like a shell or make, leaves nearly all the work to other programs. */
static bool only_starts_others(const struct profile *profile)
{
	const double least_ns = 0.01 * NS_PER_SECOND, least_share = 0.02;
	double own_ns = 0, total_ns = 0;
	bool is_program = false, has_others = false;

	FOR_EACH_PROCESS (process, *profile) {
		FOR_EACH (mapping, process->mappings)
			if (mapping->role == ROLE_EXECUTABLE) {
				is_program |= !mapping->module;
				has_others |= mapping->module != 0;
			}
		FOR_EACH (thread, process->threads)
			FOR_EACH (sample, thread->series[MEASURE_CPU_TIME].samples) {
				uint32_t id = profile->stacks.items[sample->stack].function;

				total_ns += sample->value;
				if (sample->address && !profile->symtab->symbols.items[id].module)
					own_ns += sample->value;
			}
	}
	return has_others && is_program && (own_ns < least_ns || own_ns < least_share * total_ns);
}

/*
 * A process reports the gap between its CPU time and its samples only if that is beyond chance.
 * A gap that is chance in one brief child is real when many children have one.
 */
static double find_unsampled_ns(const struct profile *profile)
{
	const double least_gap_ns = 0.03 * NS_PER_SECOND, least_share = 0.02;
	double unsampled_ns = 0, gap_ns = 0, cpu_ns = 0;

	FOR_EACH_PROCESS (process, *profile) {
		double period_ns = process_period_ns(process);
		double periods = (double)process->periods + (double)process->unselected_periods;

		cpu_ns += (double)process->cpu_ns;
		unsampled_ns += (double)process->unsampled_periods * period_ns;
		if (process->is_forked && !process->unsampled_periods)
			gap_ns += (double)process->cpu_ns - periods * period_ns;
	}
	return unsampled_ns + (gap_ns > least_gap_ns && gap_ns > least_share * cpu_ns ? gap_ns : 0);
}

static void add_cpu_totals(struct profile *profile)
{
	struct sampling *sampling = &profile->sampling[MEASURE_CPU_TIME];
	uint32_t rate = 0;

	FOR_EACH_PROCESS (process, *profile) {
		sampling->unselected += (double)process->unselected_periods *
					process_period_ns(process);
		/* The lowest holds: a brief process may never have learnt that it gets no more. */
		if (!rate || process_real_rate(process) < rate)
			rate = process_real_rate(process);
	}
	if (rate)
		sampling_add_rate(sampling, rate, 1);
	sampling->unsampled = find_unsampled_ns(profile);
	if (sampling->unsampled > 0)
		profile_add_unattributed(profile, MEASURE_CPU_TIME,
					 (struct frame){ .function = SYMBOL_ID_UNSAMPLED },
					 (struct sample){ .value = sampling->unsampled });
}

void records_add_to_profile(struct profile *profile, bool keeps_chunks)
{
	uncounted_init(&profile->uncounted, profile->symtab);
	FOR_EACH_PROCESS (process, *profile) {
		process_add_to_profile(profile, process, keeps_chunks);
		uncounted_add(&profile->uncounted, process);
		profile->lost_calls += process->lost_calls;
		profile->is_launched |= process->is_launched;
		profile->lacks_callers = false;
	}
	add_cpu_totals(profile);
	profile->only_starts_others = profile->is_launched && !profile->classic_files &&
				      only_starts_others(profile);
}
