/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How users name code on the command line; see gprof-lite(1). */
#ifndef SYMBOLS_SYMSPEC_H
#define SYMBOLS_SYMSPEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zero matches everything.  It owns its strings. */
struct symspec {
	char *file, *function;
	char *around; /* g of "f (inlined in g)", or NULL */
	uint32_t line;
	bool is_either; /* a word with a dot, as in util.c and in f.isra.0 */
	bool is_glob; /* The function may also be a source name, or have wildcards. */
	bool is_short; /* It may also be a short name. */
};

void symspec_parse(struct symspec *spec, const char *text, size_t length);
void symspec_fini(struct symspec *spec);

/* Whether the function has template arguments or parameters. */
bool symspec_has_types(const struct symspec *spec);

/* The slash of FROM/TO, or NULL. */
const char *symspec_find_slash(const char *text);

/* The ways to write a function's name.  It owns all but the mangled one. */
struct spellings {
	const char *mangled;
	char *others[3];
};

/* The spellings must be all zero or set before.  The name may be NULL. */
void spellings_set(struct spellings *spellings, const char *mangled);
void spellings_fini(struct spellings *spellings);

/* What a symspec is compared with. */
struct subject {
	struct spellings function, inlined;
	const char *path, *unit, *module;
	uint32_t line;
};

bool symspec_matches(const struct symspec *spec, const struct subject *subject);

#endif
