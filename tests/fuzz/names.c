/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Labels, one to a line, which are shortened together, looked up and cut. */
#include "fuzz.h"

#include "symbols/spelling/short_names.h"

enum { MOST_LABELS = 16 };

static void check_cut(const char *label, size_t columns)
{
	AUTO(pointer) char *cut = name_cut(label, columns);
	size_t characters = 0;

	for (const char *c = cut; *c; c++)
		characters += !text_continues_character(*c);
	if (characters > columns)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO(pointer) char *text = text_copy_at_most((const char *)data, size);
	char *full[MOST_LABELS], *labels[MOST_LABELS];
	size_t count = 0;

	for (char *rest = text; rest && count < MOST_LABELS; count++) {
		full[count] = xstrdup(text_take_field(&rest, '\n'));
		labels[count] = xstrdup(full[count]);
	}
	names_shorten(labels, count);
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < i; j++)
			if (!strcmp(labels[i], labels[j]) != !strcmp(full[i], full[j]))
				abort();
		name_is_short_for(labels[i], full[0]);
		check_cut(full[i], size % 64);
	}
	for (size_t i = 0; i < count; i++) {
		free(full[i]);
		free(labels[i]);
	}
	return 0;
}
