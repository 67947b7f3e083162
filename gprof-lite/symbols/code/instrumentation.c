/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/code/instrumentation.h"

#include "base/text.h"
#include "symbols/code/calls.h"

static const char *const hooks[] = {
	"mcount",
	"_mcount",
	"__mcount",
	"__fentry__",
	"__gnu_mcount_nc",
	"__gmon_fentry__",
	"__return__",
	"__cyg_profile_func_enter",
	"__cyg_profile_func_exit",
	"__wrap___cyg_profile_func_enter",
	"__wrap___cyg_profile_func_exit",
	"gmon_hook_count",
	NULL,
};

/* The name may have a version after it, as in mcount@GLIBC_2.2.5. */
static bool is_among(const char *name, const char *const *names)
{
	size_t length = strcspn(name, "@");

	for (; *names; names++)
		if (!strncmp(name, *names, length) && !(*names)[length])
			return true;
	return false;
}

static bool imports(const struct object *object, const char *const *names)
{
	FOR_EACH (symbol, object->undefined)
		if (is_among(symbol->name, names))
			return true;
	return false;
}

static bool defines(const struct object *object, const char *const *names)
{
	FOR_EACH (symbol, object->defined)
		if (is_among(symbol->name, names))
			return true;
	return false;
}

bool object_starts_profile(const struct object *object)
{
	static const char *const calls[] = { "monstartup", "__monstartup", "monitor", NULL };
	static const char *const starters[] = { "__gmon_start__", "_monstartup",
						"gmon_module_attach", NULL };
	static const char *const of_bsd[] = { "monstartup", NULL };
	static const char *const of_glibc[] = { "__monstartup", NULL };

	/*
	 * With glibc, monstartup is no evidence, because a static link has it wherever it has
	 * mcount. The BSDs leave no other.
	 */
	return defines(object, starters) || imports(object, calls) ||
	       (defines(object, of_bsd) && !defines(object, of_glibc));
}

bool object_chooses_range(const struct object *object)
{
	static const char *const calls[] = { "monstartup", "monitor", NULL };
	static const char *const of_libgmon[] = { "gmon_module_attach", NULL };

	/* Older startup objects of ours call monstartup; the others call __monstartup. */
	return imports(object, calls + imports(object, of_libgmon));
}

bool object_starts_threads(const struct object *object)
{
	static const char *const calls[] = {
		"pthread_create",
		"thrd_create",
		"GOMP_parallel",
		"__kmpc_fork_call",
		"_ZNSt6thread4joinEv",
		"_ZNSt6thread6detachEv",
		NULL,
	};

	return imports(object, calls);
}

static bool section_may_call(const struct object *object, const struct section *section,
			     uint64_t callee)
{
	if (!calls_are_known(object, section->high))
		return true;
	for (uint64_t address = section->low; address < section->high; address++)
		if (call_ending_at(object, address + 1).target == callee)
			return true;
	return false;
}

bool object_counts_calls(const struct object *object)
{
	bool wraps_hooks = false;

	/* The flag links a hook in even if nothing calls it. */
	FOR_EACH (symbol, object->defined) {
		if (symbol->is_stub || !is_hook(symbol->name))
			continue;
		wraps_hooks |= text_starts_with(symbol->name, "__wrap_");
		FOR_EACH (section, object->sections)
			/* The runtime calls its own hooks, to time them. */
			if (section->is_code && strcmp(section->name, "gmon_text") != 0 &&
			    section_may_call(object, section, symbol->address))
				return true;
	}
	/* The startup object imports the hooks that it wraps, and has all the others. */
	return !wraps_hooks && imports(object, hooks);
}

bool object_names_functions(const struct object *object)
{
	/* A stripped program still exports a few names of the startup files. */
	FOR_EACH (symbol, object->defined)
		if (!symbol->is_stub &&
		    (!object->is_stripped || (symbol->is_function && !is_hook(symbol->name) &&
					      !text_starts_with(symbol->name, "__"))))
			return true;
	return false;
}

bool is_hook(const char *name)
{
	return is_among(name, hooks);
}

bool is_counting_function(const char *name)
{
	static const char *const names[] = {
		"mcount",     "_mcount", "__mcount", "_gprof_mcount", "__mcount_internal",
		"__mcleanup", NULL,
	};

	return !strchr(name, '@') && is_among(name, names);
}
