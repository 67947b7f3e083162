/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the records say of the code whose calls they lack, in terms of modules and symbols. */
#ifndef MODEL_UNCOUNTED_H
#define MODEL_UNCOUNTED_H

#include "base/counter.h"
#include "common/format/uncounted.h"
#include "model/process.h"

struct uncounted_module {
	/* The mapping in the first process that gives this reason for the module. */
	const struct mapping *mapping;
	enum gmon_reason reason;
};

/* All zero says nothing.  A reason of a later release is GMON_REASONS. */
struct uncounted {
	const struct symtab *symtab;
	bool is_known; /* some process says what it counted */
	bool is_untold; /* some process was patched by a gmon-run that did not say */
	bool was_patching; /* some process ran under gmon-run --count or --trace */
	ARRAY(struct uncounted_module) modules; /* each pair of file and reason once */
	uint8_t *module_reasons, *symbol_reasons; /* by position in the symbol table */
	struct counter seen;
};

/* The symbol table must have all its modules.  It and the processes must outlive the result. */
void uncounted_init(struct uncounted *uncounted, const struct symtab *symtab);
void uncounted_add(struct uncounted *uncounted, const struct process *process);
void uncounted_fini(struct uncounted *uncounted);

/* Why some process left calls of the symbol out, or no reason. */
enum gmon_reason uncounted_reason(const struct uncounted *uncounted, uint32_t symbol);

#endif
