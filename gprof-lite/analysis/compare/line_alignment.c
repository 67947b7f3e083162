/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Lines that are unique on both sides are paired first, wherever they have moved.  The gaps between
 * those are then filled, as far as order or distance leaves only one way.
 */
#include "analysis/compare/line_alignment.h"

#include "base/counter.h"

/* Fewer bytes are often the same by chance. */
enum { LEAST_TELLING_SIZE = 8 };

/* Returns 0 if it has nothing to tell the line by. */
typedef uint64_t line_key(struct line_span lines, size_t at);

static void pair(struct code_line *a, struct code_line *b)
{
	a->partner = b;
	b->partner = a;
}

/* Addresses in the code change with every edit, but its size mostly stays. */
static struct counter_key shape_of(const struct code_line *line)
{
	return (struct counter_key){ line->meaning, line->size, 0 };
}

static bool are_alike(const struct code_line *a, const struct code_line *b)
{
	return counter_keys_equal(shape_of(a), shape_of(b));
}

static uint64_t key_of_meaning(struct line_span lines, size_t at)
{
	return lines.items[at].meaning;
}

/* Any such line could be a new one, and they may even trade their bytes as variables move. */
static bool is_like_a_neighbour(struct line_span lines, size_t at)
{
	const struct code_line *line = &lines.items[at];

	return (at > 0 && are_alike(line - 1, line)) ||
	       (at + 1 < lines.length && are_alike(line, line + 1));
}

static uint64_t key_of_bytes(struct line_span lines, size_t at)
{
	const struct code_line *line = &lines.items[at];

	return line->size < LEAST_TELLING_SIZE || is_like_a_neighbour(lines, at) ? 0 : line->bytes;
}

/* One size says little, but three in a row at the same distances say much. */
static uint64_t key_of_neighbours(struct line_span lines, size_t at)
{
	if (at == 0 || at + 1 == lines.length || is_like_a_neighbour(lines, at))
		return 0;

	const struct code_line *line = &lines.items[at];
	struct counter_key parts[] = { shape_of(line - 1), shape_of(line), shape_of(line + 1) };

	parts[0].third = line->number - line[-1].number;
	parts[2].third = line[1].number - line->number;
	return hash_bytes(parts, sizeof(parts));
}

/* Gives each key the position of its line plus 1, or UINT64_MAX if several lines have it. */
static void index_lines(struct counter *index, struct line_span lines, line_key *key)
{
	for (size_t i = 0; i < lines.length; i++) {
		uint64_t *at = counter_count(index, (struct counter_key){ .first = key(lines, i) });

		*at = *at ? UINT64_MAX : i + 1;
	}
}

static void pair_unique(struct line_span old, struct line_span new, line_key *key)
{
	AUTO(counter) struct counter in_old = { 0 }, in_new = { 0 };

	index_lines(&in_old, old, key);
	index_lines(&in_new, new, key);
	FOR_EACH (item, in_old) {
		uint64_t a = item->count - 1, b = *counter_count(&in_new, item->key) - 1;

		if (item->key.first && a < old.length && b < new.length && !old.items[a].partner &&
		    !new.items[b].partner)
			pair(&old.items[a], &new.items[b]);
	}
}

/*
 * For a gap in which lines were only added or only removed.  Its earliest and its latest fit into
 * the longer side agree on the lines that are not in doubt.  Fails if there is no fit.
 */
static bool pair_in_order(struct line_span few, struct line_span many)
{
	AUTO(pointer) size_t *earliest = XNEWVEC(size_t, few.length);
	size_t at = 0;

	for (size_t i = 0; i < few.length; i++) {
		while (at < many.length && !are_alike(&few.items[i], &many.items[at]))
			at++;
		if (at == many.length)
			return false;
		earliest[i] = at++;
	}
	at = many.length;
	for (size_t i = few.length; i-- > 0;) {
		while (!are_alike(&few.items[i], &many.items[--at]))
			continue;
		if (at == earliest[i])
			pair(&few.items[i], &many.items[at]);
	}
	return true;
}

