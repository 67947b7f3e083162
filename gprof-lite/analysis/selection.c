/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/selection.h"

struct side {
	struct symspec spec;
	bool *matches; /* for each symbol */
	bool matches_any;
};

/* Only a rule about calls has a second side. */
struct rule {
	const struct filter *filter;
	struct side sides[2];
	size_t side_count;
};

static struct rule parse_rule(const struct filter *filter)
{
	const char *text = filter->text;
	const char *slash = filter->topics == TOPIC_CALLS ? symspec_find_slash(text) : NULL;
	struct rule rule = { .filter = filter, .side_count = slash ? 2 : 1 };

	symspec_parse(&rule.sides[0].spec, text, slash ? (size_t)(slash - text) : strlen(text));
	if (slash)
		symspec_parse(&rule.sides[1].spec, slash + 1, strlen(slash + 1));
	return rule;
}

static void rule_fini(struct rule *rule)
{
	for (size_t i = 0; i < rule->side_count; i++) {
		symspec_fini(&rule->sides[i].spec);
		free(rule->sides[i].matches);
	}
}

bool filters_name_lines(const struct filters *filters)
{
	FOR_EACH (filter, *filters) {
		AUTO(rule) struct rule rule = parse_rule(filter);

		if (rule.sides[0].spec.line || rule.sides[1].spec.line)
			return true;
	}
	return false;
}

static void subject_set(struct subject *subject, const struct locator *locator,
			const struct place *place)
{
	const struct symbol *symbol = place_symbol(locator, place);
	bool is_named = symbol->kind != SYMBOL_GAP && symbol->kind != SYMBOL_UNNAMED;

	spellings_set(&subject->function, is_named ? symbol->name : NULL);
	spellings_set(&subject->inlined, place->inlined);
	subject->path = place->path;
	subject->unit = symbol->unit;
	subject->line = place->line;
}

static void subject_fini(struct subject *subject)
{
	spellings_fini(&subject->function);
	spellings_fini(&subject->inlined);
}

static void match_place(struct selection *selection, struct subject *subject,
			const struct place *place)
{
	subject_set(subject, selection->locator, place);
	FOR_EACH (rule, selection->rules)
		for (struct side *side = rule->sides; side < rule->sides + rule->side_count; side++)
			if (!side->matches[place->symbol] && symspec_matches(&side->spec, subject))
				side->matches[place->symbol] = side->matches_any = true;
}

static void match_all_places(struct selection *selection)
{
	AUTO(subject) struct subject subject = { 0 };

	for (uint32_t id = 0; id <= SYMBOL_ID_UNKNOWN; id++)
		match_place(selection, &subject, &(struct place){ .symbol = id });
	FOR_EACH_PLACE (place, selection->locator, 0, UINT64_MAX)
		match_place(selection, &subject, &place);
}

static const char *hint(const struct selection *selection, const struct symspec *spec)
{
	if ((spec->line || (spec->file && !spec->is_either)) &&
	    !selection->locator->source->lines.length)
		return "; files and lines need a build with -g";
	return spec->line && !selection->locator->by_line ?
		       "; without -l, only the line where a function's code starts can match" :
		       "";
}

static bool is_usable(const struct selection *selection, const struct rule *rule)
{
	const struct filter *filter = rule->filter;

	if (filter->topics == TOPIC_CALLS && rule->side_count == 1) {
		note("-%c %s is ignored: it has no slash, as in CALLER/CALLEE", filter->option,
		     filter->text);
		return false;
	}
	for (size_t i = 0; i < rule->side_count; i++)
		if (!rule->sides[i].matches_any) {
			note("the symspec '%s' of -%c matches nothing in %s, and is ignored%s",
			     filter->text, filter->option, selection->locator->symtab->object->path,
			     hint(selection, &rule->sides[i].spec));
			return false;
		}
	return true;
}

void selection_init(struct selection *selection, const struct filters *filters,
		    const struct locator *locator)
{
	size_t kept = 0;

	*selection = (struct selection){ .locator = locator };
	FOR_EACH (filter, *filters) {
		struct rule rule = parse_rule(filter);

		for (size_t i = 0; i < rule.side_count; i++)
			rule.sides[i].matches = XCNEWVEC(bool, locator->symtab->symbols.length);
		ARRAY_PUSH(selection->rules) = rule;
	}
	if (filters->length)
		match_all_places(selection);
	FOR_EACH (rule, selection->rules) {
		if (!is_usable(selection, rule)) {
			rule_fini(rule);
			continue;
		}
		selection->topics |= rule->filter->topics;
		if (rule->filter->verdict == VERDICT_INCLUDED)
			selection->included_topics |= rule->filter->topics;
		selection->rules.items[kept++] = *rule;
	}
	selection->rules.length = kept;
}

void selection_fini(struct selection *selection)
{
	FOR_EACH (rule, selection->rules)
		rule_fini(rule);
	free(selection->rules.items);
}

static bool side_matches(const struct selection *selection, const struct side *side,
			 const struct place *place, bool as_a_whole)
{
	AUTO(subject) struct subject subject = { 0 };

	if (!place)
		return !side->spec.file && !side->spec.function && !side->spec.line;
	if (!side->matches[place->symbol] || as_a_whole ||
	    !locator_divides_functions(selection->locator))
		return side->matches[place->symbol];
	subject_set(&subject, selection->locator, place);
	return symspec_matches(&side->spec, &subject);
}

static enum verdict judge(const struct selection *selection, enum topic topic,
			  const struct place *place, bool as_a_whole, uint32_t callee)
{
	enum verdict verdict = selection->included_topics & topic ? VERDICT_NOT_INCLUDED :
								    VERDICT_NONE;

	FOR_EACH (rule, selection->rules)
		if ((rule->filter->topics & topic) && rule->filter->verdict > verdict &&
		    (rule->side_count == 1 || rule->sides[1].matches[callee]) &&
		    side_matches(selection, &rule->sides[0], place, as_a_whole))
			verdict = rule->filter->verdict;
	return verdict;
}

enum verdict selection_judge(const struct selection *selection, enum topic topic, uint32_t symbol)
{
	return judge(selection, topic, &(struct place){ .symbol = symbol }, true, 0);
}

static bool is_kept(enum verdict verdict)
{
	return verdict == VERDICT_NONE || verdict == VERDICT_INCLUDED;
}

bool selection_keeps(const struct selection *selection, enum topic topic, const struct place *place)
{
	return is_kept(judge(selection, topic, place, false, 0));
}

bool selection_keeps_call(const struct selection *selection, const struct place *site,
			  uint32_t callee)
{
	return is_kept(judge(selection, TOPIC_CALLS, site, false, callee));
}
