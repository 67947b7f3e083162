/* SPDX-License-Identifier: MIT */
#include "os/control_lock.h"

#include <errno.h>
#include <pthread.h>

#include "os/linux/kernel.h"
#include "os/mutex.h"
#include "os/process.h"

static gmon_mutex mutex;

static struct holder {
	gmon_sigset mask;
	int cancel_state;
	int error_number;
} holder;

bool gmon_control_lock(void)
{
	struct holder self = { .error_number = errno };

	if (!gmon_process_is_owner())
		return false;
	self.mask = gmon_signals_block();
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &self.cancel_state);
	gmon_mutex_take(&mutex);
	holder = self;
	return true;
}

void gmon_control_unlock(void)
{
	struct holder self = holder;

	gmon_mutex_release(&mutex);
	gmon_signals_restore(self.mask);
	pthread_setcancelstate(self.cancel_state, NULL);
	errno = self.error_number;
}

void gmon_control_lock_reset(void)
{
	mutex = 0;
}
