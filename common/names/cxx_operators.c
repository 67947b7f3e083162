/* SPDX-License-Identifier: MIT */
#include "common/names/cxx_operators.h"

#include <stddef.h>

static const struct gmon_cxx_operator operators[] = {
	{ "nw", " new", 0 },	  { "na", " new[]", 0 },    { "dl", " delete", 1 },
	{ "da", " delete[]", 1 }, { "aw", " co_await", 1 }, { "ps", "+", 1 },
	{ "ng", "-", 1 },	  { "ad", "&", 1 },	    { "de", "*", 1 },
	{ "co", "~", 1 },	  { "pl", "+", 2 },	    { "mi", "-", 2 },
	{ "ml", "*", 2 },	  { "dv", "/", 2 },	    { "rm", "%", 2 },
	{ "an", "&", 2 },	  { "or", "|", 2 },	    { "eo", "^", 2 },
	{ "aS", "=", 2 },	  { "pL", "+=", 2 },	    { "mI", "-=", 2 },
	{ "mL", "*=", 2 },	  { "dV", "/=", 2 },	    { "rM", "%=", 2 },
	{ "aN", "&=", 2 },	  { "oR", "|=", 2 },	    { "eO", "^=", 2 },
	{ "ls", "<<", 2 },	  { "rs", ">>", 2 },	    { "lS", "<<=", 2 },
	{ "rS", ">>=", 2 },	  { "eq", "==", 2 },	    { "ne", "!=", 2 },
	{ "lt", "<", 2 },	  { "gt", ">", 2 },	    { "le", "<=", 2 },
	{ "ge", ">=", 2 },	  { "ss", "<=>", 2 },	    { "nt", "!", 1 },
	{ "aa", "&&", 2 },	  { "oo", "||", 2 },	    { "pp", "++", 1 },
	{ "mm", "--", 1 },	  { "cm", ",", 2 },	    { "pm", "->*", 2 },
	{ "pt", "->", 2 },	  { "cl", "()", 0 },	    { "ix", "[]", 2 },
	{ "qu", "?", 3 },	  { "ds", ".*", 2 },
};

const struct gmon_cxx_operator *gmon_cxx_operator_at(const char *text)
{
	for (size_t i = 0; i < sizeof(operators) / sizeof(*operators); i++)
		if (text[0] == operators[i].code[0] && text[1] == operators[i].code[1])
			return &operators[i];
	return NULL;
}
