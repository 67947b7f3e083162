/* SPDX-License-Identifier: MIT */
/*
 * The name comes first in a symbol, before anything that a back reference could stand for.  So
 * it can be spelt from left to right, while the grammar skips whatever lies between its parts.
 * Each read_ function moves past a part and spells it, or returns false.
 */
#include "common/names/cxx_name.h"

#include "common/names/cxx_grammar.h"
#include "common/names/cxx_operators.h"

#define DIGITS "0123456789"
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

struct reading {
	struct gmon_cxx_cursor cursor;
	struct gmon_source_name *name;
	struct gmon_cxx_word class_name; /* what a constructor would be called at this point */
};

static bool take(struct reading *reading, const char *code)
{
	return gmon_cxx_take(&reading->cursor, code);
}

static bool take_one_of(struct reading *reading, const char *letters)
{
	return gmon_cxx_take_one_of(&reading->cursor, letters);
}

static bool skip(struct reading *reading, enum gmon_cxx_part part)
{
	return gmon_cxx_skip(&reading->cursor, part);
}

static bool skip_identifier(struct reading *reading)
{
	struct gmon_cxx_word unused;

	return gmon_cxx_take_identifier(&reading->cursor, &unused);
}

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static void write_word(struct reading *reading, struct gmon_cxx_word word)
{
	gmon_name_append(reading->name, word.start, word.length);
}

static void write_text(struct reading *reading, const char *text)
{
	gmon_name_append(reading->name, text, strlen(text));
}

/* Starts the next part of the name. */
static void write_scoped(struct reading *reading, const char *text)
{
	if (reading->name->length)
		write_text(reading, "::");
	write_text(reading, text);
}

static bool read_identifier(struct reading *reading, const char *prefix)
{
	static const char anonymous_namespace[] = "_GLOBAL__N";
	struct gmon_cxx_word word;

	if (!gmon_cxx_take_identifier(&reading->cursor, &word))
		return false;
	if (strncmp(word.start, anonymous_namespace, strlen(anonymous_namespace)) != 0) {
		write_scoped(reading, prefix);
		write_word(reading, word);
	}
	reading->class_name = word;
	return true;
}

/* As in {lambda#2}.  The first has no number in the symbol, and the second has 0. */
static bool read_numbered(struct reading *reading, const char *kind)
{
	struct gmon_source_name *name = reading->name;
	unsigned number = 0;
	char digits[sizeof("4294967295")], *first = digits + sizeof(digits);
	bool has_number = is_digit(*reading->cursor.at);

	while (is_digit(*reading->cursor.at))
		number = 10 * number + (unsigned)(*reading->cursor.at++ - '0');
	*--first = '\0';
	for (number += 1 + has_number; number; number /= 10)
		*--first = (char)('0' + number % 10);
	write_scoped(reading, "");

	size_t start = name->length;

	write_text(reading, "{");
	write_text(reading, kind);
	write_text(reading, "#");
	write_text(reading, first);
	write_text(reading, "}");
	reading->class_name = (struct gmon_cxx_word){ name->text + start, name->length - start };
	return take(reading, "_");
}

/* Reports use the short names, but for constructors and destructors. */
static bool read_standard_class(struct reading *reading)
{
	static const struct {
		char code[2], short_name[13], name[15];
	} classes[] = {
		{ "a", "allocator", "allocator" },   { "b", "basic_string", "basic_string" },
		{ "s", "string", "basic_string" },   { "i", "istream", "basic_istream" },
		{ "o", "ostream", "basic_ostream" }, { "d", "iostream", "basic_iostream" },
	};

	for (size_t i = 0; i < COUNT(classes); i++) {
		if (!take(reading, classes[i].code))
			continue;

		const char *name = classes[i].name;
		bool is_special = *reading->cursor.at == 'C' || *reading->cursor.at == 'D';

		write_scoped(reading, "std::");
		write_text(reading, is_special ? name : classes[i].short_name);
		reading->class_name = (struct gmon_cxx_word){ name, strlen(name) };
		return true;
	}
	return false;
}

