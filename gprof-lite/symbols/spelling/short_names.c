/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Each name is a path in one trie: its bare name, then its other parts by rank.  A part is shown if
 * the trie forks just before it, since that is where two names begin to differ.
 */
#include "symbols/spelling/short_names.h"

#include "base/counter.h"
#include "base/strings.h"
#include "base/text.h"
#include "symbols/spelling/name_parts.h"

#define ELLIPSIS "…"

struct piece {
	const char *text;
	size_t length;
};

/* The pieces of "f", " (inlined in ", "g" and ")".  Most labels end with the marks. */
struct label {
	struct piece name, marks, around;
	const char *rest;
};

/* Returns the offset of the partner of the text's last bracket, or 0. */
static size_t find_opening(const char *text, size_t length)
{
	char closing = text[length - 1], opening = closing == ')' ? '(' : '{';

	for (size_t depth = 0; length--;) {
		depth += text[length] == closing;
		if (text[length] == opening && !--depth)
			return length;
	}
	return 0;
}

size_t name_length_before_marks(const char *label, size_t length)
{
	while (length && (label[length - 1] == ')' || label[length - 1] == '}')) {
		size_t opening = find_opening(label, length);

		if (opening < 2 || label[opening - 1] != ' ')
			break;
		length = opening - 1;
	}

	const char *suffix = memchr(label, '@', length);

	return suffix ? (size_t)(suffix - label) : length;
}

static struct label split_label(const char *text)
{
	static const char inlined[] = " (inlined in ";
	size_t length = name_length_before_marks(text, strlen(text)), inside = 0;
	const char *marks = text + length, *around = strstr(marks, inlined);

	around = around ? around + strlen(inlined) : marks + strlen(marks);
	for (size_t depth = 1; around[inside]; inside++) {
		depth += around[inside] == '(';
		if (around[inside] == ')' && !--depth)
			break;
	}
	inside = name_length_before_marks(around, inside);
	return (struct label){ { text, length },
			       { marks, (size_t)(around - marks) },
			       { around, inside },
			       around + inside };
}

/* A node of the trie is a position in the counter, and its count is that of its children. */
static size_t step(struct counter *trie, size_t node, uint64_t place, uint64_t text)
{
	size_t length = trie->length;
	size_t child = counter_position(trie, (struct counter_key){ node, place, text });

	trie->items[node].count += child == length;
	return child;
}

/* Adds the name if it is new, and shows the parts at the forks that the trie has so far. */
static void follow(struct counter *trie, struct name_parts *parts)
{
	size_t node = counter_position(trie, (struct counter_key){ .first = UINT64_MAX });

	for (enum name_part_rank rank = 0; rank < RANK_COUNT; rank++) {
		FOR_EACH (part, *parts) {
			if (part->rank != rank)
				continue;
			part->is_shown |= trie->items[node].count > 1;
			node = step(trie, node, part->place, part->text);
		}
		/* To end here is also a way to differ. */
		node = step(trie, node, 0, 0);
	}
}

/* Most bare names come only once, and so need no room in the trie. */
struct name_set {
	struct counter trie;
	struct counter bare_names; /* by their hashes, in the order of firsts */
	ARRAY(struct piece) firsts; /* the text is NULL once the name is in the trie */
};

static void name_set_fini(struct name_set *set)
{
	counter_fini(&set->trie);
	counter_fini(&set->bare_names);
	free(set->firsts.items);
}

/* Returns the set's first name with the same bare name, which is the given one if it is new. */
static struct piece *first_namesake(struct name_set *set, const struct name_parts *parts,
				    struct piece name)
{
	struct counter_key key = { .first = parts->items[0].text };
	size_t position = counter_position(&set->bare_names, key);

	if (position == set->firsts.length)
		ARRAY_PUSH(set->firsts) = name;
	return &set->firsts.items[position];
}

static void add_name(struct name_set *set, struct piece name)
{
	AUTO(name_parts) struct name_parts parts, first_parts = { 0 };

	name_parts_init(&parts, name.text, name.length);

	struct piece *first = first_namesake(set, &parts, name);

	if (first->text == name.text)
		return;
	follow(&set->trie, &parts);
	if (first->text) {
		name_parts_init(&first_parts, first->text, first->length);
		follow(&set->trie, &first_parts);
		first->text = NULL;
	}
}

static char *shorten_name(struct name_set *set, struct piece name)
{
	AUTO(name_parts) struct name_parts parts;

	name_parts_init(&parts, name.text, name.length);
	if (!parts.items[0].length)
		return text_copy_at_most(name.text, name.length);
	if (!first_namesake(set, &parts, name)->text)
		follow(&set->trie, &parts);
	return name_parts_spell(&parts);
}

static void add_label(struct name_set *set, const char *text)
{
	struct label label = split_label(text);

	add_name(set, label.name);
	if (label.around.length)
		add_name(set, label.around);
}

