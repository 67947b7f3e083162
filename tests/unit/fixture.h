/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A made-up executable, with a classic file and a record of it, for testing the reader's modules.
 */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "analysis/graph/graph.h"
#include "input/classic_file.h"
#include "input/record_chunks.h"

enum { TEXT_START = 0x1000, FUNCTION_SIZE = 16 };

extern struct object object;
extern struct symtab symtab;
extern struct classic_file classic;
extern struct selection_settings settings;
extern struct profile profile;
extern struct source source;
extern struct selection selection;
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

/* A record of one process, at 1000 samples per second, exists once any of these is called. */
struct process_chunks *record_chunks(void);

/* These two return the number of a node.  A thread's node is the parent of its outermost frames. */
uint32_t add_thread(const char *name);
uint32_t add_node(uint32_t parent, uint64_t address, uint64_t periods);

/* What a node has for the instruction at this offset in one of the functions f0, f1 and so on. */
uint64_t in_function(uint32_t function, uint64_t offset);

/* The moment of the next period. */
void add_moment(uint32_t node, double time_ns);

/* For the thread that was added last. */
void add_thread_calls(uint32_t caller, uint32_t callee, uint64_t count);

/* Makes the model from the classic file and the record. */
void fill_profile(void);

/* Does that if need be, and makes the selection, the costs and the graph from the settings. */
void analyse(void);

const struct node *node_named(const char *name);

#endif
