/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/symspec.h"

#include <ctype.h>
#include <fnmatch.h>

#include "base/text.h"
#include "common/names/name_match.h"
#include "symbols/names.h"
#include "symbols/spelling/short_names.h"

/* The last colon that is not part of a C++ name, as in ::, [abi:tag], auto:1 and {x.cpp:9}. */
static char *find_colon(char *text)
{
	char *found = NULL;

	for (char *c = text; *c; c++) {
		if (text_starts_with(c, "::"))
			c++;
		else if (text_starts_with(c, "[abi:"))
			c += strlen("[abi:") - 1;
		else if (*c == '{' && c[strcspn(c + 1, "{}") + 1] == '}')
			c = strchr(c, '}');
		else if (text_starts_with(c, "auto:") && isdigit((unsigned char)c[strlen("auto:")]))
			c += strlen("auto:");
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

/* Takes a name with the marks that reports give it, as in "f (libc.so.6)" and "f (util.c)". */
static bool parse_label(struct symspec *spec, const char *text)
{
	static const char inlined[] = " (inlined)", inlined_in[] = " (inlined in ";
	const char *mark = strstr(text + name_length_before_marks(text, strlen(text)), " (");

	if (!mark || text[strlen(text) - 1] != ')')
		return false;
	*spec = (struct symspec){ .function = text_copy_at_most(text, (size_t)(mark - text)) };
	if (text_starts_with(mark, inlined))
		mark += strlen(inlined);
	if (text_starts_with(mark, inlined_in)) {
		mark += strlen(inlined_in);
		spec->around = text_copy_at_most(mark,
						 name_length_before_marks(mark, strlen(mark) - 1));
	} else if (text_starts_with(mark, " (") && !text_starts_with(mark, " (inlined at ")) {
		mark += strlen(" (");
		spec->file = text_copy_at_most(mark, strcspn(mark, ")"));
	}
	return true;
}

void symspec_parse(struct symspec *spec, const char *text, size_t length)
{
	AUTO(pointer) char *copy = xstrndup(text, length);

	if (parse_label(spec, copy))
		return;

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
	free(spec->around);
}

bool symspec_has_types(const struct symspec *spec)
{
	return spec->function && strpbrk(spec->function, "(<");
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

static bool names_function(const struct symspec *spec, const char *pattern,
			   const struct spellings *spellings)
{
	if (!spellings->mangled)
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(spellings->others); i++)
		if (fits(pattern, spellings->others[i],
			 spec->is_glob &&
				 !gmon_pattern_is_only_a_name(pattern, spellings->mangled)))
			return true;
	/* libstdc++ has each of these for two ABIs, and the old one has that name as it stands. */
	if ((spec->is_short || text_starts_with(pattern, "std::string::")) &&
	    name_is_short_for(pattern, spellings->others[0]))
		return true;
	return fits(pattern, spellings->mangled, spec->is_glob) ||
	       (spec->is_glob && gmon_symbol_is_named(pattern, spellings->mangled));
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
	if (spec->around)
		return names_function(spec, spec->function, &subject->inlined) &&
		       names_function(spec, spec->around, &subject->function);
	return !spec->function || names_function(spec, spec->function, &subject->function) ||
	       names_function(spec, spec->function, &subject->inlined);
}
