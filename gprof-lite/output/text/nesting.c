/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=nesting, which is written as the events are read. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/trace/nesting.h"
#include "base/progress.h"
#include "output/text/trace_fields.h"

static const char explanation[] =
	"\n"
	"  time      Seconds since the start of the run.\n"
	"  duration  From entry to exit, without the profiler's cost.\n"
	"  waiting   The part of that without a CPU.\n"
	"\n"
	"Inside \"N times\", a line has the time of its first turn, and the durations of all\n"
	"turns together; other threads' calls meanwhile come after it.  --no-fold lists\n"
	"every call in its place.\n";

static void write_times(struct printer *out, const struct line *line)
{
	if (line->kind == LINE_REPEAT || line->kind == LINE_REPEAT_END)
		print_spaces(out, MOMENT_WIDTH);
	else
		write_moment(out, line->time_ns);
	if (line->kind != LINE_CALL && line->kind != LINE_CLOSE) {
		print_spaces(out, DURATION_WIDTH + DURATION_WIDTH);
		return;
	}
	write_duration(out, spent_ns(line->spent));
	write_waiting(out, line->spent.wait_ns);
}

static void write_call_line(struct printer *out, const struct traces *traces,
			    const struct line *line, bool has_times)
{
	static const char *const endings[] = {
		[ENDING_RETURN] = "",
		[ENDING_JUMP] = "  [did not return]",
		[ENDING_NONE] = "  [still open]",
		[ENDING_UNKNOWN] = "  [end not known]",
		[ENDING_SWITCH] = "  [suspended]",
	};

	print(out, line->kind == LINE_CLOSE ? "} " : "");
	write_call(out, &traces->functions->items[line->function], line->text);
	print(out, line->kind == LINE_OPEN ? " {" : "");
	if (line->is_resumed && line->kind != LINE_CLOSE)
		print(out, line->follows_switch ? "  [resumed]" : "  [began earlier]");
	print(out, endings[line->ending]);
	if (line->count == 1 || line->kind == LINE_OPEN || !has_times)
		return;
	print(out, "  [longest ");
	write_duration_in_text(out, line->longest_ns);
	print(out, "]");
}

static void write_line(struct printer *out, const struct traces *traces,
		       const struct thread_lines *thread, bool has_times, uint64_t turns)
{
	const struct line *line = thread->line;

	if (has_times)
		write_times(out, line);
	write_indent(out, thread->depth - (turns > 0));
	if (turns)
		print_format(out, "%" PRIu64 " times ", turns);
	if (line->kind == LINE_REPEAT) {
		print_format(out, "%" PRIu64 " times {", line->count);
	} else if (line->kind == LINE_REPEAT_END) {
		print(out, "}");
	} else if (line->kind == LINE_GAP || line->kind == LINE_PAUSE) {
		print(out, line->kind == LINE_GAP ? GAP_TEXT : PAUSE_TEXT);
	} else if (line->kind == LINE_MARK) {
		print(out, "<mark> ");
		print_printable(out, line->text);
	} else {
		write_call_line(out, traces, line, has_times);
	}
	print(out, "\n");
}

/*
 * On a terminal the lines themselves show the progress, and behind a pipe a pager may have the
 * screen.
 */
static bool is_watched(int fd)
{
	struct stat status;

	return isatty(fd) || (!fstat(fd, &status) && S_ISFIFO(status.st_mode));
}

struct error *nesting_write(struct output *output, const void *result)
{
	const struct traces *traces = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);
	AUTO(nesting) struct nesting lines;
	const struct traced_thread *previous = NULL;
	bool has_times = traces->has_times;
	uint64_t turns = 0;
	size_t count = 0;

	nesting_init(&lines, traces, !style->lists_repeats);
	print(out,
	      has_times ?
		      "Call nesting:\n\n          time  duration   waiting  call\n" :
		      "Call nesting, without time stamps, and so one thread after the other:\n\n");
	progress_start("reading the trace", is_watched(out->fd) ? 0 : traces->size);
	for (const struct thread_lines *thread;
	     !out->error_number && (!style->top || count < style->top) &&
	     (thread = nesting_next(&lines));
	     previous = thread->thread) {
		if (thread->thread != previous) {
			write_traced_thread(out, thread->thread);
			print(out, ":\n");
		}
		if (!thread->line->is_single)
			write_line(out, traces, thread, has_times, turns);
		count += !thread->line->is_single;
		/* A single line says itself how often it repeats. */
		turns = thread->line->is_single && thread->line->kind == LINE_REPEAT ?
				thread->line->count :
				0;
	}
	progress_stop();
	if (has_times && !style->brief)
		print(out, explanation);
	return NULL;
}
