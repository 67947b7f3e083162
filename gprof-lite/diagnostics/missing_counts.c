/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "diagnostics/missing_counts.h"

#include <inttypes.h>

#include "base/paths.h"
#include "common/run_files.h"
#include "query/hooks.h"
#include "symbols/code/instrumentation.h"
#include "symbols/names.h"

enum { MOST_NAMES = 5, LONGEST_NAME = 60 };

/* What the profile shows of a symbol or a module. */
struct activity {
	double self;
	bool has_run, has_calls, is_callee;
};

struct survey {
	struct missing_counts *missing;
	const struct symtab *symtab;
	const struct uncounted *uncounted;
	struct activity *symbols, *modules;
};

static void survey_fini(struct survey *survey)
{
	free(survey->symbols);
	free(survey->modules);
}

static void add_activity(struct survey *survey, uint32_t id, struct activity added)
{
	const struct symbol *symbol = &survey->symtab->symbols.items[id];

	if (symbol->kind == SYMBOL_PLACEHOLDER)
		return;

	struct activity *both[] = { &survey->symbols[id], &survey->modules[symbol->module] };

	for (size_t i = 0; i < ARRAY_SIZE(both); i++) {
		both[i]->self += added.self;
		both[i]->has_run |= added.has_run;
		both[i]->has_calls |= added.has_calls;
		both[i]->is_callee |= added.is_callee;
	}
}

static void find_activity(struct survey *survey, const struct costs *costs)
{
	for (size_t i = 1; i < costs->frames.length; i++)
		if (!costs->stacks.items[i].is_from_bin)
			add_activity(survey, costs->stacks.items[i].function,
				     (struct activity){ costs->frames.items[i].self,
							.has_run = true });
	FOR_EACH (call, costs->calls) {
		bool was_made = call->count > 0;

		add_activity(survey, call->callee,
			     (struct activity){ 0, was_made, was_made, true });
		if (call->caller != CALLER_OUTSIDE)
			add_activity(survey, call->caller,
				     (struct activity){ .has_run = was_made });
	}
}

static bool has_notable_time(const struct survey *survey, const struct activity *activity)
{
	const double least_share = 0.02;
	const struct costs *costs = survey->missing->costs;

	return activity->self >= measures[costs->measure].least_notable &&
	       activity->self >= least_share * costs->sampled;
}

/* In a module that counts its own calls, some object files may have been compiled without hooks. */
static void find_functions_without_hooks(const struct survey *survey)
{
	AUTO(hooks) struct hooks hooks;

	hooks_init(&hooks, survey->missing->costs);
	for (uint32_t id = 0; id < survey->symtab->symbols.length; id++) {
		const struct symbol *symbol = &survey->symtab->symbols.items[id];
		const struct activity *activity = &survey->symbols[id];

		if (!survey->missing->reasons[id] && symbol->kind == SYMBOL_FUNCTION &&
		    (activity->has_run || activity->is_callee) && !activity->has_calls &&
		    hooks_are_known(&hooks, symbol->module) && !strstr(symbol->name, ".cold") &&
		    !hooks_found_in(&hooks, symbol))
			survey->missing->reasons[id] = GMON_REASON_NOT_BUILT;
	}
}

struct member {
	const void *thing; /* a symbol, or an uncounted module */
	struct activity activity;
};

/* Things that have one reason, and either all have some calls or all have none. */
struct group {
	ARRAY(struct member) members;
	enum gmon_reason reason;
	bool has_calls;
};

static void group_fini(struct group *group)
{
	free(group->members.items);
}

static int by_importance(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	ORDER_BY(b->activity.self, a->activity.self);
	ORDER_BY(b->activity.has_run, a->activity.has_run);
	ORDER_BY(a->thing, b->thing);
	return 0;
}

typedef char *namer(const struct survey *survey, const void *thing);

