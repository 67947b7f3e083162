# SPDX-License-Identifier: MIT
"""Inputs that the tests of several formats share."""

# Symbols can hold any bytes.
AWKWARD = {"light": b'=1+"a\\b";<x>&amp;</script>\xff\n', "heavy": "(1) é::b<int>".encode()}
SHOWN = {"light": '=1+"a\\b";<x>&amp;</script>\ufffd?', "heavy": "(1) é::b<int>"}

# For gcov.  Tests know its lines by their numbers.
COVERED = """\
__attribute__((noinline)) int odd(int n)
{
    if (n > 100)
        return -1;
    return n % 2;
}
int unused(void)
{
    return 7;
}
int main(void)
{
    int count = 0;
    for (int i = 0; i < 10; i++)
        if (odd(i))
            count++;
    return count != 5;
}
"""


def rename_awkwardly(work, program):
    for old, new in AWKWARD.items():
        work.run("objcopy", "--redefine-sym", f"{old}={new.decode(errors='surrogateescape')}",
                 program)
