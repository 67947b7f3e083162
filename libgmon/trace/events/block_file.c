/* SPDX-License-Identifier: MIT */
#include "trace/events/block_file.h"

#include <errno.h>
#include <inttypes.h>

#include "base/message.h"
#include "base/settings.h"
#include "os/file.h"
#include "os/kept_file.h"
#include "os/process.h"
#include "record/live_file.h"
#include "trace/process/process_trace.h"

static struct gmon_kept_file file;
static bool exists, is_closed;
static uint64_t size, position;

/* The offsets of the latest blocks are kept, so that the file can be cut back to one. */
enum { MOST_GIVEN_UP = 256 };
static uint64_t starts[MOST_GIVEN_UP], block_count;

bool gmon_block_file_is_ring(void)
{
	return gmon_settings()->trace.ring_size;
}

bool gmon_block_file_has_room(void)
{
	uint64_t limit = gmon_settings()->trace.size;

	if (is_closed || gmon_block_file_is_ring() || size + GMON_BLOCK_SIZE <= limit)
		return !is_closed;
	is_closed = true;
	gmon_trace_flag(GMON_TRACE_FULL);
	if (limit)
		gmon_message("the trace has reached its limit of %" PRIu64
			     " KB; from here on it keeps only each thread's last events; "
			     "raise GMON_TRACE_SIZE, or set GMON_TRACE_RING or a filter",
			     limit >> 10);
	return false;
}

/* The next three return 0 or an error number. */

static int create(void)
{
	const char *record = gmon_live_file_path();

	if (!record)
		return ENOENT;

	size_t stem = strlen(record) - strlen(GMON_RECORD_SUFFIX);

	if (stem + sizeof(GMON_BLOCK_FILE_SUFFIX) > sizeof(file.path))
		return ENAMETOOLONG;
	memcpy(mempcpy(file.path, record, stem), GMON_BLOCK_FILE_SUFFIX,
	       sizeof(GMON_BLOCK_FILE_SUFFIX));

	int fd = gmon_kept_file_create(&file, file.path, false);

	exists = fd >= 0;
	return exists ? gmon_file_close(fd) : -fd;
}

static int write_block(int fd, const void *argument)
{
	const struct gmon_block *block = argument;

	return gmon_write_at(fd, GMON_BLOCKS_START + position, block, (size_t)block->size);
}

static int cut(int fd, const void *unused)
{
	(void)unused;
	return gmon_file_truncate(fd, GMON_BLOCKS_START + size);
}

/* On a full disk this frees some blocks, since the host and the record need the room more. */
static void give_up(int error)
{
	uint64_t count = block_count / 2 < MOST_GIVEN_UP ? block_count / 2 : MOST_GIVEN_UP;

	gmon_trace_flag(GMON_TRACE_UNWRITABLE);
	/* These errors may pass, and then only this block is lost. */
	if (error == EMFILE || error == ENFILE || error == ENOMEM)
		return;
	is_closed = true;
	/* If the live record is lost too, the user has been told already. */
	if (gmon_live_file_path())
		gmon_message(
			"cannot write %s: %s; from here on the trace keeps only each thread's last events",
			file.path, gmon_error_text(error));
	if (!count || position < size || (error != ENOSPC && error != EDQUOT && error != EFBIG))
		return;
	gmon_trace->block_file_size = size = starts[(block_count - count) % MOST_GIVEN_UP];
	gmon_kept_file_use(&file, cut, NULL);
}

void gmon_block_file_add(const struct gmon_block *block)
{
	uint64_t ring_size = gmon_settings()->trace.ring_size;
	int error = exists ? 0 : create();

	if (ring_size && position + block->size > ring_size) {
		gmon_trace_flag(GMON_TRACE_WRAPPED);
		position = 0;
	}
	if (!error)
		error = gmon_kept_file_use_and_hold(&file, write_block, block);
	if (error) {
		give_up(error);
		return;
	}
	starts[block_count++ % MOST_GIVEN_UP] = position;
	position += block->size;
	if (position > size)
		gmon_trace->block_file_size = size = position;
}

int gmon_block_file_link(const char *path)
{
	if (!exists || gmon_file_link(file.path, path))
		return -1;

	int fd = gmon_kept_file_open(&file, path);

	if (fd < 0)
		gmon_file_remove(path);
	return fd;
}

static int copy_blocks(int from, const void *to)
{
	static char bytes[GMON_BLOCK_SIZE];
	int error = 0;

	for (uint64_t done = 0; done < size && !error; done += sizeof(bytes)) {
		size_t piece = size - done < sizeof(bytes) ? (size_t)(size - done) : sizeof(bytes);

		error = gmon_file_read_at(from, GMON_BLOCKS_START + done, bytes, piece) ?
				gmon_write_at(*(const int *)to, GMON_BLOCKS_START + done, bytes,
					      piece) :
				EIO;
	}
	return error;
}

int gmon_block_file_fill(int fd, uint64_t *end)
{
	int error = !size || gmon_kept_file_is(&file, fd) ?
			    0 :
			    gmon_kept_file_use(&file, copy_blocks, &fd);

	*end = GMON_BLOCKS_START + size;
	/* The rest of the record is worth having without blocks that are out of reach. */
	if (error == ENOENT || error == EACCES || error == ESTALE) {
		gmon_trace_flag(GMON_TRACE_UNWRITABLE);
		*end = GMON_BLOCKS_START;
		error = 0;
	}
	/* A write that failed may have left a part of a block. */
	return error || !size ? error : gmon_file_truncate(fd, *end);
}

void gmon_block_file_remove(void)
{
	if (exists)
		gmon_file_remove(file.path);
	gmon_block_file_forget();
	is_closed = true;
}

void gmon_block_file_forget(void)
{
	gmon_kept_file_let_go(&file);
	exists = is_closed = false;
	size = position = block_count = 0;
}
