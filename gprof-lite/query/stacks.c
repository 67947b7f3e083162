/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/stacks.h"

#include "symbols/instrumentation.h"
#include "symbols/symbol_set.h"

/* What a node's children hang from. */
struct link {
	uint32_t frame;
	bool is_cut, has_time;
	uint64_t site;
};

struct builder {
	struct stacks *stacks;
	const struct runs *runs;
	struct tail_calls *tail_calls;
	struct counter frame_index;
	ARRAY(struct link) links; /* by node number */
	uint32_t thread, node; /* that are being added */
	struct symbol_set with_callers; /* a stack shows who called them */
};

static enum gmon_module_role role_of(const struct symtab *symtab, uint32_t symbol)
{
	return symtab->modules.items[symtab->symbols.items[symbol].module].role;
}

static bool is_profiler(const struct symtab *symtab, uint32_t id)
{
	const struct symbol *symbol = &symtab->symbols.items[id];

	return role_of(symtab, id) == GMON_ROLE_RUNTIME ||
	       (symbol->kind == SYMBOL_STUB && is_hook(symbol->name));
}

/* What starts programs and threads, and runs constructors and handlers. */
static bool is_scaffolding(const struct symtab *symtab, uint32_t symbol)
{
	enum gmon_module_role role = role_of(symtab, symbol);

	return role == GMON_ROLE_LIBC || role == GMON_ROLE_LOADER || role == GMON_ROLE_RUNTIME ||
	       role == GMON_ROLE_VDSO || !strcmp(symtab->symbols.items[symbol].name, "_start");
}

/* The code that calls it may have no unwind tables, but is no part of the program. */
static bool is_main(const struct symtab *symtab, uint32_t symbol)
{
	return role_of(symtab, symbol) == GMON_ROLE_EXECUTABLE &&
	       !strcmp(symtab->symbols.items[symbol].name, "main");
}

static uint32_t find_frame(struct builder *builder, struct link from, uint32_t symbol)
{
	struct frame frame = { from.frame, symbol, from.site,
			       from.is_cut && from.frame == FRAME_TOP };
	size_t position =
		counter_position(&builder->frame_index,
				 (struct counter_key){ (uint64_t)frame.parent << 1 | frame.is_cut,
						       frame.site, symbol });

	if (position + 1 == builder->stacks->frames.length)
		ARRAY_PUSH(builder->stacks->frames) = frame;
	if (from.frame != FRAME_TOP)
		symbol_set_add(&builder->with_callers, symbol);
	return (uint32_t)position + 1;
}

static uint32_t enter(struct builder *builder, struct link from, uint32_t symbol)
{
	const struct route *route = tail_calls_route(builder->tail_calls, from.site, symbol);

	for (size_t i = 0; i < route->length; i++) {
		from.frame =
			find_frame(builder, from,
				   symtab_symbol_before(builder->runs->symtab, route->sites[i]));
		from.site = route->sites[i];
	}
	return find_frame(builder, from, symbol);
}

static void add_sample(struct builder *builder, uint32_t frame, uint64_t address, double time_ns)
{
	ARRAY_PUSH(builder->stacks->samples) = (struct sample){ frame, builder->thread,
								builder->node, address, time_ns };
}

static void add_placeholder(struct builder *builder, uint32_t symbol, double time_ns)
{
	if (time_ns > 0)
		add_sample(builder,
			   find_frame(builder, (struct link){ .frame = FRAME_TOP }, symbol), 0,
			   time_ns);
}

