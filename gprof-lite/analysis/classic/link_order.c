/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Every function starts as a chain of its own.  Going through the pairs from
 * the most calls down, the callee's chain is joined to the end of the caller's.
 */
#include "analysis/classic/link_order.h"

enum use { USE_CALLED, USE_RUN, USE_NONE };

struct link {
	uint32_t id;
	uint32_t head; /* toward the first of its chain */
	uint32_t next; /* 0 at the end */
	enum use use;
	/* These two are kept up to date only in the first link of a chain. */
	uint32_t last;
	uint64_t calls;
};

static int most_calls_first(const void *left, const void *right)
{
	const struct call_count *a = left, *b = right;

	ORDER_BY(b->count, a->count);
	ORDER_BY(a->caller, b->caller);
	ORDER_BY(a->callee, b->callee);
	return 0;
}

static int busiest_first(const void *left, const void *right)
{
	const struct link *a = left, *b = right;

	ORDER_BY(a->use, b->use);
	ORDER_BY(b->calls, a->calls);
	ORDER_BY(a->id, b->id);
	return 0;
}

static struct link *head_of(struct link *links, uint32_t id)
{
	while (links[id].head != id)
		id = links[id].head = links[links[id].head].head;
	return &links[id];
}

static void join(struct link *links, const struct call_count *call)
{
	if (call->caller == CALLER_OUTSIDE || !call->count || call->callee <= SYMBOL_ID_UNKNOWN ||
	    links[call->caller].use != USE_CALLED)
		return;

	struct link *front = head_of(links, call->caller), *back = head_of(links, call->callee);

	if (front == back)
		return;
	links[front->last].next = back->id;
	front->last = back->last;
	front->calls += back->calls;
	back->head = front->id;
}

static void mark_uses(struct link *links, const struct costs *costs)
{
	FOR_EACH (part, costs->parts)
		if (part->self > 0)
			links[part->location.symbol].use = USE_RUN;
	FOR_EACH (call, costs->calls)
		if (call->count && call->caller != CALLER_OUTSIDE)
			links[call->caller].use = USE_RUN;
	FOR_EACH (call, costs->calls)
		if (call->count) {
			links[call->callee].use = USE_CALLED;
			links[call->callee].calls += call->count;
		}
}

void link_order_of_functions(struct link_order *order, const struct costs *costs)
{
	const struct symtab *symtab = costs->symtab;
	size_t count = symtab->symbols.length;
	AUTO(pointer) struct link *links = XNEWVEC(struct link, count);
	ARRAY(struct call_count) calls = { 0 };
	ARRAY(struct link) heads = { 0 };

	for (uint32_t id = 0; id < count; id++)
		links[id] = (struct link){ .id = id, .head = id, .use = USE_NONE, .last = id };
	mark_uses(links, costs);
	FOR_EACH (call, costs->calls)
		ARRAY_PUSH(calls) = *call;
	ARRAY_SORT(calls, most_calls_first);
	FOR_EACH (call, calls)
		join(links, call);
	for (uint32_t id = 0; id < count; id++)
		if (links[id].head == id)
			ARRAY_PUSH(heads) = links[id];
	ARRAY_SORT(heads, busiest_first);
	FOR_EACH (head, heads)
		for (uint32_t id = head->id; id; id = links[id].next)
			if (symtab->symbols.items[id].kind == SYMBOL_FUNCTION &&
			    !symtab->symbols.items[id].module)
				ARRAY_PUSH(*order) = symtab->symbols.items[id].name;
	free(calls.items);
	free(heads.items);
}

static struct counter_key key_of(struct strings *strings, const char *text)
{
	return counter_key_of(strings_keep(strings, text));
}

/* The count of each function's name is its position in the map, plus 1. */
static void index_map(struct counter *index, struct strings *strings, const struct nm_listing *map)
{
	FOR_EACH (symbol, map->symbols) {
		if (!strchr("TtWw", symbol->letter))
			continue;

		uint64_t *number = counter_count(index, key_of(strings, symbol->name));

		if (!*number)
			*number = (uint64_t)(symbol - map->symbols.items) + 1;
	}
}

void link_order_of_files(struct link_order *order, const struct costs *costs,
			 const struct nm_listing *map, struct notes *notes)
{
	AUTO(link_order) struct link_order functions = { 0 };
	AUTO(strings) struct strings strings = { 0 };
	AUTO(counter) struct counter index = { 0 };
	AUTO(counter) struct counter listed = { 0 };

	index_map(&index, &strings, map);
	link_order_of_functions(&functions, costs);
	FOR_EACH (name, functions) {
		uint64_t number = *counter_count(&index, key_of(&strings, *name));
		const char *file = number ? map->symbols.items[number - 1].file : NULL;

		if (file && counter_is_new(&listed, key_of(&strings, file)))
			ARRAY_PUSH(*order) = file;
	}
	if (!order->length)
		note(notes,
		     "%s has no function of %s, so its files keep their order; run nm without -C",
		     map->text.path, costs->symtab->object->path);
	FOR_EACH (symbol, map->symbols)
		if (counter_is_new(&listed, key_of(&strings, symbol->file)))
			ARRAY_PUSH(*order) = symbol->file;
}

void link_order_fini(struct link_order *order)
{
	free(order->items);
}
