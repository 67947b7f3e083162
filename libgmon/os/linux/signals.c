/* SPDX-License-Identifier: MIT */
#include "os/signals.h"

#include "common/linux/signal_mask.h"
#include "signal_context.h"

GMON_HOOK_PATH gmon_sigset gmon_signals_block(void)
{
	return gmon_mask_block_all();
}

GMON_HOOK_PATH void gmon_signals_restore(gmon_sigset mask)
{
	gmon_mask_restore(mask);
}

bool gmon_is_signal_return(const void *code)
{
	return gmon_code_is_signal_return(code);
}
