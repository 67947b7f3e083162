/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The calls and stacks of some threads, merged, at the addresses of the symbol
 * table.  Tail calls are put back, and the frames that start a thread left out.
 */
#ifndef QUERY_STACKS_H
#define QUERY_STACKS_H

#include "load/record_match.h"
#include "symbols/tail_calls.h"

/* The parent of an outermost frame.  It is the first frame, and stands for no code. */
enum { FRAME_TOP = 0 };

/* A function, as it was called from one place in one chain of callers. */
struct frame {
	uint32_t parent, symbol;
	uint64_t site; /* the return address in the parent; 0 where frames are left out */
	bool is_cut; /* it is outermost only because its callers are not known */
};

struct sample {
	uint32_t frame;
	uint32_t thread, node; /* a position in the list, and a number; 0 for unsampled time */
	uint64_t address; /* 0 if the frame's symbol is a placeholder */
	double time_ns;
};

/* Some of the calls of an arc, which one thread made. */
struct arc_share {
	uint32_t thread, arc;
	uint64_t count;
};

/* All zero is empty.  Frames follow their parents. */
struct stacks {
	ARRAY(struct frame) frames;
	ARRAY(struct sample) samples;
	ARRAY(struct arc) arcs;
	ARRAY(struct arc_share) arc_shares;
};

/* With all threads, the time that no thread saw is included too. */
void stacks_init(struct stacks *stacks, const struct runs *runs, const struct run_threads *threads,
		 bool are_all, struct tail_calls *tail_calls);
void stacks_fini(struct stacks *stacks);

#endif
