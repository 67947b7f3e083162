/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The mon.out of System V, which has counts but no callers. */
#ifndef INPUT_MON_OUT_H
#define INPUT_MON_OUT_H

#include "input/cursor.h"

struct error *mon_out_read(struct cursor *cursor, struct classic_file *file);

#endif
