/* SPDX-License-Identifier: MIT */
/* The functions of other modules that may be called where the code jumps to them. */
#ifndef GMON_RUN_IMPORTS_H
#define GMON_RUN_IMPORTS_H

#include "plan/survey.h"

/* The address of the pointer by which the jump reaches such a function, or 0. */
uint32_t callable_import_of(const struct survey *survey, const struct instruction *jump);

#endif
