"""Copies the licence of all that a package holds, and lists where each one's source is."""

import json
import shutil
from pathlib import Path
from typing import Any

# They are compiled into assay, so no file of theirs is copied.
HEADER_ONLY = {"cli11", "nlohmann_json", "tomlplusplus"}

HEAD = """# What comes with assay

Each folder here holds the licence of one of these. The programs in `libexec/assay` run as
processes of their own. Each shared library is a file of its own, which you may replace. The
libraries and node are conda-forge's builds; their recipes are at https://github.com/conda-forge.

| Name | Version | Licence | Source |
| --- | --- | --- | --- |
"""


def read_json(file: Path) -> Any:
    return json.loads(file.read_text()) if file.exists() else {}


def write_licences(conda: Path, taken: list[Path], solidity: Path, folder: Path) -> list[str]:
    """Gives the names of the packages that conda's cache no longer has."""
    names = {str(file.resolve().relative_to(conda.resolve())) for file in taken}
    records = {record["name"]: record for record in map(read_json, conda.glob("conda-meta/*.json"))}
    rows, lost = [], []

    def about(name: str) -> Path:
        record = records[name]
        cached = record.get("extracted_package_dir") or record["link"]["source"]
        if not Path(cached, "info").is_dir():
            lost.append(name)
        return Path(cached, "info")

    def add(name: str, version: str, licence: str, source: str, texts: list[Path]) -> None:
        rows.append(f"| {name} | {version} | {licence} | {source} |\n")
        for text in filter(Path.exists, texts):
            (folder / name).mkdir(parents=True, exist_ok=True)
            if text.is_dir():
                shutil.copytree(text, folder / name, dirs_exist_ok=True)
            else:
                shutil.copy(text, folder / name)

    # Some packages name one of these licences without holding its text.
    binutils = next(name for name in records if name.startswith("binutils_impl"))
    gpl = about(binutils) / "licenses/COPYING3"
    apache = about("openssl") / "licenses/LICENSE.txt"

    for name, record in records.items():
        if name in HEADER_ONLY or not names.isdisjoint(record["files"]):
            info = about(name)
            texts = [info / "licenses"]
            texts += [conda / file for file in record["files"] if file.startswith("share/licenses")]
            texts += [gpl] if "GPL-3" in record["license"] else []
            pages = read_json(info / "about.json")
            source = pages.get("dev_url") or pages.get("home", "")
            add(name, record["version"], record["license"], source, texts)

    modules = solidity / "node_modules"
    for file in modules.glob("*/package.json"):
        package = read_json(file)
        licence = package.get("license") or package["licenses"][0]["type"]
        repository = package["repository"]
        source = repository if isinstance(repository, str) else repository["url"]
        texts = list(file.parent.glob("LICENSE*"))
        add(f"js-{package['name']}", package["version"], licence, source, texts)
    version = read_json(modules / "solc/package.json")["version"]
    add("solidity", version, "GPL-3.0", "https://github.com/argotorg/solidity", [gpl])
    forge = read_json(modules / "@foundry-rs/forge/package.json")
    add("foundry", forge["version"], forge["license"], forge["repository"]["url"], [apache])

    folder.mkdir(exist_ok=True)
    (folder / "README.md").write_text(HEAD + "".join(sorted(rows)))
    return sorted(set(lost))
