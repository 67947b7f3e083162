/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Judges whether a file is the very one that a process had loaded. */
#ifndef LOAD_IDENTITY_H
#define LOAD_IDENTITY_H

#include "model/process.h"
#include "symbols/object.h"

enum likeness {
	LIKENESS_NONE,
	LIKENESS_NAME, /* another build */
	LIKENESS_POSSIBLE, /* an executable of that name, where neither has a build id */
	LIKENESS_SAME,
};

enum likeness mapping_likeness(const struct mapping *mapping, const struct object *object);

/* The likeness of whichever of the process's modules is most like the object. */
enum likeness process_likeness(const struct process *process, const struct object *object);

#endif
