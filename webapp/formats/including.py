"""The files that a bundle's `include` names."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import cache

from webapp.formats.document import Field
from webapp.formats.trees import Tree, leaves

ENDINGS = (".yml", ".yaml", ".json")
MAX_COMPARISONS = 500_000
"""Of a name with a step of a pattern, over all the patterns."""

_LONGEST_PATTERN = 300
_WILDCARD = re.compile(r"[*?\[]")


def included(include: Field, tree: Tree) -> tuple[list[str], list[str]]:
    """The paths, in the order in which they are merged, and the problems.

    As in the Databricks CLI, `*` stays within one folder, and `**` is no more than `*`.
    """
    names_in = cache(lambda folder: frozenset(tree.names(folder)))
    paths: dict[str, None] = {}
    problems = []
    comparisons = 0
    for entry in include.items():
        written = entry.text()
        pattern = posixpath.normpath(written.replace("\\", "/"))
        if len(pattern) > _LONGEST_PATTERN:
            raise entry.error(f"This pattern is longer than the limit of {_LONGEST_PATTERN} characters.")
        if leaves(pattern):
            problems.append(entry.say(f"“{written}” is outside the bundle's folder, so it is not read."))
            continue
        matches = [""]
        for step in pattern.replace("[^", "[!").split("/"):
            is_wild = bool(_WILDCARD.search(step))
            folders, matches = matches, []
            for folder in folders:
                names = names_in(folder)
                comparisons += 1 + len(names) * is_wild + 100 * (not folder)
                if comparisons > MAX_COMPARISONS:
                    raise entry.error("These patterns reach too many files. Name the folders that hold the jobs.")
                found = [name for name in names if fnmatchcase(name, step)] if is_wild else names & {step}
                matches += [posixpath.join(folder, name) for name in found]
        if not matches and not _WILDCARD.search(pattern):
            problems.append(entry.say(f"“{written}” is included, but there is no such file."))
        if other := sorted(path for path in matches if not path.endswith(ENDINGS)):
            problems.append(entry.say(f"{other[0]} is included, but it is not a YAML or JSON file."))
        paths |= dict.fromkeys(sorted(path for path in matches if path.endswith(ENDINGS)))
    return list(paths), problems