static char *name_symbol(const struct survey *survey, const void *thing)
{
	const struct symbol *symbol = thing;
	AUTO(pointer)
	char *name = symbol_display_name(survey->symtab, symbol, NAME_WITHOUT_PARAMETERS);
	size_t length = text_length_within(name, LONGEST_NAME);
	char *text = text_format("%.*s%s", (int)length, name, name[length] ? "..." : "");

	if (!symbol->module)
		return text;
	return reconcat(text, text, " (", symbol_module(survey->symtab, symbol)->name, ")", NULL);
}

static char *name_module(const struct survey *survey, const void *module)
{
	(void)survey;
	return xstrdup(lbasename(((const struct uncounted_module *)module)->mapping->path));
}

static void add_sentence(const struct survey *survey, const struct group *group, namer *name_of,
			 const char *advice)
{
	size_t count = group->members.length, shown = count < MOST_NAMES ? count : MOST_NAMES;
	AUTO(pointer) char *names = xstrdup("");
	AUTO(pointer) char *rest = text_format(" and %zu more", count - shown);

	for (size_t i = 0; i < shown; i++) {
		AUTO(pointer) char *name = name_of(survey, group->members.items[i].thing);
		const char *separator = !i ? "" : i + 1 == count ? " and " : ", ";

		names = reconcat(names, names, separator, name, NULL);
	}
	ARRAY_PUSH(survey->missing->sentences) = text_make_printable(
		text_format("calls %s %s%s %s%s: %s%s", name_of == name_module ? "in" : "of", names,
			    count > shown ? rest : "",
			    group->has_calls ? "may be counted too low" : "are not counted",
			    count > 1 ? ", each for this reason" : "",
			    gmon_reason_text(group->reason), advice));
}

/* gmon-run's option goes by real paths, and takes a name up to any dot. */
static char *add_name_for_option(char *text, const char *separator,
				 const struct uncounted_module *module)
{
	AUTO(pointer) char *real = realpath(module->mapping->path, NULL);
	const char *name = lbasename(real ? real : module->mapping->path);
	const char *suffix = strstr(name, ".so");
	AUTO(pointer) char *stem = xstrndup(name, suffix ? (size_t)(suffix - name) : strlen(name));

	return reconcat(text, text, separator, stem, NULL);
}

/*
 * The advice also covers the modules that the sentence does not name.  One option takes only so
 * many names.
 */
static char *advise_inclusion(const struct group *group)
{
	char *text = xstrdup("; add");

	for (size_t i = 0; i < group->members.length; i++)
		text = add_name_for_option(text, i % MOST_NAMES ? "," : " --include-module=",
					   group->members.items[i].thing);
	return reconcat(text, text, " to gmon-run's options", NULL);
}

/* The advice never names an option that gmon-run already had, or a file of the run. */
static const char *advice_for(enum gmon_reason reason)
{
	switch (reason) {
	case GMON_REASON_MODULE_EXCLUDED:
	case GMON_REASON_FUNCTION_EXCLUDED:
	case GMON_REASON_GO:
	case GMON_REASON_INTERRUPTED:
	case GMON_REASON_COPIED:
	case GMON_REASON_RESOLVER:
	case GMON_REASON_SANITIZER:
	case GMON_REASON_NO_FUNCTION:
		return "";
	case GMON_REASON_NOT_BUILT:
		return ", or is assembly or marked no_instrument_function";
	case GMON_REASON_NO_PLANNER:
		return ", as under another user id, in another network namespace, or once gmon-run has ended";
	default:
		return "; a build with gmon-cc needs no patching";
	}
}

/* For the caller to free. */
static char *advise_on_modules(const struct survey *survey, const struct group *group)
{
	if (group->reason == GMON_REASON_SYSTEM_LIBRARY)
		return advise_inclusion(group);
	if (group->reason == GMON_REASON_NOT_ASKED && survey->symtab->object->cpu == CPU_X86_64)
		return xstrdup("; add --count to its options");
	if (group->reason == GMON_REASON_NOT_ASKED || group->reason == GMON_REASON_NOT_BUILT)
		return xstrdup("; compile that code with gmon-cc");
	return xstrdup(advice_for(group->reason));
}

