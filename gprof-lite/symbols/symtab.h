/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Which function each address of the code belongs to.  The named file has its
 * link-time addresses, and each other module a stretch of its own above them.
 */
#ifndef SYMBOLS_SYMTAB_H
#define SYMBOLS_SYMTAB_H

#include "symbols/object.h"

enum symbol_kind {
	SYMBOL_FUNCTION,
	SYMBOL_STUB, /* leads to a function in a library */
	SYMBOL_UNNAMED, /* a function that only the unwind tables know */
	SYMBOL_GAP, /* padding, or code of which nothing is known */
	SYMBOL_MODULE, /* all of one whose file is not at hand */
	SYMBOL_PLACEHOLDER, /* time with no address in the executable */
	SYMBOL_MERGED, /* its code counts toward another symbol */
	SYMBOL_INLINED, /* all inlined copies of a function; see symbols/inlined.h */
};

/* The first symbols of every table are placeholders, for samples that are in no known code. */
enum {
	SYMBOL_ID_LIBRARIES,
	SYMBOL_ID_PROFILER,
	SYMBOL_ID_UNSAMPLED,
	SYMBOL_ID_UNKNOWN,
};

struct symbol {
	const char *name; /* mangled; for code without a name, the section's */
	const char *unit; /* as in struct raw_symbol */
	uint64_t address;
	enum symbol_kind kind;
	bool is_local : 1;
	/* See symbols/own_code.h for these two. */
	bool is_folded : 1; /* it is not the user's own, so its cost is its caller's */
	bool holds_own_code : 1; /* something that is the user's own is inlined in it */
	uint16_t module;
};

/* The roles from ROLE_LIBC on are those of the system and of the profiler itself. */
enum module_role {
	ROLE_LIBRARY,
	ROLE_EXECUTABLE,
	ROLE_LIBC,
	ROLE_LOADER,
	ROLE_RUNTIME,
	ROLE_VDSO,
	ROLE_UNKNOWN, /* one of a later release */
};

/* No module is larger than this power of 2, so that is how far apart they are placed. */
enum { MODULE_SPACING_BITS = 40 };

enum { NO_MODULE = UINT16_MAX };

struct module {
	const struct object *object; /* NULL if its file is not at hand */
	const char *name, *path;
	enum module_role role;
	uint64_t low, size; /* its link-time addresses; not set for the named file */
	uint64_t shift; /* from those to the table's */
	bool has_calls;
};

struct span {
	uint64_t low, high;
	uint32_t symbol;
};

/* Both arrays are in order of address; spans cover all code, without overlap. */
struct symtab {
	const struct object *object; /* the named file, which is the first module */
	ARRAY(struct module) modules;

	ARRAY(struct symbol) symbols;
	ARRAY(struct span) spans;
	/* For each equal slice of the code, the first span that ends after its start. */
	uint32_t *slices;
	size_t slice_count;
	unsigned slice_shift;
};

/* Prepares for looking up addresses, after spans have been added. */
void symtab_index(struct symtab *symtab);
void symtab_fini(struct symtab *symtab);

static inline const struct module *symbol_module(const struct symtab *symtab,
						 const struct symbol *symbol)
{
	return &symtab->modules.items[symbol->module];
}

/* Whether it is a program that has its C library inside it. */
static inline bool module_is_static(const struct module *module)
{
	return module->role == ROLE_EXECUTABLE && module->object && !module->object->is_stripped &&
	       !module->object->undefined.length;
}

/* A pattern may stop at any dot, so that libc stands for libc.so.6 as well. */
bool module_is_named(const struct module *module, const char *pattern);

/* Whether it is a function that reports can list although it never ran. */
static inline bool symbol_is_listable(const struct symtab *symtab, const struct symbol *symbol)
{
	return symbol->kind == SYMBOL_FUNCTION && !symbol->is_folded &&
	       (!symbol->module || symbol_module(symtab, symbol)->has_calls);
}

/* Whether it may be one of a library's variants of a function, for one kind of CPU. */
static inline bool symbol_may_be_variant(const struct symtab *symtab, const struct symbol *symbol)
{
	return symbol->module && !symbol_module(symtab, symbol)->has_calls &&
	       (symbol->kind == SYMBOL_UNNAMED ||
		(symbol->kind == SYMBOL_FUNCTION && symbol->is_local));
}

/* The index of the first span that ends after the address; maybe spans.length. */
size_t symtab_seek(const struct symtab *symtab, uint64_t address);

/* The span that has the address, or NULL outside the code. */
const struct span *symtab_find(const struct symtab *symtab, uint64_t address);

/* The function whose call returns to the address, or SYMBOL_ID_UNKNOWN outside the code. */
static inline uint32_t symtab_symbol_before(const struct symtab *symtab, uint64_t address)
{
	const struct span *span = address ? symtab_find(symtab, address - 1) : NULL;

	return span ? span->symbol : SYMBOL_ID_UNKNOWN;
}

static inline const struct symbol *span_symbol(const struct symtab *symtab, const struct span *span)
{
	return &symtab->symbols.items[span->symbol];
}

static inline const struct module *span_module(const struct symtab *symtab, const struct span *span)
{
	return symbol_module(symtab, span_symbol(symtab, span));
}

/* The callee of an arc, whose address may be the end of a function of one byte. */
uint32_t symtab_callee_of_arc(const struct symtab *symtab, uint64_t address);

/* The function whose first instruction is at the address, or NULL. */
const struct span *symtab_find_entry(const struct symtab *symtab, uint64_t address);

/* The function that a call of the address enters, or NULL. */
const struct span *symtab_find_callee(const struct symtab *symtab, uint64_t target);

#endif
