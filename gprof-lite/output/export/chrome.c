/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=chrome: the Trace Event Format, which Perfetto and Chromium open. */
#include <inttypes.h>

#include "analysis/trace/timeline.h"
#include "base/progress.h"
#include "output/escape.h"
#include "output/export/exports.h"

static void write_names(struct printer *out, const char *owner, const struct traced_thread *thread)
{
	const struct traced_process *process = thread->process;
	AUTO(pointer) char *name = text_format("%s %" PRIu64, process->program, process->pid);

	print_format(out, "{\"ph\":\"M\",%s,\"name\":\"process_name\",\"args\":{\"name\":", owner);
	print_json_string(out, name);
	print_format(out,
		     "}},\n{\"ph\":\"M\",%s,\"name\":\"thread_name\",\"args\":{\"name\":", owner);
	print_json_string(out, thread->thread->name);
	print(out, "}}");
}

static void write_exit(struct printer *out, const struct step *step)
{
	if (!step->text && step->total.wait_ns < 1 && step->ending == ENDING_RETURN)
		return;
	print_format(out, ",\"args\":{\"waiting_us\":%.3f,\"returned\":%s",
		     step->total.wait_ns / 1000, step->ending == ENDING_RETURN ? "true" : "false");
	if (step->ending == ENDING_SWITCH)
		print(out, ",\"suspended\":true");
	if (step->text) {
		print(out, ",\"detail\":");
		print_json_string(out, step->text);
	}
	print(out, "}");
}

static const char *step_name(const struct function_list *functions, const struct step *step)
{
	if (step->kind == STEP_ENTER || step->kind == STEP_LEAVE)
		return functions->items[step->function].name;
	return step->kind == STEP_MARK ? step->text :
	       step->kind == STEP_GAP  ? GAP_TEXT :
					 PAUSE_TEXT;
}

/* DevTools know a mark only by the older "I", and drop an "i". */
static void write_step(struct printer *out, const struct timeline_budget *budget, const char *owner,
		       const struct step *step)
{
	print(out, step->kind == STEP_ENTER ? ",\n{\"ph\":\"B\"," :
		   step->kind == STEP_LEAVE ? ",\n{\"ph\":\"E\"," :
					      ",\n{\"ph\":\"I\",\"s\":\"t\",");
	print(out, owner);
	print(out, ",\"ts\":");
	print_decimal(out, 0, 3, fmin(fmax(step->time_ns - budget->origin_ns, 0), 1e18) / 1000);
	/* The format lets an end go without a name, but Chromium's DevTools do not. */
	print(out, ",\"name\":");
	print_json_string(out, step_name(budget->traces->functions, step));
	if (step->kind == STEP_LEAVE)
		write_exit(out, step);
	print(out, "}");
}

struct error *chrome_write(struct output *output, const void *result)
{
	const struct timeline_budget *budget = result;
	const struct traces *traces = budget->traces;
	struct printer *out = output->out;
	uint64_t marks = 0;

	print(out, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
	progress_start("writing the trace", traces->size);
	FOR_EACH (thread, traces->threads) {
		AUTO(timeline) struct timeline line;
		/* Processes of several runs or hosts may have one id, so they go by number. */
		AUTO(pointer)
		char *owner = text_format("\"pid\":%zu,\"tid\":%" PRIu64, thread->process->number,
					  thread->tid);

		print(out, thread == traces->threads.items ? "" : ",\n");
		write_names(out, owner, thread);
		timeline_init(&line, thread, budget, &marks);
		for (struct step step; timeline_next(&line, &step);)
			write_step(out, budget, owner, &step);
	}
	progress_stop();
	print(out, "\n]}\n");
	return NULL;
}
