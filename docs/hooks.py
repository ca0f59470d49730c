"""What MkDocs needs beyond mkdocs.yml: the examples as pages, and a check on the reference."""

import re
from pathlib import Path

import griffe
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, InclusionLevel

import fastdeck

ROOT = Path(__file__).parent.parent
LANGUAGES = {".py": "python", ".pyx": "cython", ".c": "c"}


def on_files(files, config):
    for path in ROOT.glob("examples/**/*"):
        if path.suffix in LANGUAGES:
            code = f"# {path.name}\n\n```{LANGUAGES[path.suffix]}\n{path.read_text('utf-8')}```\n"
            name = f"{path.relative_to(ROOT).as_posix()}.md"
            files.append(
                File.generated(config, name, content=code, inclusion=InclusionLevel.NOT_IN_NAV)
            )


def on_page_markdown(markdown, page, **_):
    if page.file.src_uri == "reference.md":
        listed = re.findall(r"^::: fastdeck\.(\w+)", markdown, re.MULTILINE)
        if missing := sorted(set(fastdeck.__all__) - set(listed)):
            raise PluginError(f"the reference lacks {missing}")
    return re.sub(r"\]\(\.\./(examples/.*?)\)", r"](\1.md)", markdown)


class AsUsersSeeIt(griffe.Extension):
    """Shows compiled functions and lazy attributes as they behave, and insists on docstrings."""

    def on_package(self, *, pkg, **_):
        undocumented = []
        for name in fastdeck.__all__:
            if name == "evaluate":  # its stub has only overloads
                found = griffe.inspect(fastdeck.evaluate.__module__)[name]
                pkg["scoring.evaluation"].set_member(name, found)
            thing = pkg[name]
            thing.labels.difference_update({"builtin", "method descriptor"})
            if thing.is_class and thing.docstring and "Parameters" not in thing.docstring.value:
                for owner in (thing.final_target, *thing.mro()):  # users do not make results
                    owner.members.pop("__init__", None)
            members = thing.all_members.values() if thing.is_class else ()
            code = [each for each in members if each.is_function or "property" in each.labels]
            for each in (thing, *code):
                if not (each.name.startswith("_") or each.docstring):
                    undocumented.append(each.path)
        if undocumented:
            raise PluginError(f"these have no docstring: {undocumented}")

    def on_function_instance(self, *, func, **_):
        if any(decorator.callable_path.endswith("LazyAttribute") for decorator in func.decorators):
            shown = griffe.Attribute(func.name, annotation=func.returns, docstring=func.docstring)
            shown.lineno = func.lineno
            shown.labels.add("property")
            func.parent.set_member(func.name, shown)
