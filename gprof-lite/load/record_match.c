/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/record_match.h"

#include "diagnostics/diagnose.h"
#include "input/record_to_classic.h"
#include "load/classic_match.h"
#include "load/identity.h"
#include "load/ifunc_names.h"

/* Without build ids, the calls and samples must at least fit the code. */
static struct error *judge_by_content(const struct symtab *symtab,
				      const struct recording *recording, struct process *process,
				      struct notes *notes)
{
	AUTO(profile) struct profile view = { .path = recording->path };

	process->modules.items->match = 0;
	classic_view(&view, process, symtab->object);

	struct error *error = match_content(symtab, &view);

	if (!error)
		note(notes,
		     "%s has no build id, and is not the very file that wrote %s; if it was built again, the names below may be wrong",
		     symtab->object->path, recording->path);
	return error;
}

static uint64_t *count_of(struct counter *counter, uint64_t key)
{
	size_t position = counter_position(counter, (struct counter_key){ .first = key });

	return &counter->items[position].count;
}

/* A gmon.out and its record count once, and of a process's states only the last counts. */
static void mark_repeats(struct runs *runs, struct notes *notes)
{
	AUTO(counter) struct counter joined = { 0 }, furthest = { 0 };

	FOR_EACH (each, runs->recordings) {
		const struct recording *recording = *each;
		uint64_t *progress = count_of(&furthest, recording->processes.items->chunk.key);

		*count_of(&joined, recording->header.profile_id) += recording->profile_path != NULL;
		if (recording->header.form != GMON_FORM_SUM &&
		    recording_progress(recording) > *progress)
			*progress = recording_progress(recording);
	}
	FOR_EACH (each, runs->recordings) {
		struct recording *recording = *each;
		uint64_t *profiles = count_of(&joined, recording->header.profile_id);

		recording->is_repeat = !recording->profile_path && *profiles;
		*profiles -= recording->is_repeat;
		if (recording->is_repeat || recording->header.form == GMON_FORM_SUM ||
		    recording_progress(recording) ==
			    *count_of(&furthest, recording->processes.items->chunk.key))
			continue;
		recording->is_repeat = true;
		note(notes,
		     "%s is left out: another of the records has a later state of its process",
		     recording->path);
	}
}

/* Libraries that differ only in the names of local functions have one build id. */
static const char *find_named(const struct process *process, const struct object *object)
{
	const char *found = NULL;

	FOR_EACH (module, process->modules)
		if (module_likeness(module, object) == LIKENESS_SAME &&
		    (!found || !strcmp(lbasename(module->path), lbasename(object->path))))
			found = lbasename(module->path);
	return found;
}

/* Only some processes of a run may have loaded the object, if it is a library. */
static void match_named(struct runs *runs, struct counter *matches)
{
	const struct object *object = runs->symtab->object;

	FOR_EACH_PROCESS (process, *runs) {
		const char *name = find_named(process, object);

		FOR_EACH (module, process->modules) {
			bool is_named = name && module_likeness(module, object) == LIKENESS_SAME &&
					!strcmp(lbasename(module->path), name);

			module->match = is_named ? 0 : NO_MODULE;
			*count_of(matches, process->chunk.run_id) += is_named;
		}
	}
}

static struct error *check_process(const struct symtab *symtab, const struct recording *recording,
				   struct process *process, struct notes *notes)
{
	const struct object *object = symtab->object;

	if (recording->header.address_size == object->target.address_size &&
	    !object->build_id_size && !process->modules.items->chunk.build_id_size)
		return judge_by_content(symtab, recording, process, notes);

	struct error *error = match_error(
		recording->profile_path ? recording->profile_path : recording->path,
		text_format(
			"its build id is not that of %s, nor is any of its libraries' (it is from %s)",
			object->path, process->modules.items->path));

	/* The host of a library need not be built for profiling. */
	return process->modules.items->has_calls ? diagnose_mismatch(object, error) : error;
}

static void force_match(struct process *process, const struct object *object)
{
	struct recorded_module *chosen = process->modules.items;

	FOR_EACH (module, process->modules)
		if (module_likeness(module, object) == LIKENESS_NAME)
			chosen = module;
	chosen->match = 0;
}

static struct error *check_runs(struct runs *runs, bool force, bool *is_doubtful,
				struct notes *notes)
{
	AUTO(counter) struct counter matches = { 0 };

	mark_repeats(runs, notes);
	match_named(runs, &matches);
	FOR_EACH_PROCESS (process, *runs) {
		struct error *error =
			*count_of(&matches, process->chunk.run_id) || !process->modules.length ?
				NULL :
				check_process(runs->symtab, *recording_, process, notes);

		if (error && !force)
			return error;
		if (!error)
			continue;
		note_error(notes, error, "the names below may be wrong");
		error_free(error);
		force_match(process, runs->symtab->object);
		*is_doubtful = true;
	}
	return NULL;
}

uint64_t runs_address(const struct runs *runs, const struct process *process, uint64_t address)
{
	const struct recorded_module *recorded = process_module(process, address);

	if (!recorded || recorded->match == NO_MODULE)
		return 0;

	const struct module *modules = runs->symtab->modules.items;
	uint64_t placed = modules[recorded->match].shift + module_link_address(recorded, address);

	/* The named module has no bounds of its own, but must not reach into the next. */
	return recorded->match || runs->symtab->modules.length == 1 ||
			       placed <= modules[1].shift + modules[1].low ?
		       placed :
		       0;
}

