/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/function_list.h"

#include <inttypes.h>

#include "symbols/inlined.h"
#include "symbols/spelling/short_names.h"

/* In a name such as f(char const*), the star is a wildcard only if nothing is named so. */
static void choose_reading(struct symspec *spec, const struct graph *graph)
{
	bool is_whole = false, is_short = false;

	if (symspec_has_types(spec))
		FOR_EACH (node, graph->functions) {
			const char *name = node_full_name(node);
			size_t length = name_length_before_marks(name, strlen(name));

			is_whole |= length == strlen(spec->function) &&
				    text_starts_with(name, spec->function);
			is_short |= name_is_short_for(spec->function, name);
		}
	spec->is_short = !is_whole;
	spec->is_glob = !is_whole && !is_short;
}

void function_list_init(struct function_list *functions, const struct graph *graph,
			const struct string_list *roots)
{
	*functions = (struct function_list){
		.graph = graph,
		.roots = roots,
		.specs = XCNEWVEC(struct symspec, roots->length),
		.has_match = XCNEWVEC(bool, roots->length),
	};
	for (size_t i = 0; i < roots->length; i++) {
		symspec_parse(&functions->specs[i], roots->items[i], strlen(roots->items[i]));
		choose_reading(&functions->specs[i], graph);
	}
}

void function_list_fini(struct function_list *functions)
{
	FOR_EACH (function, *functions)
		free(function->name);
	for (size_t i = 0; functions->roots && i < functions->roots->length; i++)
		symspec_fini(&functions->specs[i]);
	FOR_EACH (name, functions->node_names)
		free(*name);
	free(functions->node_names.items);
	free(functions->items);
	free(functions->specs);
	free(functions->has_match);
	counter_fini(&functions->index);
	strings_fini(&functions->plain_names);
}

/* Whether the name is the Fortran source's name for the symbol, as GMON_TRACE_* take it. */
static bool is_fortran_name(const char *name, const char *mangled)
{
	const char *infix = strstr(mangled, "_MOD_"),
		   *own = infix ? infix + strlen("_MOD_") : mangled;
	size_t length = strlen(name);

	return text_starts_with(own, name) &&
	       (infix ? !own[length] || own[length] == '.' : !strcmp(own + length, "_"));
}

/* A symspec is compared with the symbol, which does not tell whether this copy was inlined. */
static bool is_named(const char *root, const struct symspec *spec, const char *full_label,
		     const struct subject *subject)
{
	const char *marks = root + name_length_before_marks(root, strlen(root));
	const char *site = strstr(marks, " (inlined at ");
	/* A tree adds the place of the call, but a root is a function with all its calls. */
	AUTO(pointer)
	char *label = site && strchr(site, ')') ?
			      text_format("%.*s" INLINED_MARK "%s", (int)(site - root), root,
					  strchr(site, ')') + 1) :
			      xstrdup(root);

	return (*marks && name_is_short_for(label, full_label)) ||
	       (!strstr(marks, " (inlined") && symspec_matches(spec, subject));
}

static const char *name_of_node(const struct function_list *functions, const struct node *node)
{
	return functions->node_names.length ?
		       functions->node_names.items[node - functions->graph->functions.items] :
		       node->name;
}

static void add(struct function_list *functions, struct shown_function function,
		const char *mangled, struct subject subject)
{
	const char *full_name = function.node ? node_full_name(function.node) : function.name;

	function.whole = (uint32_t)functions->length;
	function.is_root = !functions->roots->length;
	if (!function.is_root)
		spellings_set(&subject.function, mangled);
	for (size_t i = 0; i < functions->roots->length; i++)
		if (!strcmp(functions->roots->items[i], function.name) ||
		    is_fortran_name(functions->roots->items[i], mangled) ||
		    is_named(functions->roots->items[i], &functions->specs[i], full_name, &subject))
			function.is_root = functions->has_match[i] = true;
	spellings_fini(&subject.function);
	text_make_printable(function.name);
	functions->has_hidden |= function.is_hidden;
	ARRAY_PUSH(*functions) = function;
}

