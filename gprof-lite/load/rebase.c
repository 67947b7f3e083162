/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/rebase.h"

#include <inttypes.h>

#include "load/classic_match.h"

enum {
	PAGE_SIZE_LEAST = 4096,
	WINDOWS_GRANULE = 64 * 1024,
	RANGE_SLACK = 16,
	MOST_TRIALS = 1 << 18,
};

void rebase_to_given(const struct object *object, struct classic_file *file, uint64_t load_address,
		     struct notes *notes)
{
	if (file->stamp.content_intact)
		note(notes,
		     "%s is from libgmon and has link-time addresses, so --load-address does not apply to it",
		     file->path);
	else
		classic_file_move(file, load_address - object->image_start);
}

struct error *rebase_undo_if_better(const struct symtab *symtab, struct classic_file *file,
				    uint64_t load_address, struct error *mismatch,
				    struct notes *notes)
{
	if (file->stamp.content_intact)
		return mismatch;
	classic_file_move(file, symtab->object->image_start - load_address);
	if (!match_when_moved(symtab, file, 0))
		return error_advise(mismatch,
				    "That is with --load-address=0x%" PRIx64
				    "; check it, or leave it out.",
				    load_address);
	note(notes, "%s has link-time addresses, so --load-address does not apply to it",
	     file->path);
	error_free(mismatch);
	return NULL;
}

struct extent {
	uint64_t low, high;
};

static struct extent extent_of(const struct classic_file *file)
{
	struct extent extent = { UINT64_MAX, 0 };

	if (file->histograms.length)
		return (struct extent){ file->histograms.items[0].low,
					ARRAY_LAST(file->histograms).high };
	FOR_EACH (arc, file->arcs) {
		if (arc->callee < extent.low)
			extent.low = arc->callee;
		if (arc->callee >= extent.high)
			extent.high = arc->callee + 1;
	}
	return extent;
}

/* Counts, up to 2, the biases that put the profile in the image and make it match. */
static int find_biases(const struct symtab *symtab, const struct classic_file *file,
		       struct extent extent, uint64_t room, uint64_t *found)
{
	const struct object *object = symtab->object;
	uint64_t granule = object->target.is_windows ? WINDOWS_GRANULE : PAGE_SIZE_LEAST;
	uint64_t greatest = extent.low - object->image_start;
	int count = 0;

	if (room / granule > MOST_TRIALS)
		return 2;
	for (uint64_t offset = greatest % granule; offset <= room && count < 2; offset += granule)
		if (offset != greatest && match_when_moved(symtab, file, greatest - offset)) {
			*found = greatest - offset;
			count++;
		}
	return count;
}

struct error *rebase_if_unambiguous(const struct symtab *symtab, struct classic_file *file,
				    struct error *mismatch, struct notes *notes)
{
	const struct object *object = symtab->object;
	struct extent extent = extent_of(file);

	if (file->stamp.content_intact || !object->sections.length || extent.low >= extent.high)
		return mismatch;

	uint64_t image_size = ARRAY_LAST(object->sections).high - object->image_start + RANGE_SLACK;
	uint64_t size = extent.high - extent.low, bias = 0;
	int count = object->may_move && size <= image_size ?
			    find_biases(symtab, file, extent, image_size - size, &bias) :
			    0;

	if (count == 1) {
		note(notes, "%s has the addresses of %s loaded at 0x%" PRIx64 ", and is read so",
		     file->path, object->path, object->image_start + bias);
		classic_file_move(file, bias);
		error_free(mismatch);
		return NULL;
	}
	if (count)
		return error_advise(
			mismatch,
			"It fits more than one load address.  If it is this program's, give the right one with --load-address.");
	if (object_find_code(object, extent.low, extent.high))
		return mismatch;
	return error_advise(
		mismatch,
		"Name the executable that wrote the profile, or give --load-address if this one was moved.  --force reads it regardless.");
}
