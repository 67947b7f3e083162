/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A made-up executable, and its profile, for testing the reader's modules. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "analysis/graph/graph.h"
#include "input/classic_file.h"

enum { TEXT_START = 0x1000, FUNCTION_SIZE = 16 };

extern struct object object;
extern struct symtab symtab;
extern struct classic_file profile;
extern struct selection_settings settings;
extern struct costs costs;
extern struct graph graph;
extern struct notes notes;

void add_symbol(const char *name, uint64_t offset, uint64_t size);

/* Makes the symbol table, for a text section of this size. */
void finish_symbols(uint64_t text_size);

/* Both of the above, for functions f0, f1 and so on, with a bin for each. */
void make_functions(uint32_t count);

/* At 1000 samples per second. */
void add_histogram(uint64_t text_size, uint32_t bin_count);
void add_samples(uint32_t bin, uint32_t count);
void add_calls(uint32_t caller, uint32_t callee, uint64_t count);

/* Makes the costs and the graph. */
void analyse(void);

const struct node *node_named(const char *name);

#endif