uint32_t function_list_add_symbol(struct function_list *functions, uint32_t id)
{
	const struct graph *graph = functions->graph;
	const struct symtab *symtab = graph->symtab;
	const struct symbol *symbol = &symtab->symbols.items[id];
	const struct module *module = symbol_module(symtab, symbol);
	size_t position = counter_position(&functions->index, (struct counter_key){ .first = id });

	if (position < functions->length)
		return (uint32_t)position;

	const struct node *node = graph_find_node(graph, id);
	char *name = node ? xstrdup(name_of_node(functions, node)) :
			    symbol_display_name(symtab, symbol, graph->settings.name_form);

	if (!node && symbol->module)
		name = reconcat(name, name, " (", module->name, ")", NULL);
	add(functions,
	    (struct shown_function){
		    .name = name,
		    .node = node,
		    .symbol = symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_INLINED ?
				      symbol->name :
				      NULL,
		    .path = node ? node->location.path : NULL,
		    .line = node ? node->location.line : 0,
		    .module = symbol->kind == SYMBOL_PLACEHOLDER ? NO_MODULE : symbol->module,
		    .is_inlined = symbol->kind == SYMBOL_INLINED,
		    /* A trace has no events of inlined code, so the function around that must stay.
		     */
		    .is_hidden = !filter_shows(graph->costs->selection.filter, symbol) ||
				 (symbol->is_folded && !symbol->holds_own_code) },
	    symbol->name,
	    (struct subject){ .path = node ? node->location.path : NULL,
			      .unit = symbol->unit,
			      .module = module->name });
	return (uint32_t)position;
}

uint32_t function_list_add_node(struct function_list *functions, const struct node *node)
{
	const struct symtab *symtab = functions->graph->symtab;

	return function_list_add_symbol(functions,
					(uint32_t)(node->symbol - symtab->symbols.items));
}

/* The location is in the function if the graph is by line, and else that of its inlined call. */
static uint32_t add_line(struct function_list *functions, uint32_t whole,
			 const struct location *location)
{
	size_t position = counter_position(&functions->index,
					   (struct counter_key){ whole, (uintptr_t)location->path,
								 (uint64_t)location->line + 1 });

	if (position < functions->length)
		return (uint32_t)position;

	struct shown_function line = functions->items[whole];
	bool is_inside = functions->graph->by_line;
	AUTO(pointer)
	char *mark = text_make_printable(text_format(" (%s%s:%" PRIu32 ")",
						     is_inside ? "" : "inlined at ",
						     lbasename(location->path), location->line));

	line.name = is_inside ? concat(line.name, mark, NULL) :
				replace_inlined_mark(line.name, mark);
	if (is_inside) {
		line.path = location->path;
		line.line = location->line;
	}
	ARRAY_PUSH(*functions) = line;
	return (uint32_t)position;
}

uint32_t function_list_add_frame(struct function_list *functions, const struct frame *frame,
				 uint64_t address)
{
	const struct locator locator = locator_by_line(functions->graph->costs->selection.locator);
	uint32_t whole = function_list_add_symbol(functions, frame->function);
	struct location location;

	if (!functions->graph->by_line)
		address = functions->items[whole].is_inlined && frame->site ? frame->site - 1 : 0;
	if (address && location_from(&locator, address, &location) && location.path)
		return add_line(functions, whole, &location);
	return whole;
}

static uint32_t function_of_name(struct function_list *functions, const char *name, bool is_libc)
{
	struct counter_key key = { .second = (uintptr_t)strings_keep(&functions->plain_names,
								     name) };
	size_t position = counter_position(&functions->index, key);

	if (position == functions->length)
		add(functions,
		    (struct shown_function){
			    .name = xstrdup(name),
			    .module = NO_MODULE,
			    .is_libc = is_libc,
			    .is_hidden = is_libc &&
					 functions->graph->costs->selection.settings->is_own_code },
		    name, (struct subject){ 0 });
	return (uint32_t)position;
}

uint32_t function_list_add_libc(struct function_list *functions, const char *name)
{
	return function_of_name(functions, name, true);
}

uint32_t function_list_add_placeholder(struct function_list *functions, const char *name)
{
	return function_of_name(functions, name, false);
}

void function_list_shorten(struct function_list *functions)
{
	const struct graph *graph = functions->graph;

	if (graph->settings.name_form != NAME_SHORT)
		return;
	FOR_EACH (node, graph->functions)
		ARRAY_PUSH(functions->node_names) = xstrdup(node->full_name);
	FOR_EACH (function, *functions)
		if (!function->node)
			ARRAY_PUSH(functions->node_names) = function->name;
	names_shorten(functions->node_names.items, functions->node_names.length);

	size_t next = functions->node_names.length = graph->functions.length;

	FOR_EACH (function, *functions) {
		if (function->node)
			free(function->name);
		function->name = function->node ? xstrdup(name_of_node(functions, function->node)) :
						  functions->node_names.items[next++];
	}
}

struct error *function_list_check(const struct function_list *functions)
{
	for (size_t i = 0; i < functions->roots->length; i++)
		if (!functions->has_match[i])
			return error_advise(
				error_new(NULL, "no function in this view is named '%s'",
					  functions->roots->items[i]),
				"It may have been inlined (see --inlines), not traced, or not run in the chosen threads and time; --format=tree lists those that there are.");
	return NULL;
}
