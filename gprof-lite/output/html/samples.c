/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The threads, samples and trace of the HTML report. */
#include "output/html/html.h"

/* Times are written as steps from the one before, which are short. */
static double step_to(double *last_ns, double time_ns)
{
	double step_ns = round(time_ns) - *last_ns;

	*last_ns += step_ns;
	return step_ns;
}

static double or_none(uint32_t position)
{
	return position == UINT32_MAX ? -1 : (double)position;
}

void html_write_threads(struct json_writer *json, const struct run_threads *threads)
{
	json_open(json, "threads", '[');
	FOR_EACH (thread, *threads) {
		json_open(json, NULL, '{');
		json_put_text(json, "name", thread->thread->chunk.name);
		json_put_number(json, "tid", (double)thread->thread->chunk.tid);
		json_put_number(json, "count", (double)thread->thread->chunk.thread_count);
		json_put_number(json, "pid", (double)thread->process->chunk.pid);
		json_put_number(json, "tick", NS_PER_UNIT / process_real_rate(thread->process));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_samples(struct json_writer *json, const char *key, const struct sample_set *set,
			  struct listing_finder *files)
{
	json_open(json, key, '{');
	JSON_COLUMN(json, "stack", number, spot, set->spots, spot->stack);
	JSON_COLUMN(json, "thread", number, spot, set->spots, or_none(spot->thread));
	JSON_COLUMN(json, "file", number, spot, set->spots,
		    (double)listing_find(files, spot->path));
	JSON_COLUMN(json, "line", number, spot, set->spots, spot->line);
	JSON_COLUMN(json, "time", number, spot, set->spots, spot->time_ns);
	json_open(json, "series", '[');
	FOR_EACH (series, set->series) {
		double last_ns = 0;

		if (!series->moments.length)
			continue;
		json_open(json, NULL, '{');
		json_put_number(json, "thread", series->thread);
		json_put_number(json, "weight", series->weight_ns);
		JSON_COLUMN(json, "spot", number, moment, series->moments, moment->spot);
		JSON_COLUMN(json, "time", number, moment, series->moments,
			    step_to(&last_ns, moment->time_ns));
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

static void write_thread_calls(struct json_writer *json, const struct digest *digest)
{
	json_open(json, "threadCalls", '{');
	JSON_COLUMN(json, "thread", number, call, digest->thread_calls, call->thread);
	JSON_COLUMN(json, "caller", number, call, digest->thread_calls, or_none(call->caller));
	JSON_COLUMN(json, "callee", number, call, digest->thread_calls, call->callee);
	JSON_COLUMN(json, "calls", number, call, digest->thread_calls, (double)call->count);
	json_close(json, '}');
}

/* What few calls have. */
static void write_remarks(struct json_writer *json, const struct digest_lane *lane)
{
	json_open(json, "remarks", '[');
	FOR_EACH (call, lane->calls)
		if (call->detail || !call->is_whole) {
			json_open(json, NULL, '[');
			json_put_number(json, NULL, (double)(call - lane->calls.items));
			json_put_flag(json, NULL, call->is_whole);
			json_put_text(json, NULL, call->detail);
			json_close(json, ']');
		}
	json_close(json, ']');
}

static void write_lapses(struct json_writer *json, const char *key, const struct digest_lane *lane,
			 enum lapse_kind kind)
{
	json_open(json, key, '{');
	JSON_COLUMN(json, "start", number, lapse, lane->lapses[kind], lapse->start_ns);
	JSON_COLUMN(json, "end", number, lapse, lane->lapses[kind], lapse->end_ns);
	JSON_COLUMN(json, "time", number, lapse, lane->lapses[kind], lapse->lost_ns);
	json_close(json, '}');
}

static void write_lane(struct json_writer *json, const struct digest_lane *lane)
{
	double last_ns = 0;

	json_open(json, NULL, '{');
	json_put_number(json, "thread", lane->thread);
	json_put_number(json, "tid", (double)lane->traced->chunk.tid);
	JSON_COLUMN(json, "function", number, call, lane->calls, call->function);
	JSON_COLUMN(json, "depth", number, call, lane->calls, call->depth);
	JSON_COLUMN(json, "start", number, call, lane->calls, step_to(&last_ns, call->start_ns));
	JSON_COLUMN(json, "length", number, call, lane->calls,
		    round(call->end_ns) - round(call->start_ns));
	JSON_COLUMN(json, "waiting", number, call, lane->calls, call->wait_ns);
	JSON_COLUMN(json, "overhead", number, call, lane->calls, call->own_ns);
	write_remarks(json, lane);
	write_lapses(json, "waits", lane, LAPSE_WAIT);
	write_lapses(json, "overheads", lane, LAPSE_OWN);
	JSON_COLUMN(json, "markTime", number, mark, lane->marks, mark->step.time_ns);
	JSON_COLUMN(json, "markText", text, mark, lane->marks,
		    mark->step.kind == STEP_GAP	  ? GAP_TEXT :
		    mark->step.kind == STEP_PAUSE ? PAUSE_TEXT :
		    mark->text			  ? mark->text :
						    "");
	json_close(json, '}');
}

static void write_trace(struct json_writer *json, const struct views *views)
{
	json_open(json, "trace", '{');
	json_put_flag(json, "hasTimes", traces_have_times(&views->traces));
	json_put_number(json, "calls", (double)views->budget.calls);
	json_put_number(json, "keptCalls", (double)views->budget.kept_calls);
	json_put_number(json, "shortest", fmax(views->budget.least_ns, 0));
	json_open(json, "lanes", '[');
	FOR_EACH (lane, views->digest.lanes)
		if (views->digest.scale == 1 || lane->calls.length ||
		    lane->lapses[LAPSE_WAIT].length || lane->marks.length)
			write_lane(json, lane);
	json_close(json, ']');
	json_close(json, '}');
}

void html_write_digest(struct json_writer *json, const struct views *views,
		       struct listing_finder *files)
{
	const struct digest *digest = &views->digest;

	json_open(json, "stacks", '{');
	JSON_COLUMN(json, "parent", number, stack, digest->stacks, stack->parent);
	JSON_COLUMN(json, "function", number, stack, digest->stacks, stack->function);
	json_close(json, '}');
	write_samples(json, "cpu", &digest->cpu, files);
	write_samples(json, "elapsed", &digest->elapsed, files);
	if (digest->has_thread_calls)
		write_thread_calls(json, digest);
	if (digest->lanes.length)
		write_trace(json, views);
}
