/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/own_code.h"

#include <fnmatch.h>
#include <string.h>

#include "base/counter.h"
#include "symbols/inlined.h"

#define STARTUP_SOURCE "crt/start.c"

/* Where the system and its compilers keep sources, or had them when they were built. */
static const char *const system_sources[] = {
	"usr/include",
	"/usr/local/include",
	"/usr/*-*/include",
	"include/c++",
	"/usr/lib*",
	"/usr/local/lib*",
	"/usr/src/debug",
	"lib*/gcc",
	"lib*/clang",
	"/opt/rh",
	"/nix/store",
	"/rustc",
	"libstdc++-v3",
	"libgcc",
	"sysdeps",
	"<built-in>",
	NULL,
};

/* A compiler's own libraries are the system's wherever it is installed. */
static const char *const system_modules[] = {
	"/lib",		 "/lib32",	"/lib64",	"usr/lib*",
	"/bin",		 "/sbin",	"usr/bin",	"usr/sbin",
	"libstdc++.so*", "libc++*.so*", "libgcc_s.so*", "libgfortran.so*",
	"libgomp.so*",	 "libomp.so*",	"libm.so*",	NULL,
};

/* What the tables above and the user's patterns say of a path. */
enum {
	IS_JUDGED = 1 << 0,
	IS_SYSTEM = 1 << 1,
	IS_CHOSEN = 1 << 2,
	IS_EXCLUDED = 1 << 3,
	HAS_OWN_SOURCE = 1 << 4, /* only of a module */
};

struct judge {
	const struct symtab *symtab;
	const struct source *source;
	const struct string_list *patterns;
	const struct symbol_set *built;
	const char *startup_source;
	bool *has_match; /* by pattern */
	bool chooses; /* some pattern names what is own, and does not just exclude */
	unsigned *modules; /* the verdict on each */
	struct counter files; /* the verdict on each path so far */
};

static void judge_fini(struct judge *judge)
{
	free(judge->has_match);
	free(judge->modules);
	counter_fini(&judge->files);
}

/* Drops each "." and ".." by the text alone, as the files may be on another machine. */
static char *plain_path(const char *path)
{
	AUTO(pointer) char *copy = xstrdup(path);
	char *plain = xcalloc(strlen(path) + 2, 1), *end = plain;

	for (char *rest = copy; rest;) {
		const char *step = text_take_field(&rest, '/');

		if (!strcmp(step, "..")) {
			while (end > plain && *--end != '/')
				continue;
			*end = '\0';
		} else if (*step && strcmp(step, ".") != 0) {
			end = stpcpy(stpcpy(end, end > plain || *path == '/' ? "/" : ""), step);
		}
	}
	return plain;
}

/* The pattern may match any run of the path's parts, or only the first ones after a slash. */
static bool names_path(const char *pattern, const char *path)
{
	for (const char *rest = path; rest; rest = strchr(rest, '/') ? strchr(rest, '/') + 1 : NULL)
		if (!fnmatch(pattern, rest, FNM_PATHNAME | FNM_LEADING_DIR) ||
		    !strcmp(pattern, rest))
			return true;
	return false;
}

static bool is_among(const char *const *patterns, const char *path)
{
	while (*patterns && !names_path(*patterns, path))
		patterns++;
	return *patterns;
}

/* A pattern that starts with a dot is a path from the current directory. */
static bool user_names_path(const char *pattern, const char *path)
{
	bool is_relative = !pattern[strspn(pattern, ".")] || text_starts_with(pattern, "./") ||
			   text_starts_with(pattern, "../");
	AUTO(pointer)
	char *whole = concat(is_relative ? getpwd() : "", is_relative ? "/" : "", pattern, NULL);
	AUTO(pointer) char *plain = plain_path(whole);

	return *pattern && names_path(plain, path);
}

