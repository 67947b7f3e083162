/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=folded: a line for each stack, with its cost as a whole number. */
#include <inttypes.h>

#include "output/escape.h"
#include "output/export/exports.h"

struct error *folded_write(struct output *output, const void *result)
{
	const struct context_tree *tree = result;
	struct printer *out = output->out;
	AUTO(pointer) uint32_t *path = XNEWVEC(uint32_t, tree->contexts.length);

	for (uint32_t number = 1; number < tree->contexts.length; number++) {
		uint64_t weight = whole_value(tree->contexts.items[number].self /
					      tree->measure->values_per_folded_count);

		if (!weight)
			continue;
		for (size_t depth = context_path(tree, number, path); depth--;) {
			print_plain_text(out, tree->functions->items[path[depth]].name, ';');
			print(out, depth ? ";" : " ");
		}
		print_format(out, "%" PRIu64 "\n", weight);
	}
	return NULL;
}
