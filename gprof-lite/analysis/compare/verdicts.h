/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Decides which changes are more than noise.  Each figure is first judged by itself; see
 * witnesses.h.  What is proven so may then prove the figures that it is a part of, which is how
 * main is marked, although no code outside it can tell the machine's speed.  That second step marks
 * nothing unless the first has, so it adds no false alarms.
 */
#ifndef ANALYSIS_COMPARE_VERDICTS_H
#define ANALYSIS_COMPARE_VERDICTS_H

#include "analysis/compare/pairing.h"

void verdicts_give(struct pairing *pairing);

#endif
