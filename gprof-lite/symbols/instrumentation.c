/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/instrumentation.h"

enum { X86_CALL_DIRECT = 0xe8, X86_CALL_DIRECT_SIZE = 5, X86_GROUP_5 = 0xff };

static const char *const hooks[] = {
	"mcount", "_mcount", "__mcount", "__fentry__", "__gnu_mcount_nc", NULL,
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

bool object_starts_profile(const struct object *object)
{
	static const char *const calls[] = { "monstartup", "__monstartup",
					     "monitor", NULL };
	/* A static link has monstartup wherever it has mcount, so not that. */
	static const char *const starters[] = { "__gmon_start__", "_monstartup",
						"gmon_module_attach", NULL };

	FOR_EACH (symbol, object->defined)
		if (is_among(symbol->name, starters))
			return true;
	return imports(object, calls);
}

bool object_chooses_range(const struct object *object, bool with_libgmon)
{
	/* Our startup object calls monstartup too; glibc's calls __monstartup.
	 */
	static const char *const calls[] = { "monstartup", "monitor", NULL };

	return imports(object, calls + with_libgmon);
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

static bool section_calls(const struct object *object,
			  const struct section *section, uint64_t callee)
{
	uint8_t code[64 * 1024];

	for (uint64_t at = section->low;
	     section->high - at >= X86_CALL_DIRECT_SIZE;) {
		size_t size = section->high - at < sizeof(code) ?
				      (size_t)(section->high - at) :
				      sizeof(code);

		if (!object_read_code(object, at, code, size))
			return true; /* it cannot be ruled out */
		for (size_t i = 0; i + X86_CALL_DIRECT_SIZE <= size;
		     i++, at++) {
			uint32_t distance = 0;

			if (code[i] != X86_CALL_DIRECT)
				continue;
			for (size_t byte = X86_CALL_DIRECT_SIZE - 1; byte;
			     byte--)
				distance = distance << 8 | code[i + byte];
			if (distance ==
			    (uint32_t)(callee - at - X86_CALL_DIRECT_SIZE))
				return true;
		}
	}
	return false;
}

bool object_counts_calls(const struct object *object)
{
	/* The flag links a hook in even if nothing calls it. */
	FOR_EACH (symbol, object->defined) {
		if (!is_among(symbol->name, hooks))
			continue;
		FOR_EACH (section, object->sections)
			if (section->is_code &&
			    (!object->is_x86 ||
			     section_calls(object, section, symbol->address)))
				return true;
	}
	return imports(object, hooks);
}

bool object_may_return_to(const struct object *object, uint64_t address)
{
	enum { LONGEST_CALL = 7, OPERATION_BITS = 0x38, OPERATION_CALL = 0x10 };
	uint8_t code[LONGEST_CALL];

	if (!object->is_x86 || !object_read_code(object, address - sizeof(code),
						 code, sizeof(code)))
		return true;
	if (code[LONGEST_CALL - X86_CALL_DIRECT_SIZE] == X86_CALL_DIRECT)
		return true;
	/* Through the GOT, or through registers in the large code model. */
	for (size_t i = 0; i + 1 < LONGEST_CALL; i++)
		if (code[i] == X86_GROUP_5 &&
		    (code[i + 1] & OPERATION_BITS) == OPERATION_CALL)
			return true;
	return false;
}

bool is_counting_function(const char *name)
{
	static const char *const names[] = {
		"mcount",
		"_mcount",
		"__mcount",
		"_gprof_mcount",
		"__mcount_internal",
		"__mcleanup",
		NULL,
	};

	return is_among(name, names);
}
