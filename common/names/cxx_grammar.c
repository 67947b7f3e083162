/* SPDX-License-Identifier: MIT */
/*
 * A rule is a table of alternatives, of which the first that fits the next letters is taken.
 * Each lists the rules that follow those letters.  The rules that are still to come wait on a
 * stack of fixed size, so nothing recurses.  The tables accept more than the ABI does, where that
 * makes them shorter and moves no boundary.
 */
#include "common/names/cxx_grammar.h"

#include <stdint.h>
#include <string.h>

#include "common/names/cxx_operators.h"

#define DIGITS "0123456789"

/* Each level of nested templates leaves up to four rules pending. */
enum { MOST_PENDING_RULES = 4096, MOST_FOLLOWING_RULES = 5 };

/* A name in the plural is a list, with the letter that closes it. */
enum rule {
	NO_RULE,
	ENCODING,
	SIGNATURE,
	CALL_OFFSET,
	NAME,
	NESTED_QUALIFIERS,
	NESTED_NAMES,
	UNQUALIFIED_NAME,
	OPERATOR_NAME,
	LOCAL_ENTITY,
	OPTIONAL_TAGS,
	BOUND_NAMES,
	TYPE,
	TYPE_AFTER_D,
	TYPES,
	DIMENSION,
	FLOAT_SUFFIX,
	TEMPLATE_PARAMETER,
	OPTIONAL_ARGUMENTS,
	ARGUMENTS,
	ARGUMENT,
	LITERAL,
	EXPRESSION,
	EXPRESSIONS,
	CAST_OPERANDS,
	PLACEMENTS,
	INITIALIZER,
	SCOPED_NAME,
	SCOPES,
	BASE_NAME,
	REQUIRES_PARAMETERS,
	REQUIREMENTS,
	/* These have code in place of a table. */
	IDENTIFIER,
	ONE_DIGIT,
	OPTIONAL_NUMBER,
	OPTIONAL_CV,
	OPTIONAL_DISCRIMINATOR,
	BACK_REFERENCE,
	VALUE,
	UNDERSCORE,
	LETTER_E,
	LETTER_P,
	OPERATOR_CODE,
	OPERATION,
};

enum test {
	END_OF_TABLE,
	CODE, /* The letters come next, and are taken. */
	ONE_OF, /* One of the letters comes next, and is taken. */
	BEFORE, /* One of the letters comes next, and is left. */
	BEFORE_END, /* The same, or the symbol ends. */
	CODE_BEFORE_DIGIT, /* The letters are taken, and the digit is left. */
	ABI_SCOPES, /* A digit comes next, and the scopes are not GCC's. */
	ENUM_OF_MODULE, /* A back reference, an identifier and a value come next. */
	OTHERWISE,
};

struct alternative {
	unsigned char test;
	char letters[23];
	unsigned char following[MOST_FOLLOWING_RULES];
};

/* clang-format off */
#define RULE(...) (const struct alternative[]){ __VA_ARGS__, { END_OF_TABLE, "", { NO_RULE } } }
#define NOTHING { NO_RULE }

