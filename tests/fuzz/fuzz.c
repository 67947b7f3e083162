/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "fuzz.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "output/graphviz.h"

enum { FUNCTIONS = 16, FUNCTION_SIZE = FUZZ_TEXT_SIZE / FUNCTIONS };

/* These three take the place of the reader's, which would start dot for each input. */

struct error *graphviz_open(struct graphviz *graphviz)
{
	graphviz->source = XCNEW(struct printer);
	graphviz->source->fd = -1;
	return NULL;
}

struct error *graphviz_run(struct graphviz *graphviz, const char *option)
{
	graphviz->result = concat(option, "\nstop\n", NULL);
	return NULL;
}

void graphviz_fini(struct graphviz *graphviz)
{
	free(graphviz->source);
	free(graphviz->result);
}

const char *fuzz_file(const uint8_t *data, size_t size)
{
	static char path[32];
	static int fd;

	if (!fd) {
		fd = memfd_create("input", 0);
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	}
	if (ftruncate(fd, 0) || pwrite(fd, data, size, 0) != (ssize_t)size)
		abort();
	return path;
}

void fuzz_make_object(struct object *object, uint8_t variant)
{
	static const char *const names[FUNCTIONS] = {
		"main",
		"f",
		"f.cold",
		"f.isra.0",
		"twin",
		"twin",
		"mcount",
		"_Z4walki",
		"_ZN2ns4Tree4walkEv",
		"_ZNK1AdvERKS_",
		"_Z3tagB5cxx11v",
		"puts@plt",
		"a",
		"b",
		"_c",
		"d",
	};
	static uint8_t text[FUZZ_TEXT_SIZE];

	*object = (struct object){
		.path = "prog",
		.target = { variant & 1 ? 4 : 8, variant & 2, variant & 4, variant & 4 },
		.cpu = variant & 1 ? CPU_X86 : CPU_X86_64,
		.may_move = true,
	};
	ARRAY_PUSH(object->sections) = (struct section){
		".text", FUZZ_TEXT_START, FUZZ_TEXT_START + FUZZ_TEXT_SIZE, true, text, NULL
	};
	for (uint32_t i = 0; i < FUNCTIONS; i++) {
		/* A call of the next instruction. */
		text[(size_t)i * FUNCTION_SIZE] = 0xe8;
		ARRAY_PUSH(object->defined) = (struct raw_symbol){
			.name = names[i],
			.unit = i % 2 ? "src/util.c" : NULL,
			.address = FUZZ_TEXT_START + i * FUNCTION_SIZE,
			.size = FUNCTION_SIZE - i % 3,
			.position = i,
			.is_global = !(i % 2),
			.is_function = true,
		};
	}
}

void fuzz_make_profile(struct classic_file *profile)
{
	struct histogram histogram = { .low = FUZZ_TEXT_START,
				       .high = FUZZ_TEXT_START + FUZZ_TEXT_SIZE,
				       .bin_count = FUNCTIONS,
				       .rate = ASSUMED_RATE };

	*profile = (struct classic_file){ .path = "gmon.out",
					  .unit = measures[MEASURE_CPU_TIME].unit };
	for (uint32_t i = 0; i < FUNCTIONS; i++) {
		ARRAY_PUSH(histogram.bins) = (struct bin){ i, i + 1 };
		ARRAY_PUSH(profile->arcs) =
			(struct arc){ FUZZ_TEXT_START + i * FUNCTION_SIZE + 16,
				      FUZZ_TEXT_START + (i * i + 1) % FUNCTIONS * FUNCTION_SIZE + 5,
				      i + 1 };
	}
	ARRAY_PUSH(profile->histograms) = histogram;
}

/* Large counts rightly take up to a gigabyte of repeated records. */
static bool is_quick_to_write(const struct classic_file *sum)
{
	enum { MOST_RECORDS = 16 };

	FOR_EACH (histogram, sum->histograms)
		if (histogram_record_count(histogram) > MOST_RECORDS)
			return false;
	FOR_EACH (arc, sum->arcs)
		if (arc->count / UINT32_MAX > MOST_RECORDS)
			return false;
	FOR_EACH (block, sum->blocks)
		if (block->count / UINT32_MAX > MOST_RECORDS)
			return false;
	return true;
}

void fuzz_write_reports(struct loaded *inputs, const struct options *options)
{
	AUTO(report_run) struct report_run run = { 0 };

	if (fuzz_succeeds(load_finish(inputs)) &&
	    fuzz_succeeds(report_run_analyse(&run, options, inputs, NULL)) &&
	    is_quick_to_write(&run.job.sum))
		fuzz_succeeds(report_run_write(&run));
}

void fuzz_report(struct loaded *inputs, const struct options *options,
		 const struct classic_file *profile)
{
	ARRAY_PUSH(inputs->paths) = profile->path;
	if (fuzz_succeeds(load_add_classic(inputs, profile)))
		fuzz_write_reports(inputs, options);
}

bool fuzz_succeeds(struct error *error)
{
	bool succeeded = !error;

	error_free(error);
	return succeeded;
}