/* A built-in type, or a class that has neither scope nor template arguments. */
static bool find_simple_type(struct gmon_cxx_cursor cursor, const char *end,
			     struct gmon_cxx_word *word)
{
	static const struct {
		char code[3], name[19];
	} types[] = {
		{ "v", "void" },	{ "w", "wchar_t" },
		{ "b", "bool" },	{ "c", "char" },
		{ "a", "signed char" }, { "h", "unsigned char" },
		{ "s", "short" },	{ "t", "unsigned short" },
		{ "i", "int" },		{ "j", "unsigned int" },
		{ "l", "long" },	{ "m", "unsigned long" },
		{ "x", "long long" },	{ "y", "unsigned long long" },
		{ "n", "__int128" },	{ "o", "unsigned __int128" },
		{ "f", "float" },	{ "d", "double" },
		{ "e", "long double" }, { "g", "__float128" },
		{ "Du", "char8_t" },	{ "Ds", "char16_t" },
		{ "Di", "char32_t" },
	};

	for (size_t i = 0; i < COUNT(types); i++)
		if (gmon_cxx_take(&cursor, types[i].code)) {
			*word = (struct gmon_cxx_word){ types[i].name, strlen(types[i].name) };
			return true;
		}
	return gmon_cxx_take_identifier(&cursor, word) && cursor.at == end;
}

static const char *spell_qualifier(char code)
{
	switch (code) {
	case 'P':
		return "*";
	case 'R':
		return "&";
	case 'O':
		return "&&";
	case 'V':
		return " volatile";
	default:
		return " const";
	}
}

static bool read_conversion(struct reading *reading)
{
	const char *qualifiers = reading->cursor.at;
	size_t count = strspn(qualifiers, "PROVK");
	struct gmon_cxx_cursor unqualified = { .at = qualifiers + count };
	struct gmon_cxx_word type;

	if (!skip(reading, GMON_CXX_TYPE))
		return false;
	write_scoped(reading, "operator ");
	if (!find_simple_type(unqualified, reading->cursor.at, &type)) {
		write_text(reading, "{type}");
		reading->name->lacks_type = true;
		return true;
	}
	write_word(reading, type);
	while (count--)
		write_text(reading, spell_qualifier(qualifiers[count]));
	return true;
}

static bool read_operator(struct reading *reading)
{
	const struct gmon_cxx_operator *found = gmon_cxx_operator_at(reading->cursor.at);

	if (take(reading, "cv"))
		return read_conversion(reading);
	if (take(reading, "li"))
		return read_identifier(reading, "operator\"\" ");
	if (take(reading, "v"))
		return take_one_of(reading, DIGITS) && read_identifier(reading, "operator ");
	if (!found)
		return false;
	write_scoped(reading, "operator");
	write_text(reading, found->spelling);
	return take(reading, found->code);
}

/* An inherited constructor keeps the name of its base, unless that is a back reference. */
static bool skip_base_class(struct reading *reading)
{
	bool is_nested = take(reading, "N"), is_read;

	if (!is_nested && *reading->cursor.at == 'Z')
		return skip(reading, GMON_CXX_TYPE);
	do {
		take(reading, "St");
		if (take(reading, "S"))
			is_read = skip(reading, GMON_CXX_BACK_REFERENCE);
		else if (take(reading, "I"))
			is_read = skip(reading, GMON_CXX_TEMPLATE_ARGUMENTS);
		else if (take(reading, "B") || take(reading, "WP") || take(reading, "W"))
			is_read = skip_identifier(reading);
		else
			is_read = gmon_cxx_take_identifier(&reading->cursor, &reading->class_name);
	} while (is_read && is_nested && !take(reading, "E"));
	return is_read;
}

static bool read_constructor(struct reading *reading, const char *prefix)
{
	bool is_inherited = take(reading, "I");

	if (!take_one_of(reading, DIGITS) || (is_inherited && !skip_base_class(reading)))
		return false;
	write_scoped(reading, prefix);
	write_word(reading, reading->class_name);
	return reading->class_name.length;
}

/* Modules, and the marks of static functions and of constrained friends. */
static bool skip_linkage(struct reading *reading)
{
	for (;;) {
		if (take(reading, "WP") || take(reading, "W")) {
			if (!skip_identifier(reading))
				return false;
		} else if (!take_one_of(reading, "LF")) {
			return true;
		}
	}
}

static bool read_unqualified_name(struct reading *reading)
{
	if (take(reading, "St")) {
		write_scoped(reading, "std");
	} else if (take(reading, "S")) {
		if (read_standard_class(reading))
			return true;
		/* Only a local name can refer back, and only to its function's module. */
		if (!skip(reading, GMON_CXX_BACK_REFERENCE))
			return false;
	}
	if (!skip_linkage(reading))
		return false;
	if (is_digit(*reading->cursor.at))
		return read_identifier(reading, "");
	if (take(reading, "C"))
		return read_constructor(reading, "");
	if (take(reading, "D"))
		return read_constructor(reading, "~");
	if (take(reading, "Ut"))
		return read_numbered(reading, "unnamed type");
	if (take(reading, "Ul"))
		return skip(reading, GMON_CXX_TEMPLATE_ARGUMENTS) &&
		       read_numbered(reading, "lambda");
	return read_operator(reading);
}