static const struct alternative *const rules[IDENTIFIER] = {
	[ENCODING] = RULE(
		{ CODE, "Tc", { CALL_OFFSET, CALL_OFFSET, ENCODING } },	/* covariant thunk */
		{ CODE, "TA", { ARGUMENT } },		/* template parameter object */
		{ CODE, "TV", { TYPE } },		/* virtual table */
		{ CODE, "TT", { TYPE } },		/* table of virtual tables */
		{ CODE, "TI", { TYPE } },		/* typeinfo */
		{ CODE, "TS", { TYPE } },		/* typeinfo name */
		{ CODE, "TH", { NAME } },		/* thread_local initializer */
		{ CODE, "TW", { NAME } },		/* thread_local wrapper */
		{ CODE, "T", { CALL_OFFSET, ENCODING } },	/* thunk */
		{ CODE, "GV", { NAME } },		/* guard variable */
		{ CODE, "GR", { NAME, BACK_REFERENCE } },	/* temporary */
		{ CODE, "GTt", { ENCODING } },		/* transaction-safe entry */
		{ OTHERWISE, "", { NAME, SIGNATURE } }),
	[SIGNATURE] = RULE(
		{ BEFORE_END, "E.@ ", NOTHING },
		{ CODE, "Ua", { IDENTIFIER, OPTIONAL_ARGUMENTS, SIGNATURE } },	/* enable_if */
		{ CODE, "Q", { EXPRESSION } },		/* requires-clause */
		{ OTHERWISE, "", { TYPE, SIGNATURE } }),
	[CALL_OFFSET] = RULE(
		{ CODE, "h", { OPTIONAL_NUMBER, UNDERSCORE } },
		{ CODE, "v", { OPTIONAL_NUMBER, UNDERSCORE, OPTIONAL_NUMBER, UNDERSCORE } }),

	[NAME] = RULE(
		{ CODE, "N", { NESTED_QUALIFIERS } },
		{ CODE, "Z", { ENCODING, LETTER_E, LOCAL_ENTITY, OPTIONAL_DISCRIMINATOR } },
		{ CODE, "St", { UNQUALIFIED_NAME, OPTIONAL_TAGS, OPTIONAL_ARGUMENTS } },
		{ CODE, "S", { BACK_REFERENCE, OPTIONAL_TAGS, OPTIONAL_ARGUMENTS } },
		{ OTHERWISE, "", { UNQUALIFIED_NAME, OPTIONAL_TAGS, OPTIONAL_ARGUMENTS } }),
	[NESTED_QUALIFIERS] = RULE(
		{ ONE_OF, "rVKROH", { NESTED_QUALIFIERS } },	/* H is an explicit "this" */
		{ OTHERWISE, "", { NESTED_NAMES } }),
	[NESTED_NAMES] = RULE(
		{ CODE, "E", NOTHING },
		{ CODE, "I", { ARGUMENTS, NESTED_NAMES } },
		{ CODE, "B", { IDENTIFIER, NESTED_NAMES } },	/* ABI tag */
		{ CODE, "M", { NESTED_NAMES } },	/* the variable that a lambda initializes */
		{ CODE, "S", { BACK_REFERENCE, NESTED_NAMES } },
		{ BEFORE, "T", { TYPE, NESTED_NAMES } },	/* template parameter */
		{ CODE, "Dt", { EXPRESSION, LETTER_E, NESTED_NAMES } },	/* decltype */
		{ CODE, "DT", { EXPRESSION, LETTER_E, NESTED_NAMES } },
		{ OTHERWISE, "", { UNQUALIFIED_NAME, NESTED_NAMES } }),
	[UNQUALIFIED_NAME] = RULE(
		{ BEFORE, DIGITS, { IDENTIFIER } },
		{ CODE, "L", { UNQUALIFIED_NAME, OPTIONAL_DISCRIMINATOR } },	/* static */
		{ CODE, "F", { UNQUALIFIED_NAME } },	/* constrained friend */
		{ CODE, "WP", { IDENTIFIER, UNQUALIFIED_NAME } },	/* module partition */
		{ CODE, "W", { IDENTIFIER, UNQUALIFIED_NAME } },	/* module */
		{ CODE, "CI", { ONE_DIGIT, TYPE } },	/* inherited constructor */
		{ CODE, "C", { ONE_DIGIT } },		/* constructor */
		{ CODE_BEFORE_DIGIT, "D", { ONE_DIGIT } },	/* destructor */
		{ CODE, "DC", { BOUND_NAMES } },	/* structured binding */
		{ CODE, "Ut", { OPTIONAL_NUMBER, UNDERSCORE } },	/* unnamed type */
		{ CODE, "Ub", { OPTIONAL_NUMBER, UNDERSCORE } },	/* block */
		{ CODE, "Ul", { ARGUMENTS, OPTIONAL_NUMBER, UNDERSCORE } },	/* lambda */
		{ CODE, "on", { OPERATOR_NAME } },
		{ OTHERWISE, "", { OPERATOR_NAME } }),
	[OPERATOR_NAME] = RULE(
		{ CODE, "cv", { TYPE } },		/* conversion */
		{ CODE, "li", { IDENTIFIER } },		/* literal */
		{ CODE, "v", { ONE_DIGIT, IDENTIFIER } },	/* a vendor's */
		{ OTHERWISE, "", { OPERATOR_CODE } }),
	[LOCAL_ENTITY] = RULE(
		{ CODE, "s", NOTHING },			/* string literal */
		{ CODE, "d_", { NAME } },		/* in a default argument */
		{ CODE_BEFORE_DIGIT, "d", { OPTIONAL_NUMBER, UNDERSCORE, NAME } },
		{ OTHERWISE, "", { NAME } }),
	[OPTIONAL_TAGS] = RULE(
		{ CODE, "B", { IDENTIFIER, OPTIONAL_TAGS } },
		{ OTHERWISE, "", NOTHING }),
	[BOUND_NAMES] = RULE(
		{ CODE, "E", NOTHING },
		{ OTHERWISE, "", { IDENTIFIER, BOUND_NAMES } }),

	[TYPE] = RULE(
		{ BEFORE, DIGITS "NZSW", { NAME } },
		{ ONE_OF, "vwbcahstijlmxynofdegz", NOTHING },	/* built in */
		{ ONE_OF, "rVKPROCG", { TYPE } },	/* qualified, pointer, reference, complex */
		{ CODE, "FY", { TYPES } },		/* extern "C" function */
		{ CODE, "F", { TYPES } },		/* function */
		{ CODE, "A", { DIMENSION, TYPE } },	/* array */
		{ CODE, "M", { TYPE, TYPE } },		/* pointer to member */
		{ CODE, "Ts", { NAME } },		/* struct */
		{ CODE, "Tu", { NAME } },		/* union */
		{ CODE, "Te", { NAME } },		/* enum */
		{ CODE, "T", { TEMPLATE_PARAMETER, OPTIONAL_ARGUMENTS } },
		{ CODE, "u", { IDENTIFIER, OPTIONAL_ARGUMENTS } },	/* a vendor's type */
		{ CODE_BEFORE_DIGIT, "U", { IDENTIFIER, OPTIONAL_ARGUMENTS, TYPE } },	/* qualifier */
		{ BEFORE, "U", { NAME } },		/* lambda or unnamed type */
		{ CODE, "D", { TYPE_AFTER_D } }),
	[TYPE_AFTER_D] = RULE(
		{ ONE_OF, "defhisuacn", NOTHING },	/* built in */
		{ ONE_OF, "poxSAR", { TYPE } },	/* pack, noexcept, transaction-safe, fixed-point */
		{ ONE_OF, "tT", { EXPRESSION, LETTER_E } },	/* decltype */
		{ CODE, "O", { EXPRESSION, LETTER_E, TYPE } },	/* noexcept(...) */
		{ CODE, "w", { TYPES, TYPE } },		/* throw(...) */
		{ CODE, "F", { OPTIONAL_NUMBER, FLOAT_SUFFIX } },	/* _FloatN */
		{ ONE_OF, "BU", { DIMENSION } },	/* _BitInt */
		{ CODE, "v_", { EXPRESSION, UNDERSCORE, TYPE } },	/* vector */
		{ CODE, "v", { DIMENSION, TYPE } },
		{ ONE_OF, "kK", { NAME } },		/* constrained auto */
		{ CODE, "y", { TYPE, EXPRESSION } }),	/* pack indexing */
	[TYPES] = RULE(
		{ CODE, "E", NOTHING },
		{ CODE, "RE", NOTHING },		/* after a function's & or && */
		{ CODE, "OE", NOTHING },
		{ OTHERWISE, "", { TYPE, TYPES } }),
	[DIMENSION] = RULE(
		{ BEFORE, DIGITS "_", { OPTIONAL_NUMBER, UNDERSCORE } },
		{ OTHERWISE, "", { EXPRESSION, UNDERSCORE } }),
	[FLOAT_SUFFIX] = RULE(
		{ ONE_OF, "_xb", NOTHING }),
	[TEMPLATE_PARAMETER] = RULE(
		{ CODE, "L", { OPTIONAL_NUMBER, UNDERSCORE, OPTIONAL_NUMBER, UNDERSCORE } },
		{ OTHERWISE, "", { OPTIONAL_NUMBER, UNDERSCORE } }),

	[OPTIONAL_ARGUMENTS] = RULE(
		{ CODE, "I", { ARGUMENTS } },
		{ OTHERWISE, "", NOTHING }),
	[ARGUMENTS] = RULE(
		{ CODE, "E", NOTHING },
		{ OTHERWISE, "", { ARGUMENT, ARGUMENTS } }),
	/* A parameter's declaration may come before its argument, and counts as one here. */
	[ARGUMENT] = RULE(
		{ CODE, "X", { EXPRESSION, LETTER_E } },
		{ CODE, "L", { LITERAL } },
		{ ONE_OF, "JI", { ARGUMENTS } },	/* pack */
		{ CODE, "Q", { EXPRESSION } },		/* requires-clause */
		{ CODE, "Ty", NOTHING },		/* typename T */
		{ CODE, "Tk", { NAME } },		/* Concept T */
		{ CODE, "Tn", { TYPE } },		/* int N */
		{ CODE, "Tt", { ARGUMENTS } },		/* template <...> class T */
		{ CODE, "Tp", { ARGUMENT } },		/* a pack of any of those */
		{ OTHERWISE, "", { TYPE } }),
	[LITERAL] = RULE(
		{ CODE, "_Z", { ENCODING, LETTER_E } },
		{ ENUM_OF_MODULE, "", { NAME, IDENTIFIER, VALUE, LETTER_E } },
		{ OTHERWISE, "", { TYPE, VALUE, LETTER_E } }),

	[EXPRESSION] = RULE(
		{ CODE, "L", { LITERAL } },
		{ CODE, "T", { TEMPLATE_PARAMETER, OPTIONAL_ARGUMENTS } },
		{ BEFORE, DIGITS, { BASE_NAME } },
		{ CODE, "sr", { SCOPED_NAME } },
		{ CODE, "gs", { EXPRESSION } },		/* a leading :: */
		{ CODE, "on", { OPERATOR_NAME, OPTIONAL_ARGUMENTS } },
		{ CODE, "dn", { TYPE } },		/* ~T */
		{ CODE, "fpT", NOTHING },		/* this */
		{ CODE, "fp", { OPTIONAL_CV, OPTIONAL_NUMBER, UNDERSCORE } },	/* parameter */
		{ CODE_BEFORE_DIGIT, "fL",
		  { OPTIONAL_NUMBER, LETTER_P, OPTIONAL_CV, OPTIONAL_NUMBER, UNDERSCORE } },
		{ CODE, "fl", { OPERATOR_CODE, EXPRESSION } },	/* folds */
		{ CODE, "fr", { OPERATOR_CODE, EXPRESSION } },
		{ CODE, "fL", { OPERATOR_CODE, EXPRESSION, EXPRESSION } },
		{ CODE, "fR", { OPERATOR_CODE, EXPRESSION, EXPRESSION } },
		{ CODE, "pp_", { EXPRESSION } },	/* ++x */
		{ CODE, "mm_", { EXPRESSION } },	/* --x */
		{ CODE, "cl", { EXPRESSIONS } },	/* f(...) */
		{ CODE, "cp", { EXPRESSIONS } },	/* (f)(...) */
		{ CODE, "cv", { TYPE, CAST_OPERANDS } },	/* T(...) */
		{ CODE, "tl", { TYPE, EXPRESSIONS } },	/* T{...} */
		{ CODE, "il", { EXPRESSIONS } },	/* {...} */
		{ CODE, "di", { IDENTIFIER, EXPRESSION } },	/* .name = x */
		{ CODE, "dx", { EXPRESSION, EXPRESSION } },	/* [i] = x */
		{ CODE, "dX", { EXPRESSION, EXPRESSION, EXPRESSION } },	/* [i ... j] = x */
		{ CODE, "nw", { PLACEMENTS, TYPE, INITIALIZER } },	/* new */
		{ CODE, "na", { PLACEMENTS, TYPE, INITIALIZER } },	/* new[] */
		{ CODE, "dc", { TYPE, EXPRESSION } },	/* dynamic_cast */
		{ CODE, "sc", { TYPE, EXPRESSION } },	/* static_cast */
		{ CODE, "cc", { TYPE, EXPRESSION } },	/* const_cast */
		{ CODE, "rc", { TYPE, EXPRESSION } },	/* reinterpret_cast */
		{ CODE, "ti", { TYPE } },		/* typeid */
		{ CODE, "te", { EXPRESSION } },
		{ CODE, "st", { TYPE } },		/* sizeof */
		{ CODE, "sz", { EXPRESSION } },
		{ CODE, "at", { TYPE } },		/* alignof */
		{ CODE, "az", { EXPRESSION } },
		{ CODE, "nx", { EXPRESSION } },		/* noexcept */
		{ CODE, "dt", { EXPRESSION, EXPRESSION } },	/* x.name */
		{ CODE, "sZ", { EXPRESSION } },		/* sizeof... */
		{ CODE, "sP", { ARGUMENTS } },
		{ CODE, "sp", { EXPRESSION } },		/* x... */
		{ CODE, "sy", { EXPRESSION, EXPRESSION } },	/* x...[i] */
		{ CODE, "tw", { EXPRESSION } },		/* throw */
		{ CODE, "tr", NOTHING },
		{ CODE, "so", { TYPE, EXPRESSION, VALUE, LETTER_E } },	/* subobject */
		{ CODE, "mc", { TYPE, EXPRESSION, VALUE, LETTER_E } },	/* member pointer cast */
		{ CODE, "rq", { REQUIREMENTS } },	/* requires */
		{ CODE, "rQ", { REQUIRES_PARAMETERS, REQUIREMENTS } },
		{ CODE, "u", { IDENTIFIER, ARGUMENTS } },	/* a vendor's */
		{ CODE, "v1", { IDENTIFIER, ARGUMENT } },
		{ OTHERWISE, "", { OPERATION } }),
	[EXPRESSIONS] = RULE(
		{ CODE, "E", NOTHING },
		{ OTHERWISE, "", { EXPRESSION, EXPRESSIONS } }),
	[CAST_OPERANDS] = RULE(
		{ CODE, "_", { EXPRESSIONS } },
		{ OTHERWISE, "", { EXPRESSION } }),
	[PLACEMENTS] = RULE(
		{ CODE, "_", NOTHING },
		{ OTHERWISE, "", { EXPRESSION, PLACEMENTS } }),
	[INITIALIZER] = RULE(
		{ CODE, "E", NOTHING },
		{ CODE, "pi", { EXPRESSIONS } },
		{ CODE, "il", { EXPRESSIONS } }),
	[SCOPED_NAME] = RULE(
		{ ABI_SCOPES, "", { SCOPES, BASE_NAME } },
		{ OTHERWISE, "", { TYPE, BASE_NAME } }),
	[SCOPES] = RULE(
		{ CODE, "E", NOTHING },
		{ OTHERWISE, "", { IDENTIFIER, OPTIONAL_TAGS, OPTIONAL_ARGUMENTS, SCOPES } }),
	[BASE_NAME] = RULE(
		{ CODE, "dn", { TYPE } },
		{ OTHERWISE, "", { UNQUALIFIED_NAME, OPTIONAL_TAGS, OPTIONAL_ARGUMENTS } }),
	[REQUIRES_PARAMETERS] = RULE(
		{ CODE, "_", NOTHING },
		{ OTHERWISE, "", { TYPE, REQUIRES_PARAMETERS } }),
	[REQUIREMENTS] = RULE(
		{ CODE, "E", NOTHING },
		{ ONE_OF, "XQ", { EXPRESSION, REQUIREMENTS } },
		{ CODE, "N", { REQUIREMENTS } },	/* noexcept */
		{ CODE, "R", { NAME, REQUIREMENTS } },	/* -> Concept */
		{ CODE, "T", { TYPE, REQUIREMENTS } }),
};
/* clang-format on */

