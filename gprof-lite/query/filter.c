/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/filter.h"

struct side {
	struct symspec spec;
	/*
	 * For each symbol: whether any of its code matches, and whether the function as a whole
	 * does.
	 */
	bool *matches, *matches_whole;
	bool matches_any, matches_any_whole;
	bool goes_by_line; /* even without -l: a listing of a file has that file's lines alone */
};

/* One reading of a symspec.  Only a rule about calls has a second side. */
struct rule {
	const struct symspec_option *option;
	unsigned topics;
	struct side sides[2];
	size_t side_count;
};

static void add_rule(struct filter *filter, const struct symspec_option *option, const char *slash)
{
	const char *text = option->text;
	struct rule rule = { option, slash ? TOPIC_CALLS : option->topics,
			     .side_count = slash ? 2 : 1 };

	symspec_parse(&rule.sides[0].spec, text, slash ? (size_t)(slash - text) : strlen(text));
	rule.sides[0].goes_by_line = rule.topics == TOPIC_LISTING && !rule.sides[0].spec.line;
	if (slash)
		symspec_parse(&rule.sides[1].spec, slash + 1, strlen(slash + 1));
	ARRAY_PUSH(filter->rules) = rule;
}

/* A slash may be in a path or between FROM and TO: the first reading that matches holds. */
static void add_readings(struct filter *filter, const struct symspec_options *options)
{
	FOR_EACH (option, *options) {
		const char *slash = option->may_name_calls ? symspec_find_slash(option->text) :
							     NULL;

		if (option->topics != TOPIC_CALLS || !slash)
			add_rule(filter, option, NULL);
		for (; slash; slash = symspec_find_slash(slash + 1))
			add_rule(filter, option, slash);
	}
}

static void rule_fini(struct rule *rule)
{
	for (size_t i = 0; i < rule->side_count; i++) {
		symspec_fini(&rule->sides[i].spec);
		free(rule->sides[i].matches);
		free(rule->sides[i].matches_whole);
	}
}

bool symspec_options_name_lines(const struct symspec_options *options)
{
	AUTO(filter) struct filter readings = { 0 };

	add_readings(&readings, options);
	FOR_EACH (rule, readings.rules)
		if (rule->sides[0].spec.line || rule->sides[1].spec.line)
			return true;
	return false;
}

/* A stretch of an inlined function also goes by the name of the real function that it is in. */
static void subject_set(struct subject *subject, const struct locator *locator,
			const struct location *location, bool is_whole)
{
	const struct symbol *symbol = location_symbol(locator, location);
	const char *inlined = location->inlined;

	if (symbol->kind == SYMBOL_INLINED && !is_whole && location->low) {
		inlined = symbol->name;
		symbol = span_symbol(locator->symtab, symtab_find(locator->symtab, location->low));
	}
	bool is_named = symbol->kind != SYMBOL_GAP && symbol->kind != SYMBOL_UNNAMED;

	spellings_set(&subject->function, is_named ? symbol->name : NULL);
	spellings_set(&subject->inlined, inlined);
	subject->path = location->path;
	subject->unit = symbol->unit;
	subject->module = symbol->kind == SYMBOL_PLACEHOLDER ?
				  NULL :
				  symbol_module(locator->symtab, symbol)->name;
	subject->line = location->line;
}

static void subject_fini(struct subject *subject)
{
	spellings_fini(&subject->function);
	spellings_fini(&subject->inlined);
}

/* Code that a function has from a header, or by inlining, does not make it match as a whole. */
static void match_side(struct side *side, const struct subject *subject, uint32_t symbol,
		       bool is_whole)
{
	is_whole |= side->spec.line != 0;
	if ((is_whole ? side->matches_whole : side->matches)[symbol] ||
	    !symspec_matches(&side->spec, subject))
		return;
	side->matches[symbol] = side->matches_any = true;
	if (is_whole)
		side->matches_whole[symbol] = side->matches_any_whole = true;
}

