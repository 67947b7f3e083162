# SPDX-License-Identifier: MIT
"""--diff -l follows lines that have moved."""
import os
import random

import pytest

from made_program import MadeProgram, compare, verdicts

HEAD = ("volatile long a, b, c[99];\n" + "".join(
    f"__attribute__((noinline)) void call{n}(void) {{ a = {n}; }}\n" for n in range(4)))
STATEMENTS = {"sum": "a += b;", "store": "c[3] = 7;", "call": "call0();",
              "mix": "a = a * b + c[5];", "again": "call1();", "shift": "b = c[a & 7] << 3;",
              "last": "c[9] ^= a;"}


def source(labels, above="", statements=STATEMENTS):
    return HEAD + above + "int main(void)\n{\n" + "".join(
        f"\t{statements[label]} /* {label} */\n" if label in statements else f"\t{label}\n"
        for label in labels) + "\treturn 0;\n}\n"


def build_both(work, old_text, new_text, *flags, keeps_old_source=False):
    old = MadeProgram(work, "old", {"one/prog.c" if keeps_old_source else "prog.c": old_text},
                      *flags)
    return old, MadeProgram(work, "new", {"prog.c": new_text}, *flags)


def diff(work, old, new, *options, costs=()):
    """Each labelled line takes a second, unless the costs have the new program's."""
    return compare(work, old, old.write(work / "old.rec", dict.fromkeys(old.lines, 1000)), new,
                   new.write(work / "new.rec", dict.fromkeys(new.lines, 1000) | dict(costs)),
                   "-l", *options)


def pairs(comparison, old, new):
    """The labels of each row's two lines, for the rows of main that have any."""
    found = {tuple(program.labels.get(("prog.c", change[key]))
                   for program, key in ((old, "old_line"), (new, "new_line")))
             for change in comparison["changes"] if change["function"] == "main"}
    return found - {(None, None)}


def same(labels):
    return {(label, label) for label in labels}


@pytest.mark.parametrize("options", [[], ["--own-code"], ["--inlines"]])
def test_lines_follow_their_function(work, options):
    old, new = build_both(work, source(STATEMENTS), source(STATEMENTS, above="\n" * 3))
    found = diff(work, old, new, *options, costs={"mix": 1500})
    assert pairs(found, old, new) == same(STATEMENTS)
    assert verdicts(found, "self") == {
        f"main (prog.c:{new.lines['mix']}) [was line {old.lines['mix']}]": "slower",
        "<total>": "slower"}


@pytest.mark.parametrize("keeps_old_source", [False, True])
def test_lines_are_followed_within_an_edited_function(work, keeps_old_source):
    edited = ["// a comment", "sum", "added", "store", "call", "mix", "again", "", "last"]
    old, new = build_both(work, source(STATEMENTS),
                          source(edited, "\n", STATEMENTS | {"added": "c[a & 1] = b / 3;"}),
                          keeps_old_source=keeps_old_source)
    found = diff(work, old, new)
    assert pairs(found, old, new) == same(set(STATEMENTS) - {"shift"}) | {
        ("shift", None), (None, "added")}
    assert {change["name"] for change in found["changes"] if "unmatched" in change["name"]} == {
        f"main (prog.c:{old.lines['shift']}) [unmatched old line]",
        f"main (prog.c:{new.lines['added']}) [unmatched new line]"}
    assert not verdicts(found, "self") and not verdicts(found, "total")


def test_a_line_that_is_gone_is_a_gain(work):
    old, new = build_both(work, source(STATEMENTS), source([*STATEMENTS][1:]))
    assert verdicts(diff(work, old, new), "self") == {
        f"main (prog.c:{old.lines['sum']}) [unmatched old line]": "faster", "<total>": "faster"}


def test_an_edited_line_stays_the_same_line(work):
    old, new = build_both(work, source(STATEMENTS),
                          source(STATEMENTS, "\n", STATEMENTS | {"mix": "call2(), call3();"}))
    assert pairs(diff(work, old, new), old, new) == same(STATEMENTS)


ALIKE = {"first": "a += 2;", "second": "a += 3;", "added": "a += 4;"}


def test_only_the_text_tells_lines_of_like_code_apart(work):
    texts = source(["first", "second"], "", ALIKE), source(["added", "first", "second"], "", ALIKE)
    unmatched = {("first", None), ("second", None), *((None, label) for label in ALIKE)}
    old, new = build_both(work, *texts, keeps_old_source=True)
    assert pairs(diff(work, old, new), old, new) == same(["first", "second"]) | {(None, "added")}
    (work / "one/prog.c").write_text(texts[1])
    os.utime(work / "one/prog.c", (old.path.stat().st_mtime + 1,) * 2)
    assert pairs(diff(work, old, new), old, new) == unmatched
    old, new = build_both(work, *texts)
    old.path.touch()
    found = diff(work, old, new, costs={"added": 0})
    assert pairs(found, old, new) == unmatched - {(None, "added")} and not verdicts(found, "self")


def test_unchanged_lines_are_matched_although_their_code_differs(work):
    old = MadeProgram(work, "old", {"prog.c": source(STATEMENTS)})
    new = MadeProgram(work, "new", {"prog.c": source(STATEMENTS)}, "-fno-plt", "-mcmodel=large")
    found = pairs(diff(work, old, new), old, new)
    assert all(a == b for a, b in found if a and b) and len(found & same(STATEMENTS)) >= 5


def random_statement(rng):
    def value():
        return rng.choice(["a", "b", f"c[{rng.randrange(99)}]", "c[a & 7]", rng.randrange(999)])
    if rng.random() < 0.2:
        return f"call{rng.randrange(4)}();"
    terms = "".join(f" {rng.choice('+-*^|')} {value()}" for _ in range(rng.randrange(3)))
    return f"{rng.choice(['a', 'b', 'c[b & 3]'])} {rng.choice(['=', '+=', '^='])} {value()}{terms};"


@pytest.mark.parametrize("keeps_old_source", [False, True])
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_random_edits_seldom_mislead(work, level, keeps_old_source):
    """Each of many functions has up to three lines added or removed, and some blank ones."""
    rng, texts, statements = random.Random(3), [HEAD, HEAD], {}
    for function in range(int(os.environ.get("GMON_TEST_SEEDS", 30))):
        def statement():
            statements[label := f"s{len(statements)}"] = random_statement(rng)
            return f"\t{statements[label]} /* {label} */\n"
        old = [statement() for _ in range(rng.randint(5, 25))]
        new = old.copy()
        for _ in range(rng.randint(0, 3)):
            at = rng.randrange(len(new))
            new[at:at + 1] = rng.choice([[], [statement(), new[at]], ["\n", new[at]]])
        for side, lines in enumerate([old, new]):
            texts[side] += f"void f{function}(void)\n{{\n{''.join(lines)}}}\n"
    old, new = build_both(work, *(text + "int main(void) { return 0; }\n" for text in texts), level,
                          keeps_old_source=keeps_old_source)
    found = compare(work, old, old.write(work / "old.rec", {"profiler": 1}),
                    new, new.write(work / "new.rec", {"profiler": 1}), "-l", "-z")
    matched = [[statements.get(program.labels.get(("prog.c", change[key])))
                for program, key in ((old, "old_line"), (new, "new_line"))]
               for change in found["changes"] if change["old_line"] and change["new_line"]]
    right, wrong = sum(a == b for a, b in matched if a), sum(a != b for a, b in matched)
    kept = len(set(old.lines) & set(new.lines))
    print(f"of {kept} lines, {right} were followed and {wrong} mistaken")
    assert right >= 0.85 * kept and wrong <= 0.01 * kept
