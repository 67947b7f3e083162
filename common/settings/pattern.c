/* SPDX-License-Identifier: MIT */
#include "common/settings/pattern.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

static const char too_long[] = "the path is too long";

static const char *append(struct gmon_pattern *pattern, const char *text, size_t length)
{
	if (length >= sizeof(pattern->text) - pattern->length)
		return too_long;
	memcpy(pattern->text + pattern->length, text, length);
	pattern->length += length;
	pattern->text[pattern->length] = '\0';
	return NULL;
}

static const char *append_string(struct gmon_pattern *pattern, const char *text)
{
	return append(pattern, text, strlen(text));
}

static const char *append_pid(struct gmon_pattern *pattern)
{
	return append(pattern, "", 1);
}

static const char *append_host(struct gmon_pattern *pattern)
{
	struct utsname system;

	return uname(&system) ? "the host has no name" : append_string(pattern, system.nodename);
}

/* *text is just after "%{", and is moved to after the "}". */
static const char *append_variable(struct gmon_pattern *pattern, const char **text)
{
	char name[NAME_MAX + 1];
	size_t length = strcspn(*text, "}");

	if (!(*text)[length])
		return "%{ has no closing }";
	if (length >= sizeof(name))
		return "the name in %{...} is too long";
	memcpy(name, *text, length);
	name[length] = '\0';
	*text += length + 1;

	const char *value = secure_getenv(name);

	return value ? append_string(pattern, value) : "the variable in %{...} is not set";
}

/* *text is just after a "%", and is moved to after the field. */
static const char *append_field(struct gmon_pattern *pattern, const char **text,
				const char *program)
{
	switch (*(*text)++) {
	case 'p':
		return append_pid(pattern);
	case 'h':
		return append_host(pattern);
	case 'e':
		return append_string(pattern, program);
	case '{':
		return append_variable(pattern, text);
	case '%':
		return append_string(pattern, "%");
	default:
		return "only %p, %h, %e, %{VARIABLE} and %% are known";
	}
}

const char *gmon_pattern_parse(struct gmon_pattern *pattern, const char *text, const char *program)
{
	const char *problem = NULL;

	pattern->length = 0;
	while (*text && !problem)
		problem = *text++ == '%' ? append_field(pattern, &text, program) :
					   append(pattern, text - 1, 1);
	if (problem || !pattern->length)
		return problem ? problem : "it has no file name";
	return pattern->text[pattern->length - 1] == '/' ?
		       append_string(pattern, GMON_USUAL_PROFILE) :
		       NULL;
}

const char *gmon_pattern_from_prefix(struct gmon_pattern *pattern, const char *prefix)
{
	pattern->length = 0;
	return append_string(pattern, prefix) || append_string(pattern, ".") ||
			       append_pid(pattern) ?
		       too_long :
		       NULL;
}

bool gmon_pattern_expand(const struct gmon_pattern *pattern, int pid, bool make_unique,
			 char path[PATH_MAX])
{
	const char *piece = pattern->text;
	size_t used = (size_t)snprintf(path, PATH_MAX, "%s", piece);

	if (make_unique && used == pattern->length)
		used += (size_t)snprintf(path + used, PATH_MAX - used, ".%d", pid);
	for (piece += strlen(piece); piece < pattern->text + pattern->length && used < PATH_MAX;
	     piece += 1 + strlen(piece + 1))
		used += (size_t)snprintf(path + used, PATH_MAX - used, "%d%s", pid, piece + 1);
	return used < PATH_MAX;
}