static void match_location(struct filter *filter, struct subject *subject,
			   const struct location *location, bool is_whole)
{
	subject_set(subject, &filter->locator, location, is_whole);
	FOR_EACH (rule, filter->rules)
		for (size_t i = 0; i < rule->side_count; i++)
			match_side(&rule->sides[i], subject, location->symbol, is_whole);
}

/* Stops at the first line that matches, as such a side is asked anew for each location. */
static void match_lines(const struct filter *filter, struct subject *subject, struct side *side)
{
	const struct locator by_line = locator_by_line(filter->locator);

	FOR_EACH_LOCATION (location, &by_line, 0, UINT64_MAX) {
		if (side->matches_any)
			return;
		subject_set(subject, &by_line, &location, false);
		match_side(side, subject, location.symbol, false);
	}
}

static void match_all_locations(struct filter *filter)
{
	AUTO(subject) struct subject subject = { 0 };

	const struct locator *locator = &filter->locator;

	for (uint32_t id = 0; id < locator->symtab->symbols.length; id++) {
		struct location location = location_of_symbol(locator, id);

		if (locator->symtab->symbols.items[id].kind != SYMBOL_MERGED)
			match_location(filter, &subject, &location, true);
	}
	if (locator_divides_functions(locator))
		FOR_EACH_LOCATION (location, locator, 0, UINT64_MAX)
			match_location(filter, &subject, &location, false);
	FOR_EACH (rule, filter->rules)
		if (rule->sides[0].goes_by_line)
			match_lines(filter, &subject, &rule->sides[0]);
}

/* A name that matches as it stands is no short name.  Returns whether any is one. */
static bool allow_short_names(struct filter *filter)
{
	bool any = false;

	FOR_EACH (rule, filter->rules)
		for (struct side *side = rule->sides; side < rule->sides + rule->side_count;
		     side++) {
			side->spec.is_short = symspec_has_types(&side->spec) && !side->matches_any;
			any |= side->spec.is_short;
		}
	return any;
}

/* A name that has matched is no glob.  Returns whether any is one. */
static bool allow_globs(struct filter *filter)
{
	bool any = false;

	FOR_EACH (rule, filter->rules)
		for (struct side *side = rule->sides; side < rule->sides + rule->side_count;
		     side++) {
			side->spec.is_glob = side->spec.function &&
					     (!side->matches_any ||
					      (side->spec.is_either && !side->spec.is_short &&
					       strpbrk(side->spec.function, "*?[")));
			side->spec.is_short |= side->spec.is_glob;
			any |= side->spec.is_glob;
		}
	return any;
}

static const char *hint(const struct filter *filter, const struct symspec *spec)
{
	if ((spec->line || (spec->file && !spec->is_either)) &&
	    !filter->locator.source->lines.length)
		return "; files and lines need a build with -g";
	return spec->line && !filter->locator.by_line ?
		       "; without -l, only the line where a function's code starts can match" :
		       "";
}

/* Returns the first side that matches nothing, or NULL. */
static const struct side *unmatched_side(const struct rule *rule)
{
	bool needs_whole = rule->topics & (TOPIC_ENTRIES | TOPIC_WEIGHTS);

	for (size_t i = 0; i < rule->side_count; i++)
		if (i || needs_whole ? !rule->sides[i].matches_any_whole :
				       !rule->sides[i].matches_any)
			return &rule->sides[i];
	return NULL;
}

/* Of the readings of one symspec, only the last gets a note if it is not usable. */
static bool is_usable(const struct filter *filter, const struct rule *rule, bool is_last,
		      struct notes *notes)
{
	const struct symspec_option *option = rule->option;
	const struct side *side = unmatched_side(rule);

	if (rule->topics == TOPIC_CALLS && rule->side_count == 1) {
		note(notes, "-%c %s is ignored: it has no slash, as in CALLER/CALLEE",
		     option->letter, option->text);
		return false;
	}
	if (side && is_last)
		note(notes, "the symspec '%s' of -%c matches %s in %s, and is ignored%s",
		     option->text, option->letter,
		     side->matches_any ? "no whole function" : "nothing",
		     filter->locator.symtab->object->path, hint(filter, &side->spec));
	return !side;
}

