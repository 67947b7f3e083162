/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/code/tail_calls.h"

#include "symbols/code/calls.h"

enum { MOST_REACHED = 64, NO_STEP = MOST_REACHED };

/* A jump from one function to the start of another.  A target of 0 ends a function's list. */
struct jump {
	uint64_t site;
	uint32_t target;
};

struct search {
	struct tail_calls *calls;
	uint32_t callee;
	struct step {
		uint32_t symbol;
		size_t from, depth;
		uint64_t site; /* of the jump that led here */
	} steps[MOST_REACHED], arrival;
	size_t step_count;
	bool is_ambiguous;
	const char *chosen_name;
	size_t choices;
};

void tail_calls_init(struct tail_calls *calls, const struct symtab *symtab)
{
	*calls = (struct tail_calls){ .symtab = symtab, .exports.symtab = symtab };
}

void tail_calls_fini(struct tail_calls *calls)
{
	exports_fini(&calls->exports);
	branches_fini(&calls->branches);
	counter_fini(&calls->function_index);
	counter_fini(&calls->route_index);
	counter_fini(&calls->targets);
	free(calls->jumps.items);
	free(calls->routes.items);
}

static const struct symbol *symbol_of(const struct search *search, uint32_t id)
{
	return &search->calls->symtab->symbols.items[id];
}

/* Lists the function's jumps, unless that has been done, and returns the position of the first. */
static size_t list_jumps(struct tail_calls *calls, uint32_t symbol)
{
	const struct symtab *symtab = calls->symtab;
	size_t known = calls->function_index.length;
	uint64_t *first = counter_count(&calls->function_index,
					(struct counter_key){ .first = symbol });

	if (calls->function_index.length == known)
		return (size_t)*first;
	*first = calls->jumps.length;
	branches_find(&calls->branches, symtab,
		      symtab_find(symtab, symtab->symbols.items[symbol].address));
	FOR_EACH (branch, calls->branches) {
		const struct span *target = branch->target ?
						    symtab_find_entry(symtab, branch->target) :
						    NULL;

		if (target && target->symbol != symbol)
			ARRAY_PUSH(calls->jumps) = (struct jump){ branch->end, target->symbol };
	}
	ARRAY_PUSH(calls->jumps) = (struct jump){ 0 };
	return (size_t)*first;
}

/* The function that a jump to the symbol enters, or 0 if that is not known. */
static uint32_t pass_stub(struct search *search, uint32_t id)
{
	const struct symbol *symbol = symbol_of(search, id),
			    *callee = symbol_of(search, search->callee);

	if (symbol->kind != SYMBOL_STUB || id == search->callee)
		return id;

	struct export export = exports_search(&search->calls->exports, symbol, callee->module);
	const struct span *span = export.name ?
					  symtab_find_entry(search->calls->symtab, export.address) :
					  NULL;

	if (span && export.is_indirect &&
	    symbol_of(search, span->symbol)->module == callee->module &&
	    export.name != search->chosen_name) {
		search->chosen_name = export.name;
		search->choices++;
	}
	return span && !export.is_indirect ? span->symbol : 0;
}

static void reach(struct search *search, struct step step)
{
	if (step.symbol == search->callee) {
		search->is_ambiguous |= search->arrival.symbol && search->arrival.from != step.from;
		search->arrival = step;
		return;
	}
	for (size_t i = 0; i < search->step_count; i++)
		if (search->steps[i].symbol == step.symbol)
			return;
	if (search->step_count == MOST_REACHED || step.depth == LONGEST_ROUTE)
		search->is_ambiguous = true;
	else if (step.symbol)
		search->steps[search->step_count++] = step;
}

static void explore(struct search *search, uint32_t first)
{
	reach(search, (struct step){ first, NO_STEP, 0, 0 });
	for (size_t i = 0; i < search->step_count; i++)
		for (size_t next = list_jumps(search->calls, search->steps[i].symbol);
		     search->calls->jumps.items[next].target; next++) {
			struct jump jump = search->calls->jumps.items[next];

			reach(search, (struct step){ pass_stub(search, jump.target), i,
						     search->steps[i].depth + 1, jump.site });
		}
}