static char *shorten_label(struct name_set *set, const char *text)
{
	struct label label = split_label(text);
	AUTO(pointer) char *name = shorten_name(set, label.name);
	AUTO(pointer) char *marks = text_copy_at_most(label.marks.text, label.marks.length);
	AUTO(pointer) char *around = shorten_name(set, label.around);

	return concat(name, marks, around, label.rest, NULL);
}

/* For each text, the one label that it may stand for. */
struct meanings {
	struct strings texts;
	struct counter labels;
};

static void meanings_fini(struct meanings *meanings)
{
	strings_fini(&meanings->texts);
	counter_fini(&meanings->labels);
}

/* Returns whether the text has meant nothing but this label so far. */
static bool add_meaning(struct meanings *meanings, const char *text, const char *label)
{
	uint64_t own = (uintptr_t)strings_keep(&meanings->texts, label);
	uint64_t *meaning = counter_count(&meanings->labels,
					  counter_key_of(strings_keep(&meanings->texts, text)));

	*meaning = !*meaning || *meaning == own ? own : UINT64_MAX;
	return *meaning == own;
}

void names_shorten(char **labels, size_t count)
{
	AUTO(name_set) struct name_set set = { 0 };
	AUTO(meanings) struct meanings meanings = { 0 };
	AUTO(pointer) char **shortened = XCNEWVEC(char *, count + 1);

	for (size_t i = 0; i < count; i++)
		if (labels[i])
			add_label(&set, labels[i]);
	for (size_t i = 0; i < count; i++) {
		if (!labels[i])
			continue;
		shortened[i] = shorten_label(&set, labels[i]);
		add_meaning(&meanings, labels[i], labels[i]);
		add_meaning(&meanings, shortened[i], labels[i]);
	}
	/* Whatever the parser made of odd text, a label stays whole if it could be mistaken. */
	for (size_t i = 0; i < count; i++) {
		if (labels[i] && add_meaning(&meanings, shortened[i], labels[i])) {
			free(labels[i]);
			labels[i] = shortened[i];
		} else {
			free(shortened[i]);
		}
	}
}

static bool has_parts_of(struct piece name, struct piece shortened)
{
	AUTO(name_parts) struct name_parts all, some;
	size_t next = 0;

	name_parts_init(&all, name.text, name.length);
	name_parts_init(&some, shortened.text, shortened.length);
	FOR_EACH (part, some) {
		if (part->is_blank || part->kind == PART_END_OF_ARGUMENTS)
			continue;
		while (next < all.length &&
		       (all.items[next].place != part->place || all.items[next].text != part->text))
			next++;
		if (next++ == all.length)
			return false;
	}
	return true;
}

bool name_is_short_for(const char *text, const char *label)
{
	struct label own = split_label(text), full = split_label(label);

	if (!has_parts_of(full.name, own.name))
		return false;
	return !own.marks.length ||
	       (own.marks.length == full.marks.length &&
		!memcmp(own.marks.text, full.marks.text, own.marks.length) &&
		has_parts_of(full.around, own.around) && !strcmp(own.rest, full.rest));
}

static size_t count_characters(const char *text)
{
	size_t count = 0;

	for (; *text; text++)
		count += !text_continues_character(*text);
	return count;
}

static char *keep_end(const char *text, size_t columns)
{
	const char *start = text + strlen(text);

	if (count_characters(text) <= columns)
		return xstrdup(text);
	for (size_t kept = 1; kept < columns;)
		kept += !text_continues_character(*--start);
	return concat(columns ? ELLIPSIS : "", start, NULL);
}

/* The room that a name gets before its marks get any: its last scope, and at least half of all. */
static size_t columns_for_name(const char *name, size_t columns)
{
	const char *colon = strrchr(name, ':');
	size_t whole = count_characters(name), own = colon ? count_characters(colon) : whole;
	size_t wanted = own > columns / 2 ? own : columns / 2;

	if (wanted > whole)
		wanted = whole;
	return wanted < columns ? wanted : columns;
}

char *name_cut(const char *label, size_t columns)
{
	enum { SHORTEST_CUT_MARK = 8 };
	size_t length = name_length_before_marks(label, strlen(label));
	AUTO(pointer) char *name = text_copy_at_most(label, length);
	const char *marks = label + length;
	size_t room = columns - columns_for_name(name, columns);
	AUTO(pointer) char *kept_marks = NULL;

	if (count_characters(marks) <= room) {
		kept_marks = xstrdup(marks);
	} else if (room >= SHORTEST_CUT_MARK) {
		/* The start of a mark says the most: " (libstdc+…". */
		size_t end = 0;

		for (size_t kept = 1; kept < room || text_continues_character(marks[end]); end++)
			kept += !text_continues_character(marks[end]);
		kept_marks = text_format("%.*s" ELLIPSIS, (int)end, marks);
	} else {
		kept_marks = xstrdup("");
	}

	char *cut = keep_end(name, columns - count_characters(kept_marks));

	return reconcat(cut, cut, kept_marks, NULL);
}