static bool skip_tags_and_arguments(struct reading *reading)
{
	while (take(reading, "B"))
		if (!skip_identifier(reading))
			return false;
	while (take(reading, "I"))
		if (!skip(reading, GMON_CXX_TEMPLATE_ARGUMENTS))
			return false;
	return true;
}

static bool read_name(struct reading *reading)
{
	if (!take(reading, "N"))
		return read_unqualified_name(reading);
	reading->cursor.at += strspn(reading->cursor.at, "rVKROH");
	do {
		if (!read_unqualified_name(reading) || !skip_tags_and_arguments(reading))
			return false;
		/* It follows a variable whose initializer has a lambda. */
		take(reading, "M");
	} while (!take(reading, "E"));
	return true;
}

static bool skip_signature(struct reading *reading)
{
	return skip_tags_and_arguments(reading) && skip(reading, GMON_CXX_OPTIONAL_DISCRIMINATOR) &&
	       skip(reading, GMON_CXX_SIGNATURE);
}

static bool read_local_name(struct reading *reading)
{
	const char *at = reading->cursor.at;
	bool is_in_default_argument = at[0] == 'd' && (at[1] == '_' || is_digit(at[1]));

	if (is_in_default_argument &&
	    !(take(reading, "d") && read_numbered(reading, "default arg")))
		return false;
	return read_name(reading);
}

/* What the compiler makes for a function or a variable goes by the name of that. */
static bool skip_special_prefix(struct reading *reading)
{
	if (take(reading, "GTt") || take(reading, "GTn") || take(reading, "GA") ||
	    take(reading, "TH") || take(reading, "TW"))
		return true;

	/* A covariant thunk adjusts the result as well as "this". */
	bool is_covariant = take(reading, "Tc");

	if (is_covariant && !skip(reading, GMON_CXX_CALL_OFFSET))
		return false;
	return !(is_covariant || take(reading, "T")) || skip(reading, GMON_CXX_CALL_OFFSET);
}

static bool read_module_initializer(struct reading *reading)
{
	while (take(reading, "WP") || take(reading, "W"))
		if (!read_identifier(reading, ""))
			return false;
	write_scoped(reading, "{initializer}");
	return true;
}

/* A local name is Z, its function with the signature, E and its own name.  They can nest. */
static bool read_encoding(struct reading *reading)
{
	size_t enclosing_functions = 0;

	if (take(reading, "GI"))
		return read_module_initializer(reading);
	if (!skip_special_prefix(reading))
		return false;
	while (take(reading, "Z"))
		enclosing_functions++;
	if (!read_name(reading))
		return false;
	while (enclosing_functions--)
		if (!skip_signature(reading) || !take(reading, "E") || !read_local_name(reading))
			return false;
	return true;
}

enum extent { NOT_THE_NAME, THE_NAME, THE_WHOLE_SYMBOL };

static enum extent read_symbol(struct gmon_source_name *name, const char *encoding,
			       unsigned assumptions)
{
	struct reading reading = { { encoding, assumptions }, name, { "", 0 } };

	gmon_name_clear(name);
	if (!read_encoding(&reading))
		return NOT_THE_NAME;
	return skip_signature(&reading) && *reading.cursor.at != 'E' ? THE_WHOLE_SYMBOL : THE_NAME;
}

/*
 * The first assumptions that get furthest win.  So a signature from a later grammar than ours does
 * no harm to the name before it.
 */
void gmon_cxx_name_of(struct gmon_source_name *name, const char *encoding)
{
	enum extent furthest = NOT_THE_NAME;
	unsigned best = 0;

	for (unsigned assumptions = 0; assumptions <= GMON_CXX_ALL_ASSUMPTIONS; assumptions++) {
		enum extent extent = read_symbol(name, encoding, assumptions);

		if (extent == THE_WHOLE_SYMBOL)
			return;
		if (extent > furthest) {
			furthest = extent;
			best = assumptions;
		}
	}
	if (read_symbol(name, encoding, best) == NOT_THE_NAME)
		name->is_incomplete = true;
}
