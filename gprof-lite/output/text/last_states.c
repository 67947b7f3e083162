/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=stacks. */
#include <inttypes.h>

#include "analysis/trace/last_state.h"
#include "base/progress.h"
#include "output/text/trace_fields.h"

enum { USUAL_EVENTS = 10 };

static const char explanation[] =
	"\n"
	"Times are seconds since the start of the run.  A thread that has been waiting since\n"
	"its last event is blocked in its innermost call; one that has been computing is in\n"
	"a loop there, or in code that is not traced.  GMON_TRACE_LIBC=on shows which lock\n"
	"or file it waits for.\n";

static void write_activity(struct printer *out, const struct traced_thread *thread,
			   const struct last_state *state)
{
	bool is_least = !process_has_known_end(thread->process->file.process);

	if (state->has_ended) {
		print(out, ": ended");
	} else if (thread->process->has_times && state->events.length) {
		print(out, ": since its last event, ");
		write_duration_in_text(out, state->quiet.cpu_ns);
		print(out, is_least ? " computing and at least " : " computing and ");
		write_duration_in_text(out, state->quiet.wait_ns);
		print(out, " waiting");
	}
	print(out, "\n");
}

static void write_open_calls(struct printer *out, const struct traces *traces,
			     const struct last_state *state, bool has_times)
{

	if (!state->open.length)
		return;

	const struct step *end = state->open.items + state->open.length;

	print(out, has_times ? "\n         began  open for  open calls, the innermost first\n" :
			       "\n  open calls, the innermost first\n");
	for (const struct step *call = state->open.items, *next = call; call < end; call = next) {
		while (next < end && next->function == call->function)
			next++;
		if (has_times) {
			write_moment(out, next[-1].start_ns);
			write_duration(out, state->end_ns - next[-1].start_ns);
		}
		print(out, "  ");
		write_call(out, &traces->functions->items[call->function], call->text);
		if (next - call > 1)
			print_format(out, "  [%td deep]", next - call);
		if (call == state->open.items && state->has_jumped)
			print(out, "  [made a tail call, which may have returned]");
		print(out, "\n");
	}
	if (state->unlisted)
		print_format(out, "%*s  <%" PRIu64 " outer calls>\n",
			     has_times ? MOMENT_WIDTH + DURATION_WIDTH : 0, "", state->unlisted);
}

static const char *verb_of(const struct step *step)
{
	if (step->kind == STEP_ENTER)
		return step->is_resumed ? "  resume " : "  enter  ";
	return step->ending == ENDING_SWITCH ? "  yield  " :
	       step->ending == ENDING_JUMP   ? "  unwind " :
					       "  exit   ";
}

static void write_event(struct printer *out, const struct traces *traces, const struct step *step,
			bool has_times)
{

	if (has_times) {
		write_moment(out, step->time_ns);
		if (step->kind == STEP_LEAVE && step_is_whole(step))
			write_duration(out, spent_ns(step->total));
		else
			print_spaces(out, DURATION_WIDTH);
	}
	if (step->kind == STEP_GAP || step->kind == STEP_PAUSE) {
		print(out, step->kind == STEP_GAP ? "  " GAP_TEXT : "  " PAUSE_TEXT);
	} else if (step->kind == STEP_MARK) {
		print(out, "  mark   ");
		print_printable(out, step->text);
	} else {
		print(out, verb_of(step));
		write_call(out, &traces->functions->items[step->function], step->text);
	}
	print(out, "\n");
}

static void write_state(struct printer *out, const struct traces *traces,
			const struct traced_thread *thread, const struct last_state *state)
{
	bool has_times = thread->process->has_times;

	print(out, "\n");
	write_traced_thread(out, thread);
	write_activity(out, thread, state);
	write_open_calls(out, traces, state, has_times);
	if (state->events.length)
		print(out, has_times ? "\n          time  duration  last events\n" :
				       "\n  last events\n");
	FOR_EACH (step, state->events)
		write_event(out, traces, step, has_times);
}

struct error *last_states_write(struct output *output, const void *result)
{
	const struct traces *traces = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);
	size_t ended = 0;

	print(out, "Stacks:\n");
	progress_start("reading the trace", traces->size);
	FOR_EACH (thread, traces->threads) {
		AUTO(last_state) struct last_state state;

		last_state_init(&state, traces, thread, style->top ? style->top : USUAL_EVENTS);
		progress_hide();
		if (state.has_ended && !traces->has_chosen_threads)
			ended++;
		else if (state.open.length || state.events.length)
			write_state(out, traces, thread, &state);
	}
	progress_stop();
	if (ended)
		print_format(out, "\nThreads that had ended: %zu; --thread='*' shows them too.\n",
			     ended);
	if (!style->brief)
		print(out, explanation);
	return NULL;
}
