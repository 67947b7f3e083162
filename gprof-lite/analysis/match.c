/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/match.h"

#include <inttypes.h>

#include "analysis/reserved.h"
#include "symbols/instrumentation.h"

enum {
	RANGE_ROUNDING = 16, /* writers round the ends of a range outward */
	MOST_ARCS_EXAMINED = 256, /* each costs a read of the executable */
};

/* Each test returns NULL, or a reason that the caller frees. */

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
	return span && symtab_is_named(symtab, span) &&
	       address - span->low < sizeof(uint32_t);
}

static char *test_range(const struct symtab *symtab,
			const struct profile *profile)
{
	const struct object *object = symtab->object;

	if (!profile->histograms.length || !object->sections.length)
		return NULL;

	uint64_t low = profile->histograms.items[0].low;
	uint64_t high =
		profile->histograms.items[profile->histograms.length - 1].high;
	uint64_t end = object->sections.items[object->sections.length - 1].high;

	/* With no samples or calls to go by, a range in the header is
	 * libgmon's. */
	if (low == object->image_start &&
	    reserved_meaning(object, high) < GMON_RESERVED_COUNT)
		return NULL;

	bool ends_oddly = (high > end && !rounds_to(end, high)) ||
			  (low == object->image_start &&
			   !is_likely_end(symtab, high));

	if (!object_find_code(object, low, high) ||
	    (ends_oddly &&
	     !object_chooses_range(object, profile->stamp.present)))
		return xasprintf("it covers the addresses 0x%" PRIx64
				 " to 0x%" PRIx64
				 ", which does not fit the code of %s",
				 low, high, object->path);
	return NULL;
}

static char *test_samples(const struct symtab *symtab,
			  const struct profile *profile)
{
	const struct object *object = symtab->object;

	FOR_EACH (histogram, profile->histograms)
		FOR_EACH (bin, histogram->bins) {
			uint64_t low = histogram_bin_start(histogram,
							   bin->index);
			uint64_t high = histogram_bin_start(
				histogram, (uint64_t)bin->index + 1);

			if (!object_find_code(object, low, high) &&
			    !bin_is_reserved(object, low, high))
				return xasprintf("it has samples at 0x%" PRIx64
						 ", where %s has no code",
						 low, object->path);
		}
	return NULL;
}

/*
 * A real callee address follows the call to the hook.  Tools that convert other
 * data use a function's start, or one fixed distance from it.
 */
static char *test_arcs(const struct symtab *symtab,
		       const struct profile *profile)
{
	const struct object *object = symtab->object;
	size_t step = profile->arcs.length / MOST_ARCS_EXAMINED + 1;
	const struct arc *misplaced = NULL;
	uint64_t first_distance = UINT64_MAX;
	bool uniform = true;

	for (size_t i = 0; i < profile->arcs.length; i++) {
		const struct arc *arc = &profile->arcs.items[i];
		const struct span *span = symtab_find(symtab, arc->callee);

		if (arc_is_note(object, arc))
			continue;
		if (!span)
			return xasprintf("it has calls to 0x%" PRIx64
					 ", where %s has no code",
					 arc->callee, object->path);
		if (i % step)
			continue;

		uint64_t distance = arc->callee - span->low;

		if (first_distance == UINT64_MAX)
			first_distance = distance;
		uniform = uniform && distance == first_distance &&
			  distance <= RANGE_ROUNDING &&
			  symtab_is_named(symtab, span);
		if (distance && !misplaced &&
		    !object_may_return_to(object, arc->callee))
			misplaced = arc;
	}
	if (!misplaced || uniform)
		return NULL;
	return xasprintf("it has calls to 0x%" PRIx64
			 ", where no function of %s begins",
			 misplaced->callee, object->path);
}

static char *find_reason(const struct symtab *symtab,
			 const struct profile *profile)
{
	const struct stamp *stamp = &profile->stamp;
	const struct object *object = symtab->object;

	if (stamp->present && stamp->build_tag != object->build_tag)
		return xasprintf("its build id is not that of %s",
				 object->path);
	if (stamp->present && stamp->build_tag && stamp->content_intact)
		return NULL;

	char *reason = test_range(symtab, profile);

	if (!reason)
		reason = test_samples(symtab, profile);
	return reason ? reason : test_arcs(symtab, profile);
}

struct error *match_profile(const struct symtab *symtab,
			    const struct profile *profile)
{
	AUTO(pointer) char *reason = find_reason(symtab, profile);

	if (!reason)
		return NULL;
	return error_advise(
		error_new(
			profile->path,
			"this profile is from another program, or another build of this one: %s",
			reason),
		"Run the program again, or name the executable that wrote the profile.  --force reads it regardless.");
}
