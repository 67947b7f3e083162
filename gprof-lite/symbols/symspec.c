/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/symspec.h"

#include <fnmatch.h>

#include "base/text.h"
#include "common/names/name_match.h"
#include "symbols/names.h"

/* The last colon that is not part of a C++ name, as :: and [abi:tag] are. */
static char *find_colon(char *text)
{
	char *found = NULL;

	for (char *c = text; *c; c++) {
		if (text_starts_with(c, "::"))
			c++;
		else if (text_starts_with(c, "[abi:"))
			c += strlen("[abi:") - 1;
		else if (*c == ':')
			found = c;
	}
	return found;
}

static bool is_number(const char *text)
{
	return *text && !text[strspn(text, "0123456789")];
}

static char *copy_unless_empty(const char *text)
{
	return *text ? xstrdup(text) : NULL;
}

void symspec_parse(struct symspec *spec, const char *text, size_t length)
{
	AUTO(pointer) char *copy = xstrndup(text, length);
	char *bracket = strrchr(copy, '(');

	/* As reports show a function of a library: name (libc.so.6). */
	if (bracket && bracket > copy + 1 && bracket[-1] == ' ' && strstr(bracket, ".so") &&
	    copy[length - 1] == ')') {
		bracket[-1] = copy[length - 1] = '\0';
		*spec = (struct symspec){ .file = xstrdup(bracket + 1), .function = xstrdup(copy) };
		return;
	}

	char *colon = find_colon(copy);
	const char *right = colon ? colon + 1 : copy;

	*spec = (struct symspec){ .is_either = !colon && strchr(copy, '.') };
	if (colon)
		*colon = '\0';
	if (colon || spec->is_either)
		spec->file = copy_unless_empty(copy);
	if (is_number(right)) {
		unsigned long long line = strtoull(right, NULL, 10);

		/* No code is on line 0, or on the last that can be counted. */
		spec->line = line && line < UINT32_MAX ? (uint32_t)line : UINT32_MAX;
	} else {
		spec->function = copy_unless_empty(right);
	}
}

void symspec_fini(struct symspec *spec)
{
	free(spec->file);
	free(spec->function);
}

const char *symspec_find_slash(const char *text)
{
	static const char keyword[] = "operator";
	const size_t length = strlen(keyword);

	for (const char *slash = text; (slash = strchr(slash, '/')); slash++) {
		size_t before = (size_t)(slash - text);
		bool is_division = before >= length && text_starts_with(slash - length, keyword) &&
				   (before == length || *(slash - length - 1) == ':' ||
				    *(slash - length - 1) == '*');

		if (!is_division)
			return slash;
	}
	return NULL;
}

void spellings_set(struct spellings *spellings, const char *mangled)
{
	if (mangled == spellings->mangled)
		return;
	spellings_fini(spellings);
	*spellings = (struct spellings){ .mangled = mangled };
	if (!mangled)
		return;

	/* So that f also names what the compiler made of it, such as f.isra.0. */
	AUTO(pointer) char *stem = xstrndup(mangled, strcspn(mangled, "."));
	char *position = strstr(stem, " {");

	if (position)
		*position = '\0';
	spellings->others[0] = name_in_form(mangled, NAME_DEMANGLED);
	spellings->others[1] = name_in_form(stem, NAME_DEMANGLED);
	spellings->others[2] = name_in_form(stem, NAME_WITHOUT_PARAMETERS);
}

void spellings_fini(struct spellings *spellings)
{
	for (size_t i = 0; i < ARRAY_SIZE(spellings->others); i++)
		free(spellings->others[i]);
}

static bool fits(const char *pattern, const char *text, bool is_glob)
{
	return !strcmp(pattern, text) ||
	       (is_glob && strpbrk(pattern, "*?[") && !fnmatch(pattern, text, 0));
}

static bool names_function(const struct symspec *spec, const struct spellings *spellings)
{
	if (!spellings->mangled)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(spellings->others); i++)
		if (fits(spec->function, spellings->others[i],
			 spec->is_glob &&
				 !gmon_pattern_is_only_a_name(spec->function, spellings->mangled)))
			return true;
	return fits(spec->function, spellings->mangled, spec->is_glob) ||
	       (spec->is_glob && gmon_symbol_is_named(spec->function, spellings->mangled));
}

/* The pattern may have any number of the path's last parts. */
static bool names_file(const char *pattern, const char *path)
{
	if (!path)
		return false;
	if (!strchr(pattern, '/'))
		return fits(pattern, lbasename(path), true);
	while (!fits(pattern, path, true)) {
		path = strchr(path, '/');
		if (!path)
			return false;
		path++;
	}
	return true;
}

bool symspec_matches(const struct symspec *spec, const struct subject *subject)
{
	if (spec->line && spec->line != subject->line)
		return false;

	bool file_fits = !spec->file ||
			 names_file(spec->file, subject->path ? subject->path : subject->unit) ||
			 names_file(spec->file, subject->module);

	if (file_fits == spec->is_either)
		return file_fits;
	return !spec->function || names_function(spec, &subject->function) ||
	       names_function(spec, &subject->inlined);
}