struct walk {
	struct gmon_cxx_cursor *cursor;
	unsigned char pending[MOST_PENDING_RULES]; /* the next is the last */
	size_t pending_count;
};

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static bool is_one_of(char c, const char *letters)
{
	return c && strchr(letters, c);
}

bool gmon_cxx_take(struct gmon_cxx_cursor *cursor, const char *code)
{
	const char *at = cursor->at;

	while (*code)
		if (*at++ != *code++)
			return false;
	cursor->at = at;
	return true;
}

bool gmon_cxx_take_one_of(struct gmon_cxx_cursor *cursor, const char *letters)
{
	if (!is_one_of(*cursor->at, letters))
		return false;
	cursor->at++;
	return true;
}

bool gmon_cxx_take_identifier(struct gmon_cxx_cursor *cursor, struct gmon_cxx_word *identifier)
{
	size_t length = 0;

	for (; is_digit(*cursor->at); cursor->at++) {
		if (length >= SIZE_MAX / 10)
			return false;
		length = 10 * length + (size_t)(*cursor->at - '0');
	}
	if (!length || strnlen(cursor->at, length) < length)
		return false;
	*identifier = (struct gmon_cxx_word){ cursor->at, length };
	cursor->at += length;
	return true;
}

static void skip_any_of(struct gmon_cxx_cursor *cursor, const char *letters)
{
	cursor->at += strspn(cursor->at, letters);
}

