/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The threads, samples and trace of the HTML report. */
#include "output/html/parts.h"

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

void html_write_threads(struct json_writer *json, const struct thread_list *threads)
{
	json_open(json, "threads", '[');
	FOR_EACH (each, *threads) {
		const struct thread *thread = *each;

		json_open(json, NULL, '{');
		json_put_text(json, "name", thread->name);
		json_put_number(json, "tid", (double)thread->tid);
		json_put_number(json, "count", (double)thread->thread_count);
		json_put_number(json, "pid", (double)thread->process->pid);
		json_put_number(json, "tick", NS_PER_SECOND / process_real_rate(thread->process));
		json_close(json, '}');
	}
	json_close(json, ']');
}

static void write_samples(struct json_writer *json, const char *key, const struct sample_set *set)
{
	json_open(json, key, '{');
	JSON_COLUMN(json, "stack", number, bucket, set->buckets, bucket->stack);
	JSON_COLUMN(json, "thread", number, bucket, set->buckets, or_none(bucket->thread));
	JSON_COLUMN(json, "file", number, bucket, set->buckets, bucket->file);
	JSON_COLUMN(json, "line", number, bucket, set->buckets, bucket->line);
	JSON_COLUMN(json, "time", number, bucket, set->buckets, bucket->value);
	json_open(json, "series", '[');
	FOR_EACH (series, set->series) {
		double last_ns = 0;

		if (!series->moments.length)
			continue;
		json_open(json, NULL, '{');
		json_put_number(json, "thread", series->thread);
		json_put_number(json, "weight", series->value_per_moment);
		JSON_COLUMN(json, "spot", number, moment, series->moments, moment->sample);
		JSON_COLUMN(json, "time", number, moment, series->moments,
			    step_to(&last_ns, moment->time_ns));
		json_close(json, '}');
	}
	json_close(json, ']');
	json_close(json, '}');
}

static void write_thread_calls(struct json_writer *json, const struct page_data *data)
{
	json_open(json, "threadCalls", '{');
	JSON_COLUMN(json, "thread", number, call, data->thread_calls, call->thread);
	JSON_COLUMN(json, "caller", number, call, data->thread_calls, or_none(call->caller));
	JSON_COLUMN(json, "callee", number, call, data->thread_calls, call->callee);
	JSON_COLUMN(json, "calls", number, call, data->thread_calls, (double)call->count);
	json_close(json, '}');
}

/* A remark holds what few calls have: arguments, or a missing start or end. */
static void write_remarks(struct json_writer *json, const struct page_track *track)
{
	json_open(json, "remarks", '[');
	FOR_EACH (call, track->calls)
		if (call->detail || !call->is_whole) {
			json_open(json, NULL, '[');
			json_put_number(json, NULL, (double)(call - track->calls.items));
			json_put_flag(json, NULL, call->is_whole);
			json_put_text(json, NULL, call->detail);
			json_close(json, ']');
		}
	json_close(json, ']');
}

static void write_stalls(struct json_writer *json, const char *key, const struct page_track *track,
			 enum stall_kind kind)
{
	json_open(json, key, '{');
	JSON_COLUMN(json, "start", number, stall, track->stalls[kind], stall->start_ns);
	JSON_COLUMN(json, "end", number, stall, track->stalls[kind], stall->end_ns);
	JSON_COLUMN(json, "time", number, stall, track->stalls[kind], stall->lost_ns);
	json_close(json, '}');
}

static void write_track(struct json_writer *json, const struct page_track *track)
{
	double last_ns = 0;

	json_open(json, NULL, '{');
	json_put_number(json, "thread", track->thread);
	json_put_number(json, "tid", (double)track->traced->tid);
	JSON_COLUMN(json, "function", number, call, track->calls, call->function);
	JSON_COLUMN(json, "depth", number, call, track->calls, call->depth);
	JSON_COLUMN(json, "start", number, call, track->calls, step_to(&last_ns, call->start_ns));
	JSON_COLUMN(json, "length", number, call, track->calls,
		    round(call->end_ns) - round(call->start_ns));
	JSON_COLUMN(json, "waiting", number, call, track->calls, call->wait_ns);
	JSON_COLUMN(json, "overhead", number, call, track->calls, call->own_ns);
	write_remarks(json, track);
	write_stalls(json, "waits", track, STALL_WAIT);
	write_stalls(json, "overheads", track, STALL_OWN);
	JSON_COLUMN(json, "markTime", number, mark, track->marks, mark->step.time_ns);
	JSON_COLUMN(json, "markText", text, mark, track->marks,
		    mark->step.kind == STEP_GAP	  ? GAP_TEXT :
		    mark->step.kind == STEP_PAUSE ? PAUSE_TEXT :
		    mark->text			  ? mark->text :
						    "");
	json_close(json, '}');
}

static void write_trace(struct json_writer *json, const struct page *page)
{
	json_open(json, "trace", '{');
	json_put_flag(json, "hasTimes", page->traces->has_times);
	json_put_number(json, "calls", (double)page->budget.calls);
	json_put_number(json, "keptCalls", (double)page->budget.kept_calls);
	json_put_number(json, "shortest", fmax(page->budget.least_ns, 0));
	json_open(json, "lanes", '[');
	FOR_EACH (track, page->data.tracks)
		if (page->data.scale == 1 || track->calls.length ||
		    track->stalls[STALL_WAIT].length || track->marks.length)
			write_track(json, track);
	json_close(json, ']');
	json_close(json, '}');
}

void html_write_samples(struct json_writer *json, const struct page *page)
{
	const struct page_data *data = &page->data;

	json_open(json, "stacks", '{');
	JSON_COLUMN(json, "parent", number, stack, data->stacks, stack->parent);
	JSON_COLUMN(json, "function", number, stack, data->stacks, stack->function);
	json_close(json, '}');
	write_samples(json, "cpu", &data->sampled);
	write_samples(json, "elapsed", &data->elapsed);
	if (data->has_thread_calls)
		write_thread_calls(json, data);
	if (data->tracks.length)
		write_trace(json, page);
}
