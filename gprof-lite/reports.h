/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sends each report to its place, in the order that scripts expect. */
#ifndef REPORTS_H
#define REPORTS_H

#include "results.h"

/* With --per-thread, it turns the results to each thread in turn. */
struct error *reports_write(struct results *results);

#endif
