/* SPDX-License-Identifier: MIT */
/* The two-letter codes that the Itanium C++ ABI has for operators. */
#ifndef GMON_NAMES_CXX_OPERATORS_H
#define GMON_NAMES_CXX_OPERATORS_H

struct gmon_cxx_operator {
	char code[3];
	char spelling[10]; /* what follows the word "operator" */
	unsigned char operands; /* 0 where an expression with it has a form of its own */
};

/* The operator whose code the text starts with, or NULL. */
const struct gmon_cxx_operator *gmon_cxx_operator_at(const char *text);

#endif
