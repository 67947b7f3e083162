/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/nesting.h"

enum { MOST_LINES = 16 * 1024, FEWEST_LINES = 64, LINES_OF_ALL = 256 * 1024 };

void nesting_init(struct nesting *lines, const struct traces *traces, bool folds)
{
	*lines = (struct nesting){ traces, folds, .current = NULL };
}

static void thread_lines_free(struct thread_lines *thread)
{
	if (thread)
		repeat_finder_fini(&thread->finder);
	free(thread);
}

void nesting_fini(struct nesting *lines)
{
	thread_lines_free(lines->current);
	FOR_EACH (thread, lines->waiting)
		thread_lines_free(*thread);
	free(lines->waiting.items);
}

/* The waiting threads are a binary heap, with the earliest line first. */
static bool is_before(const struct thread_lines *a, const struct thread_lines *b)
{
	return a->line->time_ns < b->line->time_ns ||
	       (a->line->time_ns == b->line->time_ns && a->thread < b->thread);
}

static void add_waiting(struct nesting *lines, struct thread_lines *thread)
{
	size_t at = lines->waiting.length;

	ARRAY_PUSH(lines->waiting) = thread;
	for (; at && is_before(thread, lines->waiting.items[(at - 1) / 2]); at = (at - 1) / 2)
		lines->waiting.items[at] = lines->waiting.items[(at - 1) / 2];
	lines->waiting.items[at] = thread;
}

static struct thread_lines *take_earliest(struct nesting *lines)
{
	struct thread_lines **heap = lines->waiting.items, *earliest = *heap;
	size_t length = --lines->waiting.length, at = 0;

	for (size_t child; (child = 2 * at + 1) < length; at = child) {
		child += child + 1 < length && is_before(heap[child + 1], heap[child]);
		if (!is_before(heap[child], heap[length]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = heap[length];
	return earliest;
}

/* Moves on to the thread's next line.  Returns false at its end. */
static bool advance(struct thread_lines *thread)
{
	if (thread->line) {
		thread->depth += thread->line->kind == LINE_OPEN ||
				 thread->line->kind == LINE_REPEAT;
		thread->repeat_depth += thread->line->kind == LINE_REPEAT;
		thread->repeat_depth -= thread->line->kind == LINE_REPEAT_END;
	}
	thread->line = repeat_finder_next(&thread->finder);
	if (thread->line)
		thread->depth -= thread->line->kind == LINE_CLOSE ||
				 thread->line->kind == LINE_REPEAT_END;
	return thread->line;
}

static void start_thread(struct nesting *lines)
{
	struct thread_lines *thread = XCNEW(struct thread_lines);
	/* The more threads there are at once, the less each may hold back. */
	size_t share = LINES_OF_ALL / (16 * (lines->waiting.length + 1));
	size_t most_lines = lines->waiting.length < 16 ? MOST_LINES :
			    share < FEWEST_LINES       ? FEWEST_LINES :
							 share;

	thread->thread = &lines->traces->threads.items[lines->started++];
	repeat_finder_init(&thread->finder, lines->traces, thread->thread,
			   lines->folds ? most_lines : 1);
	if (advance(thread))
		add_waiting(lines, thread);
	else
		thread_lines_free(thread);
}

static bool is_next_thread_due(const struct nesting *lines)
{
	if (lines->started == lines->traces->threads.length)
		return false;

	const struct traced_thread *next = &lines->traces->threads.items[lines->started];

	return !lines->waiting.length ||
	       traced_time_ns(next->process, next->stream.items->start_ticks) <
		       (*lines->waiting.items)->line->time_ns;
}

const struct thread_lines *nesting_next(struct nesting *lines)
{
	struct thread_lines *current = lines->current;

	if (current && !advance(current))
		thread_lines_free(current);
	else if (current && current->repeat_depth)
		return current;
	else if (current)
		add_waiting(lines, current);
	while (is_next_thread_due(lines))
		start_thread(lines);
	return lines->current = lines->waiting.length ? take_earliest(lines) : NULL;
}