struct error *runs_resolve(struct runs *runs, struct symtab *symtab,
			   const struct library_search *search, bool *is_doubtful,
			   struct notes *notes)
{
	runs->symtab = symtab;
	if (!runs->recordings.length)
		return NULL;

	struct error *error = check_runs(runs, search->force, is_doubtful, notes);

	if (error)
		return error;
	FOR_EACH_PROCESS (process, *runs)
		FOR_EACH (module, process->modules) {
			if (module->match && module->is_used)
				module->match = libraries_add(&runs->libraries, symtab, module,
							      (*recording_)->path, search, notes);
			if (module->match != NO_MODULE)
				symtab->modules.items[module->match].has_calls |= module->has_calls;
		}
	symtab_index(symtab);
	variants_name(runs);
	return NULL;
}

void runs_fini(struct runs *runs)
{
	FOR_EACH (recording, runs->recordings)
		recording_free(*recording);
	free(runs->recordings.items);
	libraries_fini(&runs->libraries);
}

uint32_t process_real_rate(const struct process *process)
{
	const struct gmon_process_chunk *chunk = &process->chunk;
	uint64_t ticks = chunk->tick_ns ? (uint64_t)(NS_PER_UNIT / (double)chunk->tick_ns + 0.5) :
					  0;

	return (uint32_t)((chunk->flags & GMON_PROCESS_TICKS_ONLY) && ticks &&
					  ticks < chunk->rate_hz ?
				  ticks :
				  chunk->rate_hz);
}

static bool only_starts_others(const struct runs *runs)
{
	const double least_ns = 0.01 * NS_PER_UNIT, least_share = 0.02;
	double own_ns = 0, total_ns = 0;
	bool is_program = false, has_others = false;

	FOR_EACH_PROCESS (process, *runs) {
		FOR_EACH (module, process->modules)
			if (module->chunk.role == GMON_ROLE_EXECUTABLE) {
				is_program |= !module->match;
				has_others |= module->match != 0;
			}
		FOR_EACH (node, process->nodes) {
			const struct recorded_module *module =
				node->periods ? process_module(process, node->address) : NULL;
			double time_ns = (double)node->periods * process_period_ns(process);

			total_ns += time_ns;
			own_ns += module && !module->match ? time_ns : 0;
		}
	}
	return has_others && is_program && (own_ns < least_ns || own_ns < least_share * total_ns);
}

struct error *runs_add_totals(const struct runs *runs, struct sum *sum)
{
	uint32_t rate = 0;

	FOR_EACH_PROCESS (process, *runs) {
		struct error *error = sum_admit(sum, (*recording_)->path, process->calls);

		if (error)
			return error;
		sum->unselected_ns += (double)process->chunk.unselected_periods *
				      process_period_ns(process);
		sum->lost_calls += process->chunk.lost_calls;
		/* One that was too brief to try a precise clock has not found out. */
		if (!rate || process_real_rate(process) < rate)
			rate = process_real_rate(process);
	}
	sum->may_lack_counts = runs_were_launched(runs);
	sum->only_starts_others = sum->may_lack_counts && !sum->profile_count &&
				  only_starts_others(runs);
	if (rate)
		sum_add_rate(sum, rate, 1);
	return NULL;
}

bool runs_were_launched(const struct runs *runs)
{
	FOR_EACH_PROCESS (process, *runs)
		if (process->chunk.flags & GMON_PROCESS_LAUNCHED)
			return true;
	return false;
}

/* A gap that is noise in one brief child is real when many have one. */
double runs_unsampled_ns(const struct runs *runs)
{
	const double least_gap_ns = 0.03 * NS_PER_UNIT, least_share = 0.02;
	double unsampled_ns = 0, gap_ns = 0, cpu_ns = 0;

	if (runs->has_time_range)
		return 0;
	FOR_EACH_PROCESS (process, *runs) {
		const struct gmon_process_chunk *chunk = &process->chunk;
		double period_ns = process_period_ns(process);

		cpu_ns += (double)chunk->cpu_ns;
		unsampled_ns += (double)chunk->unsampled_periods * period_ns;
		if ((chunk->flags & GMON_PROCESS_FORKED) && !chunk->unsampled_periods)
			gap_ns += (double)chunk->cpu_ns -
				  ((double)chunk->periods + (double)chunk->unselected_periods) *
					  period_ns;
	}
	return unsampled_ns + (gap_ns > least_gap_ns && gap_ns > least_share * cpu_ns ? gap_ns : 0);
}

void runs_keep_samples(struct runs *runs, double since_ns, double until_ns)
{
	FOR_EACH_PROCESS (process, *runs) {
		FOR_EACH (node, process->nodes)
			node->periods = 0;
		for (uint64_t i = 0, end = process_time_count(process); i < end; i++) {
			uint64_t entry = process_time_entry(process, i);
			double time_ns = process_entry_time_ns(process, entry);

			if (entry && time_ns >= since_ns && time_ns <= until_ns)
				process->nodes.items[(entry & GMON_MOST_NODES) - 1].periods +=
					process_time_stride(process);
		}
	}
	runs->has_time_range = true;
}
