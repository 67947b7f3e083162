/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <inttypes.h>

#include "output/text/trace_fields.h"

static void write_scaled(struct printer *out, double duration_ns, int width)
{
	static const char *const units[] = { " ns", " us", " ms", " s " };
	double value = fmin(fmax(duration_ns, 0), 1e18);
	size_t unit = 0;

	for (; value >= 999.95 && unit + 1 < ARRAY_SIZE(units); unit++)
		value /= 1000;
	print_decimal(out, width, unit ? 2 : 1, value);
	print_bytes(out, units[unit], !width && unit + 1 == ARRAY_SIZE(units) ? 2 : 3);
}

void write_duration(struct printer *out, double duration_ns)
{
	print(out, " ");
	write_scaled(out, duration_ns, DURATION_WIDTH - 4);
}

void write_waiting(struct printer *out, double wait_ns)
{
	if (wait_ns >= 1)
		write_duration(out, wait_ns);
	else
		print_spaces(out, DURATION_WIDTH);
}

void write_duration_in_text(struct printer *out, double duration_ns)
{
	write_scaled(out, duration_ns, 0);
}

void write_moment(struct printer *out, double time_ns)
{
	enum { DECIMALS = 9, BILLION = 1000000000 };
	/* Rounded down, so that a range that starts here has the event. */
	uint64_t whole_ns = (uint64_t)fmin(fmax(time_ns, 0), 1e18), fraction = whole_ns % BILLION;

	print_count(out, MOMENT_WIDTH - DECIMALS - 1, whole_ns / BILLION);
	print_bytes(out, ".00000000", (size_t)(1 + DECIMALS - count_digits(fraction)));
	print_count(out, 0, fraction);
}

void write_indent(struct printer *out, uint64_t depth)
{
	enum { DEEPEST = 40 };

	print_spaces(out, 2 + 2 * (int64_t)(depth < DEEPEST ? depth : DEEPEST));
	if (depth > DEEPEST)
		print_format(out, "[%" PRIu64 "] ", depth);
}

void write_call(struct printer *out, const struct shown_function *function, const char *detail)
{
	print(out, function->name);
	if (!function->is_libc)
		return;
	print(out, "(");
	print_printable(out, detail ? detail : "");
	print(out, ")");
}

void write_traced_thread(struct printer *out, const struct traced_thread *thread)
{
	print_format(out, "Thread %" PRIu64 " (", thread->tid);
	print_printable(out, thread->thread->name);
	print_format(out, ") of process %" PRIu64, thread->process->pid);
}
