/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A histogram's bin may cover several functions or lines.  They share it by their bytes in it. */
#ifndef QUERY_BINS_H
#define QUERY_BINS_H

#include "query/stacks.h"

/* Adds a sample of the model, whose frame is from a bin, as one sample for each location in it. */
void bin_share_out(struct stack_rewriter *rewriter, const struct sample *bin);

#endif
