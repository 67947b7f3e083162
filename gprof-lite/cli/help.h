/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --help, which Bash completion reads too. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "output/printer.h"

void help_write(struct printer *out);

#endif