/* For a gap whose ends have moved by the same distance, but whose code has changed. */
static void pair_by_distance(struct line_span old, struct line_span new, int64_t distance)
{
	AUTO(counter) struct counter old_shapes = { 0 }, new_shapes = { 0 };
	bool is_one_edited_line = old.length == 1 && new.length == 1;
	size_t at = 0;

	FOR_EACH (line, old)
		counter_position(&old_shapes, shape_of(line));
	FOR_EACH (line, new)
		counter_position(&new_shapes, shape_of(line));
	FOR_EACH (line, old) {
		while (at < new.length &&new.items[at].number < line->number + distance)
			at++;
		if (at == new.length || new.items[at].number != line->number + distance)
			continue;

		struct code_line *other = &new.items[at];
		/* If either is more like another line, the lines may have moved within the gap. */
		bool has_rival = !are_alike(line, other) &&
				 (counter_has(&new_shapes, shape_of(line)) ||
				  counter_has(&old_shapes, shape_of(other)));

		if (is_one_edited_line || (line->meaning == other->meaning && !has_rival))
			pair(line, other);
	}
}

static uint64_t key_of_shape(struct line_span lines, size_t at)
{
	struct counter_key shape = shape_of(&lines.items[at]);

	return hash_bytes(&shape, sizeof(shape));
}

/*
 * For a gap in which lines were both added and removed.  Sizes are often equal by chance, so they
 * count only if they pair most of the lines, and in their order.
 */
static void pair_by_shape(struct line_span old, struct line_span new)
{
	const struct code_line *last = NULL;
	size_t count = 0;
	bool is_in_order = true;

	pair_unique(old, new, key_of_shape);
	FOR_EACH (line, old)
		if (line->partner) {
			is_in_order &= !last || last < line->partner;
			last = line->partner;
			count++;
		}
	if (is_in_order && 4 * count > old.length + new.length)
		return;
	FOR_EACH (line, old)
		if (line->partner) {
			line->partner->partner = NULL;
			line->partner = NULL;
		}
}

static int64_t distance_between(const struct code_line *old, const struct code_line *new)
{
	return (int64_t) new->number - old->number;
}

/* Fills the gap of the old lines from first up to end, if the new lines have that gap too. */
static void fill_gap(struct line_span old, struct line_span new, size_t first, size_t end,
		     bool is_bounded)
{
	const struct code_line *above = first ? &old.items[first - 1] : NULL;
	const struct code_line *below = end < old.length ? &old.items[end] : NULL;
	struct line_span gap = { old.items + first, end - first };
	struct line_span other = { above ? above->partner + 1 : new.items, 0 };
	const struct code_line *stop = new.items + new.length;

	while (other.items + other.length < stop && !other.items[other.length].partner)
		other.length++;
	if (!other.length || other.items + other.length != (below ? below->partner : stop))
		return;
	if (gap.length <= other.length ? pair_in_order(gap, other) : pair_in_order(other, gap))
		return;

	int64_t top = is_bounded ? distance_between(old.items, new.items) : 0;
	int64_t bottom = is_bounded ? distance_between(&ARRAY_LAST(old), &ARRAY_LAST(new)) : 0;

	if (above)
		top = distance_between(above, above->partner);
	if (below)
		bottom = distance_between(below, below->partner);
	if (top == bottom)
		pair_by_distance(gap, other, top);
	else
		pair_by_shape(gap, other);
}

void lines_align(struct line_span old, struct line_span new, bool is_bounded)
{
	if (!old.length || !new.length)
		return;
	pair_unique(old, new, key_of_meaning);
	pair_unique(old, new, key_of_bytes);
	pair_unique(old, new, key_of_neighbours);
	for (size_t first = 0, end = 0; first < old.length; first = ++end) {
		while (end < old.length && !old.items[end].partner)
			end++;
		if (end > first)
			fill_gap(old, new, first, end, is_bounded);
	}
}