/* The function or stub whose start the call names, or 0 if it is no such direct call. */
static uint32_t find_target(const struct symtab *symtab, uint64_t return_address)
{
	const struct span *site = symtab_find(symtab, return_address - 1);
	const struct module *module = site ? span_module(symtab, site) : NULL;

	if (!module || !module->object)
		return 0;

	struct call_instruction call = call_ending_at(module->object,
						      return_address - module->shift);
	const struct span *target =
		call.kind == CALL_DIRECT ? symtab_find_callee(symtab, call.target + module->shift) :
					   NULL;
	const struct symbol *symbol = target ? span_symbol(symtab, target) : NULL;

	/* Stubs without names, and thunks that stand in for indirect calls, could lead anywhere. */
	if (!symbol || (symbol->kind == SYMBOL_UNNAMED && strstr(symbol->name, "plt")) ||
	    text_starts_with(symbol->name, "__x86_indirect_thunk") ||
	    text_starts_with(symbol->name, "__llvm_retpoline"))
		return 0;
	return target->symbol;
}

/* Whether the first function must have run.  A stub may lead to a namesake, or to the loader. */
static bool surely_ran(const struct search *search, uint32_t target, uint32_t first)
{
	const struct module *modules = search->calls->symtab->modules.items;
	const struct symbol *callee = symbol_of(search, search->callee);

	return first == target ||
	       (modules[symbol_of(search, first)->module].has_calls &&
		modules[callee->module].role != ROLE_LOADER &&
		(callee->kind == SYMBOL_FUNCTION ?
			 strcmp(callee->name, symbol_of(search, first)->name) != 0 :
			 callee->kind == SYMBOL_STUB));
}

/*
 * Returns the end of the jump by which the function must have left for a variant of an ifunc, such
 * as memset.  If that is not known, the function's start stands for it.
 */
static uint64_t find_way_out(struct search *search, uint32_t function)
{
	const struct symbol *callee = symbol_of(search, search->callee);
	uint64_t site = 0, named_site = 0;
	size_t count = 0, named_count = 0;

	for (size_t next = list_jumps(search->calls, function);
	     search->calls->jumps.items[next].target; next++) {
		struct jump jump = search->calls->jumps.items[next];
		const struct symbol *stub = symbol_of(search, jump.target);
		struct export export = stub->kind == SYMBOL_STUB ?
					       exports_search(&search->calls->exports, stub,
							      callee->module) :
					       (struct export){ 0 };

		if (!export.name || !export.is_indirect)
			continue;
		site = jump.site;
		count++;
		if (strstr(callee->name, export.name)) {
			named_site = jump.site;
			named_count++;
		}
	}
	if (named_count == 1)
		return named_site;
	return count == 1 && callee->module ? site : symbol_of(search, function)->address + 1;
}

static struct route find_route(struct tail_calls *calls, uint32_t target, uint32_t callee)
{
	struct search search = { .calls = calls, .callee = callee };
	uint32_t first = pass_stub(&search, target);
	struct route route = { 0 };

	if (first && first != callee)
		explore(&search, first);
	if (search.arrival.symbol && !search.is_ambiguous) {
		route.length = search.arrival.depth;
		for (const struct step *step = &search.arrival; step->from != NO_STEP;
		     step = &search.steps[step->from])
			route.sites[step->depth - 1] = step->site;
	} else if (search.step_count &&
		   (search.arrival.symbol || surely_ran(&search, target, first))) {
		route.sites[route.length++] = find_way_out(&search, first);
	}
	if (search.choices == 1 && !search.arrival.symbol)
		route.chosen_name = search.chosen_name;
	return route;
}

const struct route *tail_calls_route(struct tail_calls *calls, uint64_t return_address,
				     uint32_t callee)
{
	static const struct route direct;
	uint64_t *known = counter_count(&calls->targets,
					(struct counter_key){ .first = return_address });

	if (!*known)
		*known = (uint64_t)find_target(calls->symtab, return_address) + 1;

	uint32_t target = (uint32_t)(*known - 1);

	if (!target || target == callee || callee <= SYMBOL_ID_UNKNOWN)
		return &direct;

	size_t position = counter_position(&calls->route_index,
					   (struct counter_key){ target, callee, 0 });

	if (position == calls->routes.length) {
		struct route route = find_route(calls, target, callee);

		ARRAY_PUSH(calls->routes) = route;
	}
	return &calls->routes.items[position];
}
