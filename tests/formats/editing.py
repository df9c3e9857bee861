"""Short ways to open a text, edit it, and see what changed."""

from difflib import ndiff

from webapp.formats.graph_edits import Draft
from webapp.formats.source import Source, SourceFile, job_of, jobs_in, with_settings

HOSTILE = (
    *("no", "010", "1e3", "1_000", "0x1F", "1:30", "2024-01-02", "null", "~", "true", "<<", "=", "---", "..."),
    *("a: b", "a #b", "# c", "- x", "? x", "[x", "{x}", "x, y", "*x", "&x", "!x", "|", ">", "%x", "@x", "`x"),
    *("it's", 'say "hi"', "'\"", "back\\slash", " edge ", "two\nlines\n", "a\tb", "a\rb", "\x00\x1b\x7f\x85"),
    *("\u2028", "\ufeffx", "\xa0x", "é 🎉", "${var.x}", "<script>", "word " * 60),
)


def source_of(text, key=None):
    file = SourceFile("job.yml", text)
    return Source((file,), key or jobs_in(file)[0].key)


def job_in(text, key=None):
    return job_of(source_of(text, key))


def edited(text, edit):
    source = source_of(text)
    draft = Draft(job_of(source))
    edit(draft)
    return with_settings(source, draft.settings).files[0].text


def diff(text, edit):
    """The lines that go and then those that come, each after its sign."""
    lines = list(ndiff(text.splitlines(), edited(text, edit).splitlines()))
    return [sign + line[2:] for sign in "-+" for line in lines if line[0] == sign]
