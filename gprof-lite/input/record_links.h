/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Ties the chunks of one process together. */
#ifndef INPUT_RECORD_LINKS_H
#define INPUT_RECORD_LINKS_H

#include "input/record_chunks.h"

/*
 * Pins all addresses to their modules, and gives each thread its nodes.  Whatever refers to nothing
 * becomes unknown or is dropped.  Returns whether there was none of that.
 */
bool process_link(struct process *process);

#endif
