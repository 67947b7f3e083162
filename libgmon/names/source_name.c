/* SPDX-License-Identifier: MIT */
#include "names/source_name.h"

#include <stdbool.h>
#include <string.h>

struct word {
	const char *start;
	size_t length;
};

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

static void append(char *name, const char *prefix, struct word word)
{
	size_t length = strlen(name);

	if (length + strlen(prefix) + word.length + sizeof("::") <= GMON_SOURCE_NAME_SIZE)
		*stpncpy(stpcpy(stpcpy(name + length, length ? "::" : ""), prefix), word.start,
			 word.length) = '\0';
}

static struct word take_identifier(const char **at)
{
	size_t length = 0;

	for (; is_digit(**at); ++*at)
		length = 10 * length + (size_t)(**at - '0');

	struct word word = { *at, strnlen(*at, length) };

	*at += word.length;
	return word;
}

static const char *past(const char *at, char end)
{
	at = strchrnul(at, end);
	return at + (*at != '\0');
}

/* Enough of the Itanium ABI's grammar for types and literals, though not for expressions. */
static const char *skip_template_arguments(const char *at)
{
	for (int depth = 0; *at;) {
		if (is_digit(*at)) {
			take_identifier(&at);
		} else if (*at == 'L' && at[1] >= 'a' && at[1] <= 'z') {
			at = past(at, 'E');
		} else if (strchr("SD", *at) && at[1] >= 'a' && at[1] <= 'z') {
			at += 2;
		} else if (strchr("STA", *at)) {
			at = past(at, '_');
		} else {
			depth += strchr("INJXFLZ", *at) ? 1 : -(*at == 'E');
			at++;
		}
		if (!depth)
			break;
	}
	return at;
}

static void decode_itanium(char *name, const char *at)
{
	bool is_nested = *at == 'N';
	struct word last = { "", 0 };

	at += is_nested ? 1 + strspn(at + 1, "rVKRO") : 0;
	while (*at && *at != 'E') {
		if (*at == 'L') {
			at++;
		} else if (*at == 'I') {
			at = skip_template_arguments(at);
		} else if (*at == 'B') {
			at++;
			take_identifier(&at);
		} else if (starts_with(at, "St")) {
			append(name, "std", (struct word){ "", 0 });
			at += 2;
		} else if (is_digit(*at)) {
			last = take_identifier(&at);
			if (!starts_with(last.start, "_GLOBAL__N"))
				append(name, "", last);
			if (!is_nested)
				return;
		} else {
			bool is_special = strchr("CD", *at) && is_digit(at[1]);

			append(name, is_special && *at == 'D' ? "~" : "",
			       is_special ? last : (struct word){ "", 0 });
			return;
		}
	}
}

void gmon_source_name(char name[GMON_SOURCE_NAME_SIZE], const char *symbol)
{
	/* What follows a dot tells a compiler's clones apart. */
	struct word word = { symbol, strcspn(symbol, ".") };
	const char *infix = starts_with(symbol, "__") ? strstr(symbol, "_MOD_") : NULL;

	*name = '\0';
	if (starts_with(symbol, "_Z")) {
		decode_itanium(name, symbol + 2);
		return;
	}
	/* Fortran has modules, and puts an underscore after other names. */
	if (infix && infix >= symbol + 2) {
		append(name, "", (struct word){ symbol + 2, (size_t)(infix - symbol) - 2 });
		word.start = infix + strlen("_MOD_");
		word.length = strcspn(word.start, ".");
	} else if (word.length && *symbol != '_' && symbol[word.length - 1] == '_') {
		word.length--;
	}
	append(name, "", word);
}