/* With a module, the patterns go by its name, as those of --module do, and else by the path. */
static unsigned apply_patterns(struct judge *judge, const char *path, const struct module *module)
{
	unsigned verdict = IS_JUDGED;

	for (size_t i = 0; i < judge->patterns->length; i++) {
		bool excludes = *judge->patterns->items[i] == '!';
		const char *pattern = judge->patterns->items[i] + excludes;

		if (module ? module_is_named(module, pattern) : user_names_path(pattern, path)) {
			judge->has_match[i] = true;
			verdict |= excludes ? IS_EXCLUDED : IS_CHOSEN;
		}
	}
	return verdict;
}

/* Returns the path of the startup object's source, or NULL if the program lacks that. */
static const char *find_startup_source(const struct source *source)
{
	const char *last = NULL;

	FOR_EACH (line, source->lines) {
		const char *end = line->path && line->path != last ?
					  strstr(line->path, STARTUP_SOURCE) :
					  NULL;

		if (end && !strcmp(end, STARTUP_SOURCE))
			return line->path;
		last = line->path;
	}
	return NULL;
}

/* The startup object has the hooks, and a static program the whole runtime, from folders beside it.
 */
static bool is_profiler_source(const char *path, const char *startup_source)
{
	size_t top = startup_source ? strlen(startup_source) - strlen(STARTUP_SOURCE) : 0;

	return startup_source && !strncmp(path, startup_source, top) &&
	       (text_starts_with(path + top, "crt/") || text_starts_with(path + top, "libgmon/") ||
		text_starts_with(path + top, "common/"));
}

static unsigned judge_file(struct judge *judge, const char *path)
{
	uint64_t *verdict = counter_count(&judge->files, counter_key_of(path));

	if (!*verdict) {
		AUTO(pointer) char *plain = plain_path(path);

		*verdict = apply_patterns(judge, plain, NULL) |
			   (is_among(system_sources, plain) ||
					    is_profiler_source(path, judge->startup_source) ?
				    IS_SYSTEM :
				    0);
	}
	return (unsigned)*verdict;
}

bool module_is_of_system(const struct module *module)
{
	AUTO(pointer) char *path = lrealpath(module->path);

	return (module->role >= ROLE_LIBC && module->role != ROLE_UNKNOWN) ||
	       is_among(system_modules, path);
}

static unsigned judge_module(struct judge *judge, const struct module *module)
{
	return apply_patterns(judge, NULL, module) | (module_is_of_system(module) ? IS_SYSTEM : 0);
}

static const char *defining_file(const struct judge *judge, uint32_t id)
{
	const struct symbol *symbol = &judge->symtab->symbols.items[id];

	if (symbol->kind == SYMBOL_INLINED)
		return inlined_symbol_call(judge->source, judge->symtab, id)->definition.path;
	if (symbol->kind != SYMBOL_FUNCTION && symbol->kind != SYMBOL_UNNAMED)
		return NULL;
	return source_definition_at(judge->source, symbol->address).path;
}

/* Whether it is mangled as in the namespace std or __gnu_cxx. */
static bool is_standard_name(const char *name)
{
	if (!text_starts_with(name, "_Z"))
		return false;
	name += strlen("_Z");
	name += strspn(name, "ZNKVRO");
	return (*name == 'S' && name[1] >= 'a') || text_starts_with(name, "9__gnu_cxx");
}

static bool module_is_own(const struct judge *judge, unsigned module)
{
	return judge->chooses ? module & IS_CHOSEN : !(module & IS_SYSTEM);
}

static bool file_is_own(struct judge *judge, const char *path, uint16_t position)
{
	unsigned module = judge->modules[position], file = judge_file(judge, path);

	if ((module | file) & IS_EXCLUDED)
		return false;
	return (file & IS_CHOSEN) || (module_is_own(judge, module) && !(file & IS_SYSTEM));
}

/*
 * Beside code that has source, code without any is taken to be from a static library, unless it
 * was built with the flag.  So is all such code in a static program.  A module that has no source
 * at all is the user's if it is a program, or has counted calls, or is chosen.
 */
