/* SPDX-License-Identifier: MIT */
/* A *site* is a place in the program that calls a trace hook.  This is what is known of one. */
#ifndef GMON_TRACE_SITES_SITE_H
#define GMON_TRACE_SITES_SITE_H

#include "common/annotate.h"
#include "record/modules.h"

enum gmon_site_kind {
	GMON_SITE_FENTRY, /* it calls GCC's entry hook */
	GMON_SITE_ENTER, /* these two call the hooks of -finstrument-functions */
	GMON_SITE_EXIT,
	GMON_SITE_DETOUR, /* a function that gmon-run has patched; the address is its own plus 1 */
	GMON_SITE_LIBC, /* a wrapper of libc; the address is that of its name */
};

/* How a hook finds the stack pointer of its function's caller, by adding the site's sp_offset. */
enum gmon_sp_rule {
	GMON_SP_FROM_STACK, /* to the stack pointer */
	GMON_SP_FROM_FRAME, /* to the frame register */
	GMON_SP_SAVED_IN_FRAME, /* to the frame register, and reading the word there */
	GMON_SP_NOT_KNOWN,
};

struct gmon_site {
	_Atomic uintptr_t key; /* its address, or 0 while its module is unloaded */
	uint32_t brief_word; /* its entry as a GMON_WORD_BRIEF without the time; or 0 */
	bool is_chosen, is_trigger; /* by the settings */
	uintptr_t address; /* the hook's return address */
	uintptr_t function;
	uint64_t pinned; /* the address with its module's number, as gmon_module_pin gives it */
	const char *name; /* NULL unless a setting needs names */
	uint32_t number; /* its function's number in the record, or 0 */
	int32_t sp_offset; /* for GMON_SITE_FENTRY, the bytes that were pushed before the hook */
	enum gmon_sp_rule sp_rule : 8;
	enum gmon_site_kind kind : 8;
	bool has_return_at_entry_sp, has_unwind_rules;
	bool is_inlined; /* so it shares its caller's entry_sp and return address */
	bool is_redundant; /* its function has GCC's hooks too, and those trace it */
};

/* All need the record lock. */

/* Fills in a site that has its address, kind and any known function.  The module may be NULL. */
void gmon_site_describe(struct gmon_site *site, struct gmon_module *module);

/* Warns of each name in the settings that no traced function or module has had. */
void gmon_sites_report_unmatched(void);

/* For the child of a fork, whose record numbers the functions anew. */
void gmon_sites_forget_numbers(void);

#endif
