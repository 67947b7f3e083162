/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Each name is a path in one trie: its bare name, then its other parts, the minor ones last.  A
 * part is shown if the trie forks just before it, since that is where two names begin to differ.
 */
#include "symbols/spelling/short_names.h"

#include "base/counter.h"
#include "base/strings.h"
#include "base/text.h"
#include "symbols/spelling/name_parts.h"

#define ELLIPSIS "…"

/* Offsets in a label.  Only one that has the mark "(inlined in g)" has a second name. */
struct label_names {
	size_t end, second_start, second_end;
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

static struct label_names find_names(const char *label)
{
	static const char inlined[] = " (inlined in ";
	size_t length = strlen(label), end = name_length_before_marks(label, length);
	const char *second = strstr(label + end, inlined);

	if (!second)
		return (struct label_names){ end, length, length };
	second += strlen(inlined);

	size_t start = (size_t)(second - label), inside = 0;

	for (size_t depth = 1; second[inside]; inside++) {
		depth += second[inside] == '(';
		if (second[inside] == ')' && !--depth)
			break;
	}
	return (struct label_names){ end, start, start + name_length_before_marks(second, inside) };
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

	for (int is_minor = 0; is_minor <= 1; is_minor++) {
		FOR_EACH (part, *parts) {
			if (part->is_minor != is_minor)
				continue;
			part->is_shown |= trie->items[node].count > 1;
			node = step(trie, node, part->place, part->text);
		}
		/* To end here is also a way to differ. */
		node = step(trie, node, 0, 0);
	}
}

static void add_name(struct counter *trie, const char *name, size_t length)
{
	AUTO(name_parts) struct name_parts parts;

	name_parts_init(&parts, name, length);
	follow(trie, &parts);
}

static char *shorten_name(struct counter *trie, const char *name, size_t length)
{
	AUTO(name_parts) struct name_parts parts;

	name_parts_init(&parts, name, length);
	follow(trie, &parts);
	if (!parts.items[0].length)
		return text_copy_at_most(name, length);
	return name_parts_spell(&parts);
}

static void add_label(struct counter *trie, const char *label)
{
	struct label_names names = find_names(label);

	add_name(trie, label, names.end);
	add_name(trie, label + names.second_start, names.second_end - names.second_start);
}

static char *shorten_label(struct counter *trie, const char *label)
{
	struct label_names names = find_names(label);
	AUTO(pointer) char *first = shorten_name(trie, label, names.end);
	AUTO(pointer)
	char *between = text_copy_at_most(label + names.end, names.second_start - names.end);
	AUTO(pointer)
	char *second = shorten_name(trie, label + names.second_start,
				    names.second_end - names.second_start);

	return concat(first, between, second, label + names.second_end, NULL);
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
	AUTO(counter) struct counter trie = { 0 };
	AUTO(meanings) struct meanings meanings = { 0 };
	AUTO(pointer) char **shortened = XCNEWVEC(char *, count + 1);

	for (size_t i = 0; i < count; i++)
		if (labels[i])
			add_label(&trie, labels[i]);
	for (size_t i = 0; i < count; i++) {
		if (!labels[i])
			continue;
		shortened[i] = shorten_label(&trie, labels[i]);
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

static bool has_parts_of(const char *name, size_t length, const char *text, size_t text_length)
{
	AUTO(name_parts) struct name_parts all, some;
	size_t next = 0;

	name_parts_init(&all, name, length);
	name_parts_init(&some, text, text_length);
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
	struct label_names own = find_names(text), full = find_names(label);
	size_t between = own.second_start - own.end;

	if (!has_parts_of(label, full.end, text, own.end))
		return false;
	return !between ||
	       (between == full.second_start - full.end &&
		!memcmp(text + own.end, label + full.end, between) &&
		has_parts_of(label + full.second_start, full.second_end - full.second_start,
			     text + own.second_start, own.second_end - own.second_start) &&
		!strcmp(text + own.second_end, label + full.second_end));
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
