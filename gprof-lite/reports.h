/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Sends each report to its place, in the order that scripts expect. */
#ifndef REPORTS_H
#define REPORTS_H

#include "results.h"

struct error *reports_write(const struct results *results);

#endif
