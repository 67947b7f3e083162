/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The tables of modules and of threads. */
#include <inttypes.h>

#include "output/text/text.h"

static void explain_modules(struct printer *out, const struct measure *measure)
{
	print_format(
		out,
		"\n"
		"  %% %-5s Its share of all the %s in this profile.\n"
		"  self    The %s spent in its own code.\n"
		"  total   The %s for which any of its functions was on the stack.\n"
		"  calls   The calls of its functions; blank if it was built without the flag.\n",
		measure->quantity, measure->title, measure->quantity, measure->quantity);
}

static void explain_threads(struct printer *out, const struct measure *measure)
{
	print_format(out,
		     "\n"
		     "  %-12s The thread's %s.\n"
		     "  calls        The counted calls that it made.\n"
		     "  first, last  When it was sampled, in seconds since the profile opened.\n"
		     "\n"
		     "--thread takes a thread's id or name.  Once many threads have ended, later\n"
		     "ones share rows.\n",
		     measure->unit.name, measure->title);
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
	const struct measure *measure = totals->measure;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	print_format(out,
		     "Modules:\n\n"
		     "  %%      self    total\n"
		     " %s %*.8s %8.8s        calls  module\n",
		     measure->quantity, 13 - (int)strlen(measure->quantity), measure->unit.name,
		     measure->unit.name);
	FOR_EACH (total, *totals) {
		print_decimal(out, 6, 2, percent_of(total->self, totals->total));
		print_column(out, 8, 2, measure_in_units(measure, total->self));
		print_column(out, 8, 2, measure_in_units(measure, total->on_stack));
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
		explain_modules(out, measure);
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
	const struct measure *measure = totals->measure;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	print_format(out,
		     "Threads:\n\n"
		     "%% %s %*.8s        calls    first     last  process   thread  name\n",
		     measure->quantity, 12 - (int)strlen(measure->quantity), measure->unit.name);
	FOR_EACH (total, *totals) {
		print_decimal(out, 6, 2, percent_of(total->self, totals->total));
		print_column(out, 8, 2, measure_in_units(measure, total->self));
		write_calls(out, total->calls);
		if (total->has_times) {
			print_column(out, 8, 2, total->first_ns / NS_PER_SECOND);
			print_column(out, 8, 2, total->last_ns / NS_PER_SECOND);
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
		print_column(out, 8, 2, measure_in_units(measure, totals->unsampled));
		print_format(out, "%62s\n", "<unsampled>");
	}
	if (!style->brief)
		explain_threads(out, measure);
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
