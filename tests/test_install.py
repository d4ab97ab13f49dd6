"""What an installation needs is declared, and nothing else."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from kinetrace.core.extras import EXTRAS

ROOT = Path(__file__).resolve().parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
# The modules of extras, which need not be installed here, that are named unlike their package.
PACKAGE_OF = {module: package for extra in EXTRAS.values() for module, package in extra.items()}
# The parts of pyobjc, which cv2-enumerate-cameras and pynput bring with them on macOS.
PYOBJC = {"AVFoundation", "HIServices", "Quartz"}


def names(requirements):
    return {re.split(r"[^\w.-]", each)[0].lower().replace("_", "-") for each in requirements}


def imported_modules():
    for folder in SETTINGS["tool"]["setuptools"]["package-dir"].values():
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                if isinstance(node, ast.Import):
                    yield from (alias.name.split(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.split(".")[0]


def test_every_dependency_is_used_and_every_import_is_declared():
    project, installed = SETTINGS["project"], packages_distributions()
    needed = names(project["dependencies"])
    extras = project["optional-dependencies"]
    declared = needed.union(*(names(extras[extra]) for extra in extras if extra != "test"))
    modules = set(imported_modules()) - sys.stdlib_module_names - {"kinetrace"} - PYOBJC
    providers = {m: names(installed.get(m, [PACKAGE_OF.get(m, m)])) for m in modules}
    assert not [module for module, packages in providers.items() if not packages & declared]
    assert not needed.difference(*providers.values())


def test_the_install_advice_knows_every_extra():
    declared = SETTINGS["project"]["optional-dependencies"]
    assert {extra: set(modules.values()) for extra, modules in EXTRAS.items()} == {
        extra: names(requirements) for extra, requirements in declared.items() if extra != "test"
    }


def test_every_asset_goes_into_the_wheel():
    patterns = ["*.py", *SETTINGS["tool"]["setuptools"]["package-data"]["kinetrace.assets"]]
    assets = [path for path in (ROOT / "assets").glob("[!.]*") if path.name != "__pycache__"]
    assert not [path for path in assets if not any(map(path.match, patterns))]


def test_the_manual_names_each_of_qt_s_libraries():
    script = (ROOT / "scripts/system.py").read_text(encoding="utf-8")
    packages = re.search(r'QT_PACKAGES = """(.*?)"""', script, re.DOTALL)[1].split()
    manual = (ROOT / "docs/troubleshooting.md").read_text(encoding="utf-8")
    assert packages and set(packages) <= set(manual.split())
