/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Judges figures against the machine's speed, which single runs can tell only from other code.  A
 * witness is a function that is large enough to show that speed, and whose calls have hardly
 * changed.  The machine does not slow all code alike, so a figure must have changed by more than
 * any witness, and also by more than the rest: all steady code taken together.
 */
#ifndef ANALYSIS_COMPARE_WITNESSES_H
#define ANALYSIS_COMPARE_WITNESSES_H

#include "analysis/compare/noise.h"
#include "analysis/compare/pairing.h"

/* Whether code of that cost is enough to show the machine's speed. */
bool shows_speed(const struct pairing *pairing, const struct figure *figure);

/* Marks self costs, and then the whole. */
void witnesses_judge_selves(struct pairing *pairing, const struct noise *noise);

/*
 * Marks totals, each by the code outside it: what is inside may have changed with it.  Returns the
 * steady code outside each change, for the caller to free.
 */
struct figure *witnesses_judge_totals(struct pairing *pairing, const struct noise *of_selves,
				      const struct noise *of_totals);

#endif