static bool is_own_without_source(const struct judge *judge, uint32_t id)
{
	const struct symbol *symbol = &judge->symtab->symbols.items[id];
	const struct module *module = symbol_module(judge->symtab, symbol);
	unsigned verdict = judge->modules[symbol->module];

	if (symbol->kind == SYMBOL_STUB || is_standard_name(symbol->name) ||
	    (verdict & IS_EXCLUDED) || !module_is_own(judge, verdict))
		return false;
	if (symbol_set_has(judge->built, id))
		return true;
	if ((verdict & HAS_OWN_SOURCE) || module_is_static(module))
		return false;
	return module->role == ROLE_EXECUTABLE || module->has_calls || (verdict & IS_CHOSEN);
}

static void mark_symbols(struct judge *judge, struct symtab *symtab)
{
	for (uint32_t id = 0; id < symtab->symbols.length; id++) {
		const char *path = defining_file(judge, id);

		if (path && !(judge_file(judge, path) & IS_SYSTEM))
			judge->modules[symtab->symbols.items[id].module] |= HAS_OWN_SOURCE;
	}
	for (uint32_t id = SYMBOL_ID_UNKNOWN + 1; id < symtab->symbols.length; id++) {
		struct symbol *symbol = &symtab->symbols.items[id];
		const char *path = defining_file(judge, id);

		symbol->is_folded = path ? !file_is_own(judge, path, symbol->module) :
					   !is_own_without_source(judge, id);
	}
	FOR_EACH (call, judge->source->inlined_calls)
		if (call->symbol && !symtab->symbols.items[call->symbol].is_folded)
			symtab->symbols.items[symtab_find(symtab, call->low)->symbol]
				.holds_own_code = true;
}

struct error *own_code_mark(struct symtab *symtab, struct source *source,
			    const struct string_list *patterns, const struct symbol_set *built)
{
	AUTO(judge)
	struct judge judge = { symtab,
			       source,
			       patterns,
			       built,
			       find_startup_source(source),
			       XCNEWVEC(bool, patterns->length),
			       .modules = XNEWVEC(unsigned, symtab->modules.length) };

	FOR_EACH (pattern, *patterns)
		judge.chooses |= **pattern != '!';
	for (size_t i = 0; i < symtab->modules.length; i++)
		judge.modules[i] = judge_module(&judge, &symtab->modules.items[i]);
	mark_symbols(&judge, symtab);
	FOR_EACH (line, source->lines) {
		const struct span *span = line->path ? symtab_find(symtab, line->address) : NULL;

		line->is_folded = span && !file_is_own(&judge, line->path,
						       span_symbol(symtab, span)->module);
	}
	for (size_t i = 0; i < patterns->length; i++)
		if (!judge.has_match[i] && *patterns->items[i] != '!')
			return error_advise(
				error_new(NULL,
					  "--own-code=%s matches no source file and no module",
					  patterns->items[i]),
				"Name a file, a directory or a module, as in src or libfoo; files need a build with -g.");
	return NULL;
}

void own_code_unmark(struct symtab *symtab, struct source *source)
{
	FOR_EACH (symbol, symtab->symbols)
		symbol->is_folded = false;
	FOR_EACH (line, source->lines)
		line->is_folded = false;
}

bool *source_find_modules_with_lines(const struct source *source, const struct symtab *symtab)
{
	/* A static link takes these from the toolchain, which may have built them with -g. */
	static const char *const linked_sources[] = { "libgcc", "sysdeps", "usr/include", NULL };
	const char *startup_source = find_startup_source(source);
	bool *has_lines = XCNEWVEC(bool, symtab->modules.length);

	for (size_t i = 0; i < source->lines.length;) {
		const struct source_line *line = &source->lines.items[i++];
		const struct span *span = line->path ? symtab_find(symtab, line->address) : NULL;

		if (!span || is_profiler_source(line->path, startup_source) ||
		    is_among(linked_sources, line->path))
			continue;
		has_lines[span_symbol(symtab, span)->module] = true;

		/* The rest of that module's lines need no look. */
		size_t end = source->lines.length;

		BISECT(i, end, middle,
		       source->lines.items[middle].address >> MODULE_SPACING_BITS ==
			       line->address >> MODULE_SPACING_BITS);
	}
	return has_lines;
}