static bool module_is_notable(const struct survey *survey, const struct uncounted_module *module,
			      const struct activity *activity)
{
	if (module->mapping->role > ROLE_EXECUTABLE)
		return false;
	switch (module->reason) {
	case GMON_REASON_NEEDED_BY_HOOKS:
		return false;
	case GMON_REASON_NOT_ASKED:
	case GMON_REASON_NOT_BUILT:
		/* A profile without any counts has a note of its own. */
		return survey->missing->costs->arcs.length && has_notable_time(survey, activity);
	case GMON_REASON_SYSTEM_LIBRARY:
	case GMON_REASON_NO_FUNCTIONS:
		return activity->has_run;
	case GMON_REASON_MODULE_EXCLUDED:
		return activity->has_run || module->mapping->role == ROLE_EXECUTABLE;
	default:
		return true;
	}
}

/* Nobody has asked to count it, and the user cannot build it with the flag. */
static bool is_expected(const struct uncounted_module *module)
{
	return module->reason == GMON_REASON_SYSTEM_LIBRARY ||
	       ((module->reason == GMON_REASON_NOT_BUILT ||
		 module->reason == GMON_REASON_NOT_ASKED) &&
		gmon_path_is_of_system(module->mapping->path));
}

static void tell_of_modules(const struct survey *survey, enum gmon_reason reason, bool has_calls,
			    bool of_expected)
{
	AUTO(group) struct group group = { .reason = reason, .has_calls = has_calls };

	FOR_EACH (module, survey->uncounted->modules) {
		uint32_t match = module->mapping->module;
		struct activity activity = match == NO_MODULE ? (struct activity){ 0 } :
								survey->modules[match];

		if (module->reason == reason && is_expected(module) == of_expected &&
		    module_is_notable(survey, module, &activity) &&
		    (activity.has_calls || reason == GMON_REASON_PATCHED_LATE) == has_calls)
			ARRAY_PUSH(group.members) = (struct member){ module, activity };
	}
	if (!group.members.length)
		return;
	ARRAY_SORT(group.members, by_importance);

	AUTO(pointer) char *advice = advise_on_modules(survey, &group);

	add_sentence(survey, &group, name_module, advice);
}

static void tell_of_all_modules(const struct survey *survey, bool of_expected)
{
	for (enum gmon_reason reason = 0; reason <= GMON_REASONS; reason++) {
		tell_of_modules(survey, reason, false, of_expected);
		tell_of_modules(survey, reason, true, of_expected);
	}
}

static bool symbol_is_notable(const struct survey *survey, uint32_t id, enum gmon_reason reason)
{
	const struct symbol *symbol = &survey->symtab->symbols.items[id];
	const struct activity *activity = &survey->symbols[id];

	if (symbol->kind != SYMBOL_FUNCTION && symbol->kind != SYMBOL_UNNAMED)
		return false;
	if (reason == survey->uncounted->module_reasons[symbol->module])
		return false;
	switch (reason) {
	case GMON_REASON_NOT_BUILT:
	case GMON_REASON_FRAGMENT:
	case GMON_REASON_SANITIZER:
	case GMON_REASON_NO_FUNCTION:
		return has_notable_time(survey, activity);
	case GMON_REASON_RESOLVER:
		return activity->has_run;
	default:
		return true;
	}
}

