/* SPDX-License-Identifier: MIT */
/* An allocator that takes a lock, as most do. */
#include <pthread.h>
#include <stdlib.h>

void *__libc_malloc(size_t size);

void *malloc(size_t size)
{
	static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

	pthread_mutex_lock(&mutex);

	void *block = __libc_malloc(size);

	pthread_mutex_unlock(&mutex);
	return block;
}

int main(void)
{
	void *volatile block = malloc(1);

	free(block);
	return 0;
}
