/* SPDX-License-Identifier: MIT */
/* For reveal.c: makes the table of symbol versions writable, and names the tables. */
SECTIONS {
	.gnu.version : {
		HIDDEN(gmon_own_versions = .);
		*(.gnu.version)
		HIDDEN(gmon_own_versions_end = .);
	}
} INSERT AFTER .data;

SECTIONS {
	.dynsym : { HIDDEN(gmon_own_symbols = .); *(.dynsym) }
	.dynstr : { HIDDEN(gmon_own_names = .); *(.dynstr) }
} INSERT AFTER .gnu.hash;
