/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/files.h"

#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/classic/sum_file.h"
#include "input/record_file.h"
#include "output/export/profile_file.h"
#include "output/export/record_sum.h"
#include "output/text/text.h"

struct error *check_output(const struct loaded *inputs, const char *path, bool is_sum)
{
	if (!path || !loaded_includes(inputs, path, !is_sum))
		return NULL;
	return error_advise(error_new(path, "the output would replace this input"),
			    "Give -o another name.");
}

struct error *open_output(struct destination *destination, const struct loaded *inputs,
			  const char *path, bool is_sum)
{
	struct error *error = check_output(inputs, path, is_sum);

	return error ? error : destination_open(destination, path);
}

/* A record must hold all that the sum does, or a reader would miss the rest. */
static void plan_sum_record(struct job *job)
{
	const struct loaded *inputs = job->inputs;
	struct classic_file *sum = &job->sum;
	struct stat status;
	uint64_t random;

	if (!inputs->profile.records.length)
		return;
	if (inputs->profile.classic_files || !sum->stamp.present || sum->format != CLASSIC_TAGGED ||
	    (job->selection.filter->topics & TOPIC_CALLS) || !strcmp(sum->path, "-") ||
	    (!stat(sum->path, &status) && !S_ISREG(status.st_mode)) ||
	    getentropy(&random, sizeof(random))) {
		note(job->notes,
		     "%s gets no record, and so no libraries, threads or stacks; for that it must be a file, every profile must have a record, and -k, -O, -S and --force must be left out",
		     sum->path);
		return;
	}
	sum->stamp.profile_id = stamp_profile_id(random);
	job->sum_record_path = record_path_of(sum->path);
	FOR_EACH_PROCESS (process, inputs->profile)
		if (process->has_trace) {
			note(job->notes, "%s keeps no trace; that stays in %s", sum->path,
			     process->record->path);
			return;
		}
}

struct error *analyse_sum(struct job *job, const void **result)
{
	const struct loaded *inputs = job->inputs;
	const struct options *options = job->options;
	struct classic_file *sum = &job->sum;
	bool is_bsd = options->load.format == CLASSIC_ANY_BSD ||
		      options->load.format == CLASSIC_BSD44;

	sum->path = options->sum_path;

	struct error *error = sum_file_make(&inputs->sum, job->selection.filter, sum);

	sum->format = is_bsd ? CLASSIC_BSD44 : CLASSIC_TAGGED;
	/* A stamp tells later readers that they need not check the file. */
	sum->stamp.present = !inputs->is_doubtful && !options->load.symbol_table &&
			     unit_is_seconds(&sum->unit);
	sum->stamp.build_tag = stamp_build_tag(&inputs->object);
	plan_sum_record(job);
	*result = job;
	return error;
}

/* Neither file is replaced until both are written, since each may be an input. */
struct error *sum_write(__attribute__((unused)) struct output *output, const void *result)
{
	const struct job *job = result;
	const struct loaded *inputs = job->inputs;
	AUTO(destination) struct destination classic = { 0 }, record = { 0 };
	struct error *error = open_output(&classic, inputs, job->sum.path, true);

	if (!error)
		error = profile_file_write(classic.out, &job->sum, inputs->object.target);
	if (!error && job->sum_record_path)
		error = open_output(&record, inputs, job->sum_record_path, true);
	if (!error && record.out && printer_flush(classic.out)) {
		record_sum_write(record.out, &inputs->profile, job->sum.stamp.profile_id);
		error = destination_commit(&record);
	}
	return error ? error : destination_commit(&classic);
}

struct error *analyse_source_files(struct job *job, const void **result)
{
	struct error *error = analyse_source(job, result);

	*result = job;
	return error;
}

static struct error *write_source_file(const struct job *job, const struct annotated_file *file,
				       const char *path)
{
	AUTO(destination) struct destination destination = { 0 };
	struct error *error = open_output(&destination, job->inputs, path, false);

	if (error)
		return error;
	annotated_file_write(&(struct output){ destination.out, &job->options->style,
					       .notes = job->notes },
			     &job->annotation, file);
	return destination_commit(&destination);
}

struct error *source_files_write(struct output *output, const void *result)
{
	const struct job *job = result;
	AUTO(strings) struct strings names = { 0 };
	AUTO(counter) struct counter uses = { 0 };

	FOR_EACH (file, job->annotation.files) {
		const char *name = strings_keep(&names, lbasename(file->recorded_path));
		uint64_t use = ++*counter_count(&uses, counter_key_of(name));
		AUTO(pointer)
		char *path = use == 1 ? text_format("%s-ann", name) :
					text_format("%s-ann.%" PRIu64, name, use);
		struct error *error = write_source_file(job, file, path);

		if (error)
			return error;
		if (use > 1)
			note(output->notes,
			     "the listing of %s is in %s, because another file has its name",
			     file->recorded_path, path);
	}
	return NULL;
}
