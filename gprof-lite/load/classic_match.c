/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/classic_match.h"

#include <inttypes.h>

#include "input/special_addresses.h"
#include "symbols/code/calls.h"
#include "symbols/code/instrumentation.h"

enum {
	RANGE_ROUNDING = 16, /* writers round the ends of a range outward */
	LONGEST_PROLOGUE = 64,
	MOST_ARCS_EXAMINED = 256, /* each may cost a read of the executable */
};

/* What the test_ functions look at.  Each returns NULL, or a reason that the caller frees. */
struct trial {
	const struct symtab *symtab;
	const struct object *object;
	const struct classic_file *file;
	uint64_t bias;
};

static bool rounds_to(uint64_t exact, uint64_t rounded)
{
	return rounded >= exact && rounded - exact < RANGE_ROUNDING;
}

/* Whether a linker, or a program naming a function, could end a range here. */
static bool is_likely_end(const struct symtab *symtab, uint64_t address)
{
	const struct span *span = symtab_find(symtab, address);

	FOR_EACH (section, symtab->object->sections)
		if (rounds_to(section->high, address))
			return true;
	return span && span_symbol(symtab, span)->kind == SYMBOL_FUNCTION &&
	       address - span->low < sizeof(uint32_t);
}

static char *test_range(const struct trial *trial)
{
	const struct object *object = trial->object;
	const struct classic_file *file = trial->file;

	/* The loader rounds its range to pages. */
	if (!file->histograms.length || !object->sections.length || file->format == CLASSIC_LD)
		return NULL;

	uint64_t low = file->histograms.items[0].low - trial->bias;
	uint64_t high = ARRAY_LAST(file->histograms).high - trial->bias;
	uint64_t end = ARRAY_LAST(object->sections).high;

	/* With no samples or calls to go by, a range in the header is libgmon's. */
	if (low == object->image_start && special_meaning(object, high) < GMON_RESERVED_COUNT)
		return NULL;

	bool is_odd = low < object->image_start || (high > end && !rounds_to(end, high)) ||
		      ((low == object->image_start || trial->bias) &&
		       !is_likely_end(trial->symtab, high));

	if (!object_find_code(object, low, high) ||
	    (is_odd && (trial->bias || !object_chooses_range(object))))
		return text_format("it covers the addresses 0x%" PRIx64 " to 0x%" PRIx64
				   ", which does not fit the code of %s",
				   low, high, object->path);
	return NULL;
}

static char *test_samples(const struct trial *trial)
{
	const struct object *object = trial->object;

	FOR_EACH (histogram, trial->file->histograms)
		FOR_EACH (bin, histogram->bins) {
			uint64_t low = histogram_bin_start(histogram, bin->index) - trial->bias;
			uint64_t high = histogram_bin_start(histogram, (uint64_t)bin->index + 1) -
					trial->bias;

			if (!object_find_code(object, low, high) &&
			    !bin_is_special(object, low, high))
				return text_format("it has samples at 0x%" PRIx64
						   ", where %s has no code",
						   low, object->path);
		}
	return NULL;
}

static struct arc arc_at(const struct trial *trial, size_t index)
{
	struct arc arc = trial->file->arcs.items[index];

	arc.callee -= trial->bias;
	return arc;
}

static char *test_callees_are_code(const struct trial *trial)
{
	struct section last = { 0 };

	for (size_t i = 0; i < trial->file->arcs.length; i++) {
		struct arc arc = arc_at(trial, i);

		if ((arc.callee >= last.low && arc.callee < last.high) ||
		    arc_is_special(trial->object, &arc))
			continue;

		const struct section *section = object_code_at(trial->object, arc.callee);

		if (!section)
			return text_format("it has calls to 0x%" PRIx64 ", where %s has no code",
					   arc.callee, trial->object->path);
		last = *section;
	}
	return NULL;
}

static bool may_be_callee(const struct trial *trial, uint64_t address, uint64_t distance)
{
	const struct object *object = trial->object;

	/* The loader counts calls at the function's very start. */
	if (!distance || trial->file->format == CLASSIC_LD)
		return !distance;
	if (object->cpu == CPU_ARM)
		address &= ~UINT64_C(1);
	return !calls_are_known(object, address) || call_ending_at(object, address).kind ||
	       (trial->file->format != CLASSIC_TAGGED && distance <= LONGEST_PROLOGUE);
}

/*
 * A real callee address follows the call to the hook.  Tools that convert other
 * data use a function's start, or one fixed distance from it.
 */
static char *test_callees_follow_hooks(const struct trial *trial)
{
	size_t step = trial->file->arcs.length / MOST_ARCS_EXAMINED + 1;
	uint64_t misplaced = 0, first_distance = UINT64_MAX;
	bool uniform = true;

	for (size_t i = 0; i < trial->file->arcs.length; i += step) {
		uint64_t callee = arc_at(trial, i).callee;
		const struct span *span = symtab_find(trial->symtab, callee);

		if (!span)
			continue;

		uint64_t distance = callee - span->low;

		if (first_distance == UINT64_MAX)
			first_distance = distance;
		uniform = uniform && distance == first_distance && distance <= LONGEST_PROLOGUE &&
			  span_symbol(trial->symtab, span)->kind != SYMBOL_GAP;
		if (!misplaced && !may_be_callee(trial, callee, distance))
			misplaced = callee;
	}
	if (!misplaced || uniform)
		return NULL;
	return text_format("it has calls to 0x%" PRIx64 ", where no function of %s begins",
			   misplaced, trial->object->path);
}

static char *find_reason(const struct symtab *symtab, const struct classic_file *file,
			 uint64_t bias)
{
	static char *(*const tests[])(const struct trial *) = {
		test_range,
		test_samples,
		test_callees_are_code,
		test_callees_follow_hooks,
	};
	struct trial trial = { symtab, symtab->object, file, bias };
	char *reason = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(tests) && !reason; i++)
		reason = tests[i](&trial);
	return reason;
}

struct error *match_error(const char *path, char *reason)
{
	struct error *error = error_advise(
		error_new(path,
			  "this profile is from another program, or another build of this one: %s",
			  reason),
		"Run the program again, or name the executable that wrote the profile.  --force reads it regardless.");

	free(reason);
	return error;
}

static bool is_other_build(const struct object *object, const struct classic_file *file)
{
	return file->stamp.present && file->stamp.build_tag != stamp_build_tag(object);
}

struct error *match_build(const struct object *object, const struct classic_file *file)
{
	return is_other_build(object, file) ?
		       match_error(file->path,
				   text_format("its build id is not that of %s", object->path)) :
		       NULL;
}

struct error *match_content(const struct symtab *symtab, const struct classic_file *file)
{
	char *reason = find_reason(symtab, file, 0);

	return reason ? match_error(file->path, reason) : NULL;
}

struct error *match_profile(const struct symtab *symtab, const struct classic_file *file)
{
	struct error *error = match_build(symtab->object, file);

	if (error || (file->stamp.build_tag && file->stamp.content_intact))
		return error;
	return match_content(symtab, file);
}

bool match_when_moved(const struct symtab *symtab, const struct classic_file *file, uint64_t bias)
{
	AUTO(pointer) char *reason = find_reason(symtab, file, bias);

	return !reason && !is_other_build(symtab->object, file);
}