/* Sorts all symbols into the groups in one pass, as there may be very many. */
static void tell_of_symbols(const struct survey *survey)
{
	struct group groups[GMON_REASONS + 1][2] = { 0 };

	for (uint32_t id = 0; id < survey->symtab->symbols.length; id++) {
		enum gmon_reason reason = survey->missing->reasons[id];
		struct activity activity = survey->symbols[id];

		if (reason && symbol_is_notable(survey, id, reason))
			ARRAY_PUSH(groups[reason][activity.has_calls].members) =
				(struct member){ &survey->symtab->symbols.items[id], activity };
	}
	for (enum gmon_reason reason = 0; reason <= GMON_REASONS; reason++)
		for (int has_calls = 0; has_calls < 2; has_calls++) {
			AUTO(group)
			struct group group = { groups[reason][has_calls].members, reason,
					       has_calls };

			ARRAY_SORT(group.members, by_importance);
			if (group.members.length)
				add_sentence(survey, &group, name_symbol, advice_for(reason));
		}
}

static void tell_of_recorded(struct missing_counts *missing)
{
	const struct costs *costs = missing->costs;
	const struct symtab *symtab = costs->symtab;
	AUTO(survey)
	struct survey survey = { missing, symtab, &costs->profile->uncounted,
				 XCNEWVEC(struct activity, symtab->symbols.length),
				 XCNEWVEC(struct activity, symtab->modules.length) };

	missing->reasons = XNEWVEC(uint8_t, symtab->symbols.length);
	for (uint32_t id = 0; id < symtab->symbols.length; id++)
		missing->reasons[id] = (uint8_t)uncounted_reason(survey.uncounted, id);
	find_activity(&survey, costs);
	find_functions_without_hooks(&survey);
	tell_of_all_modules(&survey, true);
	missing->expected = missing->sentences.length;
	tell_of_all_modules(&survey, false);
	tell_of_symbols(&survey);
}

/* If libgmon profiled a program that starts no profile itself, gmon-run must have loaded it. */
static bool has_patched_profile_without_record(const struct profile *profile)
{
	const struct object *object = profile->symtab->object;

	return profile->unattributed.arcs.length && profile->classic_files &&
	       !profile->has_foreign && !object->symbol_table && !object_starts_profile(object);
}

void missing_counts_init(struct missing_counts *missing, const struct costs *costs)
{
	const struct profile *profile = costs->profile;

	*missing = (struct missing_counts){ costs, .is_untold = profile->uncounted.is_untold ||
								has_patched_profile_without_record(
									profile) };
	if (!costs->has_counts) {
		ARRAY_PUSH(missing->sentences) = xstrdup(
			"calls are counted over the whole run and without their stacks, so with --since, --until, --function or --depth their number is not known");
		return;
	}
	if (profile->uncounted.is_known)
		tell_of_recorded(missing);
	if (missing->is_untold)
		ARRAY_PUSH(missing->sentences) = xstrdup(
			"a function without calls may have run uncounted: not every profile has a record that says what gmon-run patched");
	if (profile->lost_calls)
		ARRAY_PUSH(missing->sentences) = text_format(
			"%" PRIu64
			" calls could not be counted, for lack of memory; counts are too low",
			profile->lost_calls);
}

void missing_counts_fini(struct missing_counts *missing)
{
	FOR_EACH (sentence, missing->sentences)
		free(*sentence);
	free(missing->sentences.items);
	free(missing->reasons);
}

const char *missing_counts_reason(const struct missing_counts *missing, uint32_t symbol)
{
	return missing->reasons && missing->reasons[symbol] ?
		       gmon_reason_text(missing->reasons[symbol]) :
		       NULL;
}

void missing_counts_mark_calls(struct costs *costs)
{
	AUTO(missing_counts) struct missing_counts missing;

	missing_counts_init(&missing, costs);
	FOR_EACH (call, costs->calls)
		call->may_lack_count |= !costs->has_counts || missing.is_untold ||
					costs->profile->lost_calls ||
					missing_counts_reason(&missing, call->callee);
	FOR_EACH (site, costs->sites)
		site->may_lack_count |= costs->calls.items[site->call].may_lack_count;
}
