/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "model/profile.h"

void profile_init(struct profile *profile, const struct symtab *symtab)
{
	*profile = (struct profile){ .symtab = symtab };
	stack_tree_init(&profile->stacks);
	for (int measure = 0; measure < MEASURE_COUNT; measure++)
		profile->sampling[measure].measure = measures[measure];
}

void profile_fini(struct profile *profile)
{
	free(profile->records.items);
	thread_fini(&profile->unattributed);
	stack_tree_fini(&profile->stacks);
	uncounted_fini(&profile->uncounted);
	free(profile->blocks.items);
	free(profile->unsure_sites.items);
}

void profile_add_unattributed(struct profile *profile, enum measure_id measure, struct frame frame,
			      struct sample sample)
{
	sample.stack = stack_tree_append(&profile->stacks, frame);
	ARRAY_PUSH(profile->unattributed.series[measure].samples) = sample;
}

void sampling_add_rate(struct sampling *sampling, uint32_t rate, uint64_t bin_width)
{
	if (!sampling->lowest_rate || rate < sampling->lowest_rate)
		sampling->lowest_rate = rate;
	if (rate > sampling->highest_rate)
		sampling->highest_rate = rate;
	if (bin_width > sampling->bin_width)
		sampling->bin_width = bin_width;
}
