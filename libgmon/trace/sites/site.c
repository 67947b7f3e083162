/* SPDX-License-Identifier: MIT */
#include "trace/sites/site.h"

#include "arch.h"
#include "base/message.h"
#include "base/settings.h"
#include "record/chunk_list.h"
#include "record/module_hooks.h"
#include "trace/fentry.h"
#include "trace/process/process_trace.h"
#include "trace/sites/function_names.h"
#include "unwind/rule.h"

static char *_Atomic pieces[GMON_PIECES_FOR(GMON_MOST_FUNCTIONS, struct gmon_function_item)];
static struct gmon_chunk_list functions = { .kind = GMON_CHUNK_FUNCTIONS,
					    .item_size = sizeof(struct gmon_function_item),
					    .pieces = pieces };
static uint32_t function_count;

static gmon_matches matched_modules, matched_functions, matched_triggers;

/* The hooks of -finstrument-functions are called from the middle of a function. */
static void find_sp_rule(struct gmon_site *site, const struct gmon_module *module)
{
	struct gmon_rule rule = gmon_rule_find(&module->image, site->address, true);

	site->sp_offset = rule.base_offset;
	if (!rule.is_known || rule.base_addend)
		return;
	if (rule.base_register == gmon_frame_register(site->address))
		site->sp_rule = rule.base_is_saved ? GMON_SP_SAVED_IN_FRAME : GMON_SP_FROM_FRAME;
	else if (rule.base_register == GMON_DWARF_SP && !rule.base_is_saved)
		site->sp_rule = GMON_SP_FROM_STACK;
	site->has_return_at_entry_sp = site->sp_rule != GMON_SP_NOT_KNOWN && !rule.is_signed &&
				       rule.savings[GMON_FOLLOW_RETURN] == GMON_SAVED_FROM_BASE &&
				       rule.offsets[GMON_FOLLOW_RETURN] ==
					       -(int32_t)sizeof(uintptr_t);
}

static void find_frame(struct gmon_site *site, const struct gmon_module *module)
{
	uintptr_t start = module ? gmon_function_start(&module->image,
						       gmon_code_address(site->address) - 1) :
				   0;

	site->has_unwind_rules = start;
	site->has_return_at_entry_sp = site->kind == GMON_SITE_FENTRY ||
				       site->kind == GMON_SITE_DETOUR;
	if (site->kind == GMON_SITE_FENTRY) {
		site->function = start ? start : gmon_fentry_function(site->address);
		site->sp_offset = gmon_fentry_pushed(site->address);
	} else if (start && site->kind != GMON_SITE_DETOUR) {
		find_sp_rule(site, module);
		site->is_inlined = start != site->function;
		/* A module's hooks start with the one that only counts, which the 1 leaves out. */
		site->is_redundant = !site->is_inlined &&
				     gmon_range_has(module->hooks,
						    (uintptr_t)gmon_first_callee(start) - 1);
	}
}

static void choose(struct gmon_site *site, struct gmon_module *module)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;
	bool needs_names = settings->functions.count || settings->triggers.count ||
			   *settings->plugin;
	gmon_matches of_module = 0, of_function = 0, of_trigger = 0;

	if (module && settings->modules.count)
		of_module = gmon_name_filter_match_module(&settings->modules,
							  (const char *)(module->chunk + 1));
	for (unsigned i = 0; module && needs_names; i++) {
		const char *name = gmon_function_name(module, site->function, i);

		if (!name)
			break;
		site->name = name;
		of_function |= gmon_name_filter_match_function(&settings->functions, name,
							       gmon_message);
		of_trigger |= gmon_name_filter_match_function(&settings->triggers, name,
							      gmon_message);
	}
	site->is_trigger = settings->triggers.count &&
			   gmon_name_filter_admits(&settings->triggers, of_trigger);
	site->is_chosen = site->is_trigger ||
			  (gmon_name_filter_admits(&settings->modules, of_module) &&
			   gmon_name_filter_admits(&settings->functions, of_function));
	matched_modules |= of_module;
	matched_functions |= of_function;
	matched_triggers |= of_trigger;
}

/* Returns the function's item in the record, which must be filled in before its first event. */
static struct gmon_function_item *give_number(struct gmon_site *site)
{
	struct gmon_function_item *item = function_count < GMON_MOST_FUNCTIONS ?
						  gmon_chunk_list_item(&functions, function_count) :
						  NULL;

	if (item)
		site->number = ++function_count;
	return item;
}

static bool describe_libc(struct gmon_site *site)
{
	const struct gmon_name_filter *names = &gmon_settings()->trace.functions;
	struct gmon_function_item *item = give_number(site);

	site->has_unwind_rules = true;
	site->has_return_at_entry_sp = GMON_CALL_PUSHES > 0;
	if (!item)
		return false;
	site->name = (const char *)site->address;
	/* GMON_TRACE_LIBC has asked for the call, so only an exclusion by name counts. */
	gmon_matches matches = gmon_name_filter_match(names, site->name);

	site->is_chosen = !matches || gmon_name_filter_admits(names, matches);
	matched_functions |= matches;
	item->address = GMON_MARK_UNKNOWN;
	stpncpy(item->name, site->name, sizeof(item->name) - 1);
	return true;
}

/* Fails if the function needs a number, and gets none. */
static bool describe(struct gmon_site *site, struct gmon_module *module)
{
	if (site->kind == GMON_SITE_LIBC)
		return describe_libc(site);
	find_frame(site, module);
	site->is_chosen = true;
	/* These need no function in the record.  Those in the hook path are the calibration's. */
	if (site->kind == GMON_SITE_EXIT || site->is_redundant || gmon_is_hook_path(site->address))
		return true;
	if (site->is_inlined)
		module = gmon_module_at(site->function);
	choose(site, module);
	if (!site->is_chosen)
		return true;

	struct gmon_function_item *item = give_number(site);

	if (item)
		item->address = gmon_module_pin(module, site->function + 1);
	return item;
}

void gmon_site_describe(struct gmon_site *site, struct gmon_module *module)
{
	site->sp_rule = GMON_SP_NOT_KNOWN;
	/* A function that the record has no room for is not traced. */
	if (!describe(site, module)) {
		site->is_chosen = site->is_trigger = false;
		gmon_trace_lose_events();
	}
	if (site->is_chosen && !site->sp_offset && site->number < GMON_BRIEF_FUNCTIONS)
		site->brief_word = site->number << GMON_BRIEF_FUNCTION_SHIFT | GMON_WORD_BRIEF;
}

static void report(const char *variable, const struct gmon_name_filter *names, gmon_matches matched,
		   const char *thing)
{
	static const char causes[] =
		"; it may be misspelt, inlined, stripped or built without --trace";

	for (unsigned i = 0; i < names->count; i++) {
		const char *name = names->text + names->patterns[i].start;

		if (!(matched >> i & 1))
			gmon_message("%s: no traced %s that this process ran is named '%s'%s",
				     variable, thing, name, gmon_name_filter_advice(name, causes));
	}
}

void gmon_sites_report_unmatched(void)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;

	report("GMON_TRACE_MODULES", &settings->modules, matched_modules, "module");
	report("GMON_TRACE_FUNCTIONS", &settings->functions, matched_functions, "function");
	report("GMON_TRACE_TRIGGERS", &settings->triggers, matched_triggers, "function");
}

void gmon_sites_forget_numbers(void)
{
	functions.piece_count = 0;
	function_count = 0;
}