/* A discriminator tells local things of one name apart: _0 to _9, then __10_ and so on. */
static bool skip_discriminator(struct gmon_cxx_cursor *cursor)
{
	const char *at = cursor->at;

	if (at[0] == '_' && is_digit(at[1])) {
		cursor->at += 2;
	} else if (at[0] == '_' && at[1] == '_' && is_digit(at[2])) {
		cursor->at += 2;
		skip_any_of(cursor, DIGITS);
		return gmon_cxx_take(cursor, "_");
	}
	return true;
}

/* A letter for std or one of its classes, or a number in base 36. */
static bool skip_back_reference(struct gmon_cxx_cursor *cursor)
{
	if (gmon_cxx_take_one_of(cursor, "tabsiod"))
		return true;
	skip_any_of(cursor, DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
	return gmon_cxx_take(cursor, "_");
}

static bool is_named_value(struct gmon_cxx_cursor ahead)
{
	struct gmon_cxx_word unused;

	if (!gmon_cxx_take(&ahead, "S") || gmon_cxx_take(&ahead, "t") ||
	    !skip_back_reference(&ahead) || !gmon_cxx_take_identifier(&ahead, &unused))
		return false;

	size_t length = strspn(ahead.at, "n" DIGITS);

	return length && ahead.at[length] == 'E';
}

static bool push(struct walk *walk, enum rule rule)
{
	if (walk->pending_count == MOST_PENDING_RULES)
		return false;
	walk->pending[walk->pending_count++] = (unsigned char)rule;
	return true;
}

static bool take_operator(struct walk *walk, bool has_operands)
{
	const struct gmon_cxx_operator *found = gmon_cxx_operator_at(walk->cursor->at);

	if (!found)
		return false;
	walk->cursor->at += strlen(found->code);
	for (unsigned i = 0; has_operands && i < found->operands; i++)
		if (!push(walk, EXPRESSION))
			return false;
	return true;
}

static bool passes_test(struct gmon_cxx_cursor *cursor, const struct alternative *alternative)
{
	const char *letters = alternative->letters;
	struct gmon_cxx_cursor ahead = *cursor;

	switch (alternative->test) {
	case CODE:
		return gmon_cxx_take(cursor, letters);
	case ONE_OF:
		return gmon_cxx_take_one_of(cursor, letters);
	case BEFORE:
		return is_one_of(*cursor->at, letters);
	case BEFORE_END:
		return !*cursor->at || is_one_of(*cursor->at, letters);
	case CODE_BEFORE_DIGIT:
		return gmon_cxx_take(&ahead, letters) && is_digit(*ahead.at) &&
		       gmon_cxx_take(cursor, letters);
	case ABI_SCOPES:
		return is_digit(*cursor->at) && !(cursor->assumptions & GMON_CXX_GCC_SCOPES);
	case ENUM_OF_MODULE:
		return (cursor->assumptions & GMON_CXX_ENUMS_OF_MODULES) && is_named_value(ahead);
	default:
		return true;
	}
}

static bool choose_alternative(struct walk *walk, const struct alternative *alternative)
{
	while (alternative->test != END_OF_TABLE && !passes_test(walk->cursor, alternative))
		alternative++;
	for (size_t i = MOST_FOLLOWING_RULES; i--;)
		if (alternative->following[i] != NO_RULE && !push(walk, alternative->following[i]))
			return false;
	return alternative->test != END_OF_TABLE;
}

static bool apply(struct walk *walk, enum rule rule)
{
	struct gmon_cxx_cursor *cursor = walk->cursor;
	struct gmon_cxx_word unused;

	switch (rule) {
	case IDENTIFIER:
		return gmon_cxx_take_identifier(cursor, &unused);
	case ONE_DIGIT:
		return gmon_cxx_take_one_of(cursor, DIGITS);
	case OPTIONAL_NUMBER:
		gmon_cxx_take(cursor, "n");
		skip_any_of(cursor, DIGITS);
		return true;
	case OPTIONAL_CV:
		skip_any_of(cursor, "rVK");
		return true;
	case OPTIONAL_DISCRIMINATOR:
		return skip_discriminator(cursor);
	case BACK_REFERENCE:
		return skip_back_reference(cursor);
	case VALUE: /* Integers, floats in hexadecimal, and the path to a subobject. */
		skip_any_of(cursor, DIGITS "abcdefnp_");
		return true;
	case UNDERSCORE:
		return gmon_cxx_take(cursor, "_");
	case LETTER_E:
		return gmon_cxx_take(cursor, "E");
	case LETTER_P:
		return gmon_cxx_take(cursor, "p");
	case OPERATOR_CODE:
	case OPERATION:
		return take_operator(walk, rule == OPERATION);
	default:
		return choose_alternative(walk, rules[rule]);
	}
}

bool gmon_cxx_skip(struct gmon_cxx_cursor *cursor, enum gmon_cxx_part part)
{
	static const unsigned char first_rules[] = {
		[GMON_CXX_TYPE] = TYPE,
		[GMON_CXX_TEMPLATE_ARGUMENTS] = ARGUMENTS,
		[GMON_CXX_SIGNATURE] = SIGNATURE,
		[GMON_CXX_CALL_OFFSET] = CALL_OFFSET,
		[GMON_CXX_BACK_REFERENCE] = BACK_REFERENCE,
		[GMON_CXX_OPTIONAL_DISCRIMINATOR] = OPTIONAL_DISCRIMINATOR,
	};
	struct walk walk;

	walk.cursor = cursor;
	walk.pending[0] = first_rules[part];
	walk.pending_count = 1;
	while (walk.pending_count)
		if (!apply(&walk, walk.pending[--walk.pending_count]))
			return false;
	return true;
}