void filter_match(struct filter *filter, const struct symspec_options *options,
		  struct locator locator, struct notes *notes)
{
	size_t kept = 0, symbol_count = locator.symtab->symbols.length;

	filter->locator = locator;
	add_readings(filter, options);
	FOR_EACH (rule, filter->rules)
		for (size_t i = 0; i < rule->side_count; i++) {
			rule->sides[i].matches = XCNEWVEC(bool, symbol_count);
			rule->sides[i].matches_whole = XCNEWVEC(bool, symbol_count);
		}
	if (options->length)
		match_all_locations(filter);
	if (allow_short_names(filter))
		match_all_locations(filter);
	if (allow_globs(filter))
		match_all_locations(filter);
	FOR_EACH (rule, filter->rules) {
		bool is_last = rule == &ARRAY_LAST(filter->rules) || rule[1].option != rule->option;

		if ((kept && filter->rules.items[kept - 1].option == rule->option) ||
		    !is_usable(filter, rule, is_last, notes)) {
			rule_fini(rule);
			continue;
		}
		filter->topics |= rule->topics;
		if (rule->option->verdict == VERDICT_INCLUDED)
			filter->included_topics |= rule->topics;
		filter->rules.items[kept++] = *rule;
	}
	filter->rules.length = kept;
}

void filter_fini(struct filter *filter)
{
	FOR_EACH (rule, filter->rules)
		rule_fini(rule);
	free(filter->rules.items);
	free(filter->hides_module);
}

static bool side_matches(const struct filter *filter, const struct side *side,
			 const struct location *location, bool as_a_whole)
{
	AUTO(subject) struct subject subject = { 0 };

	if (!location)
		return !side->spec.file && !side->spec.function && !side->spec.line;
	if (as_a_whole)
		return side->matches_whole[location->symbol];
	if (!side->goes_by_line &&
	    (!side->matches[location->symbol] || !locator_divides_functions(&filter->locator)))
		return side->matches[location->symbol];
	subject_set(&subject, &filter->locator, location, false);
	return symspec_matches(&side->spec, &subject);
}

static enum verdict judge(const struct filter *filter, enum topic topic,
			  const struct location *location, bool as_a_whole, uint32_t callee)
{
	enum verdict verdict = filter->included_topics & topic ? VERDICT_NOT_INCLUDED :
								 VERDICT_NONE;

	FOR_EACH (rule, filter->rules)
		if ((rule->topics & topic) && rule->option->verdict > verdict &&
		    (rule->side_count == 1 || rule->sides[1].matches_whole[callee]) &&
		    side_matches(filter, &rule->sides[0], location, as_a_whole))
			verdict = rule->option->verdict;
	return verdict;
}

enum verdict filter_judge(const struct filter *filter, enum topic topic, uint32_t symbol)
{
	return judge(filter, topic, &(struct location){ .symbol = symbol }, true, 0);
}

static bool is_kept(enum verdict verdict)
{
	return verdict == VERDICT_NONE || verdict == VERDICT_INCLUDED;
}

bool filter_keeps(const struct filter *filter, enum topic topic, const struct location *location)
{
	const struct locator *locator = &filter->locator;

	/* Samples in a hidden module still count toward its callers. */
	if (topic != TOPIC_SAMPLES && !filter_shows(filter, location_symbol(locator, location)))
		return false;
	return is_kept(judge(filter, topic, location, false, 0));
}

bool filter_keeps_call(const struct filter *filter, const struct location *site, uint32_t callee)
{
	return is_kept(judge(filter, TOPIC_CALLS, site, false, callee));
}

bool filter_keeps_arc(const struct filter *filter, uint64_t return_address, uint64_t callee)
{
	if (!(filter->topics & TOPIC_CALLS))
		return true;

	struct location site;

	return filter_keeps_call(
		filter, location_of_call(&filter->locator, return_address, &site) ? &site : NULL,
		symtab_callee_of_arc(filter->locator.symtab, callee));
}