static struct link add_node(struct builder *builder, const struct process *process,
			    const struct gmon_node *node)
{
	const struct symtab *symtab = builder->runs->symtab;
	struct link from = builder->links.items[node->parent];
	uint64_t address = runs_address(builder->runs, process, node->address);
	uint32_t symbol = symtab_symbol_before(symtab, address);
	double time_ns = (double)node->periods * process_period_ns(process);

	from.is_cut |= node->address == GMON_MARK_CUT;
	if (node->address == GMON_MARK_PROFILER || is_profiler(symtab, symbol)) {
		add_placeholder(builder, SYMBOL_ID_PROFILER, time_ns);
		return from;
	}
	if (symbol == SYMBOL_ID_UNKNOWN) {
		add_placeholder(builder, SYMBOL_ID_UNKNOWN, time_ns);
		from.site = 0;
		return from;
	}
	if (from.is_cut && is_main(symtab, symbol))
		from = (struct link){ .frame = FRAME_TOP };

	bool is_left_out = from.frame == FRAME_TOP && is_scaffolding(symtab, symbol);
	uint32_t frame = is_left_out && !node->periods ? FRAME_TOP : enter(builder, from, symbol);

	if (node->periods)
		add_sample(builder, frame, address - 1, time_ns);
	return is_left_out ?
		       from :
		       (struct link){ .frame = frame, .site = address, .is_cut = from.is_cut };
}

static void add_thread(struct builder *builder, struct run_thread thread)
{
	const struct gmon_node *nodes = thread.process->nodes.items;
	const uint32_t *numbers = thread.thread->nodes.items;

	if (builder->links.capacity <= thread.process->nodes.length)
		ARRAY_RESERVE(builder->links, thread.process->nodes.length + 1);

	struct link *links = builder->links.items;

	/* A profile that was emptied keeps its nodes. */
	FOR_EACH (number, thread.thread->nodes)
		links[*number] = (struct link){ .has_time = nodes[*number - 1].periods };
	for (size_t i = thread.thread->nodes.length; i-- > 0;)
		if (links[numbers[i]].has_time)
			links[nodes[numbers[i] - 1].parent].has_time = true;
	FOR_EACH (number, thread.thread->nodes)
		if (links[*number].has_time && nodes[*number - 1].parent) {
			builder->node = *number;
			links[*number] = add_node(builder, thread.process, &nodes[*number - 1]);
		}
	builder->node = 0;
	builder->thread++;
}

static void add_arcs(struct builder *builder, const struct run_threads *threads)
{
	const struct symtab *symtab = builder->runs->symtab;
	AUTO(counter) struct counter arcs = { 0 };

	FOR_EACH (thread, *threads)
		FOR_EACH (arc, thread->thread->arcs) {
			size_t position = counter_add(
				&arcs,
				(struct counter_key){
					runs_address(builder->runs, thread->process, arc->caller),
					runs_address(builder->runs, thread->process, arc->callee),
					0 },
				arc->count);

			ARRAY_PUSH(builder->stacks->arc_shares) = (struct arc_share){
				(uint32_t)(thread - threads->items), (uint32_t)position, arc->count
			};
		}
	FOR_EACH (item, arcs) {
		struct arc arc = { item->key.first, item->key.second, item->count };
		const struct route *route = tail_calls_route(
			builder->tail_calls, arc.caller, symtab_symbol_before(symtab, arc.callee));

		if (route->length)
			arc.caller = route->sites[route->length - 1];

		uint32_t caller = symtab_symbol_before(symtab, arc.caller);

		/* qsort belongs in the graph, but not what starts main. */
		if (is_scaffolding(symtab, caller) &&
		    !symbol_set_has(&builder->with_callers, caller))
			arc.caller = NO_CALLER;
		ARRAY_PUSH(builder->stacks->arcs) = arc;
	}
}

void stacks_init(struct stacks *stacks, const struct runs *runs, const struct run_threads *threads,
		 bool are_all, struct tail_calls *tail_calls)
{
	struct builder builder = { .stacks = stacks, .runs = runs, .tail_calls = tail_calls };

	*stacks = (struct stacks){ 0 };
	if (!runs->recordings.length)
		return;
	ARRAY_PUSH(stacks->frames) = (struct frame){ 0 };
	FOR_EACH (thread, *threads)
		add_thread(&builder, *thread);
	if (are_all)
		add_placeholder(&builder, SYMBOL_ID_UNSAMPLED, runs_unsampled_ns(runs));
	add_arcs(&builder, threads);
	counter_fini(&builder.frame_index);
	free(builder.links.items);
	symbol_set_fini(&builder.with_callers);
}

void stacks_fini(struct stacks *stacks)
{
	free(stacks->frames.items);
	free(stacks->samples.items);
	free(stacks->arcs.items);
	free(stacks->arc_shares.items);
}
