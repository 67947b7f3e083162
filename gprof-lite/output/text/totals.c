/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tables of modules and of threads. */
#include <inttypes.h>

#include "output/text/text.h"

static const char modules_explanation[] =
	"\n"
	"  % time  Its share of all the CPU time in this profile.\n"
	"  self    The time spent in its own code.\n"
	"  total   The time for which any of its functions was on the stack.\n"
	"  calls   The calls of its functions; blank if it was built without the flag.\n";

static const char threads_explanation[] =
	"\n"
	"  seconds      The thread's CPU time.\n"
	"  calls        The counted calls that it made.\n"
	"  first, last  When it was sampled, in seconds since the profile opened.\n"
	"\n"
	"--thread takes a thread's id or name.  Once many threads have ended, later\n"
	"ones share rows.\n";

static void write_seconds(struct printer *out, double time_ns)
{
	print(out, " ");
	print_decimal(out, 8, 2, time_ns / NS_PER_SECOND);
}

static void write_calls(struct printer *out, uint64_t calls)
{
	print(out, " ");
	if (calls)
		print_count(out, 12, calls);
	else
		print_spaces(out, 12);
}

struct error *modules_write(struct output *output, const void *result)
{
	const struct module_totals *totals = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	print(out, "Modules:\n\n"
		   "  %      self    total\n"
		   " time   seconds  seconds        calls  module\n");
	FOR_EACH (total, *totals) {
		print_decimal(out, 6, 2, percent_of(total->self, totals->total));
		write_seconds(out, total->self);
		write_seconds(out, total->on_stack);
		write_calls(out, total->calls);
		print(out, "  ");
		print_printable(out, total->name);
		if (total->path && strcmp(total->path, total->name) != 0) {
			print(out, " (");
			print_printable(out, total->path);
			print(out, ")");
		}
		print(out, "\n");
	}
	if (!style->brief)
		print(out, modules_explanation);
	return NULL;
}

static void write_thread_name(struct printer *out, const struct thread *thread)
{
	print_printable(out, thread->name);
	if (!thread->tid)
		print_format(out, "%s<%" PRIu64 " threads>", *thread->name ? " " : "",
			     thread->thread_count);
}

struct error *threads_write(struct output *output, const void *result)
{
	const struct thread_totals *totals = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	print(out, "Threads:\n\n"
		   "% time  seconds        calls    first     last  process   thread  name\n");
	FOR_EACH (total, *totals) {
		print_decimal(out, 6, 2, percent_of(total->self, totals->total));
		write_seconds(out, total->self);
		write_calls(out, total->calls);
		if (total->has_times) {
			write_seconds(out, total->first_ns);
			write_seconds(out, total->last_ns);
		} else {
			print_spaces(out, 18);
		}
		print_format(out, " %8" PRIu64 " %8" PRIu64 "  ", total->thread->process->pid,
			     total->thread->tid);
		write_thread_name(out, total->thread);
		print(out, "\n");
	}
	if (totals->unsampled > 0) {
		print_decimal(out, 6, 2, percent_of(totals->unsampled, totals->total));
		write_seconds(out, totals->unsampled);
		print_format(out, "%62s\n", "<unsampled>");
	}
	if (!style->brief)
		print(out, threads_explanation);
	return NULL;
}

void thread_heading_write(struct output *output, const struct thread *thread)
{
	struct printer *out = output_new_page(output);

	print_format(out, "Thread %" PRIu64 " (", thread->tid);
	write_thread_name(out, thread);
	print_format(out, ") of process %" PRIu64 " on ", thread->process->pid);
	print_printable(out, thread->process->host);
	print(out, ":\n");
}
