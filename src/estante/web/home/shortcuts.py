"""An icon that starts Estante with no terminal, in the places where each system's users look for one."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from estante.api.messages import Message
from estante.web.home.instance import default_folder

_ICON = Path(__file__).with_name("estante.ico")


def places() -> list[Path]:
    """The menu's shortcut, and the desktop's where there is a desktop."""
    home, desktop = Path.home(), platformdirs.user_desktop_path()
    if sys.platform == "win32":
        roaming = Path(os.environ.get("APPDATA") or home / "AppData/Roaming")
        menu = roaming / "Microsoft/Windows/Start Menu/Programs/Estante.lnk"
    elif sys.platform == "darwin":
        return [home / "Applications/Estante.app"]
    else:
        menu = platformdirs.user_data_path() / "applications/estante.desktop"
    return [menu, desktop / menu.name] if desktop.is_dir() and desktop != home else [menu]


def make_shortcuts(folder: Path) -> list[Path]:
    """They open the collections in `folder` with this very Python, so nothing need be on the PATH."""
    # Without -P, a folder called "estante" in the user's home could be imported in the package's place.
    command = [sys.executable, "-P", "-m", "estante", "start", "--windowless"]
    if folder.resolve() != default_folder().resolve():
        command += ["--folder", str(folder.resolve())]
    for path in (made := places()):
        path.parent.mkdir(parents=True, exist_ok=True)
        {".lnk": _windows_link, ".app": _mac_bundle, ".desktop": _desktop_entry}[path.suffix](path, command)
    return made


def remove_shortcuts() -> list[Path]:
    for path in (found := [path for path in places() if path.exists()]):
        (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    return found


def _windows_link(path: Path, command: list[str]) -> None:
    import comtypes
    from comtypes.persist import IPersistFile
    from comtypes.shelllink import IShellLinkW, ShellLink

    comtypes.CoInitialize()  # each thread must, and a request runs on any
    link = comtypes.CoCreateInstance(ShellLink._reg_clsid_, IShellLinkW)
    windowless = Path(command[0]).with_name("pythonw.exe")
    link.SetPath(str(windowless) if windowless.exists() else command[0])
    link.SetArguments(subprocess.list2cmdline(command[1:]))
    link.SetWorkingDirectory(str(Path.home()))
    link.SetDescription(str(Message("shelf.shortcut")))
    link.SetIconLocation(str(_ICON), 0)
    try:
        link.QueryInterface(IPersistFile).Save(str(path), True)
    except comtypes.COMError as error:
        raise PermissionError(13, error.text, str(path)) from error


def _mac_bundle(path: Path, command: list[str]) -> None:
    from PIL import Image

    contents = path / "Contents"
    for name in ("MacOS", "Resources"):
        (contents / name).mkdir(parents=True, exist_ok=True)
    facts = {
        "CFBundleName": "Estante",
        "CFBundleIdentifier": "local.estante",
        "CFBundlePackageType": "APPL",
        "CFBundleExecutable": "estante",
        "CFBundleIconFile": "estante.icns",
        "LSArchitecturePriority": ["arm64", "x86_64"],  # else a script is taken to need Rosetta
        "LSUIElement": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(facts))
    with Image.open(_ICON) as icon:
        icon.save(contents / "Resources/estante.icns")
    # The script ends at once: the Finder does not start an application that is still running.
    script = f"#!/bin/sh\nnohup {shlex.join(command)} >/dev/null 2>&1 &\n"
    (contents / "MacOS/estante").write_bytes(os.fsencode(script))
    (contents / "MacOS/estante").chmod(0o755)


def _desktop_entry(path: Path, command: list[str]) -> None:
    entry = {
        "Type": "Application",
        "Name": "Estante",
        "Comment": Message("shelf.shortcut"),
        "Exec": " ".join(map(_exec_argument, command)),
        "Icon": Path(__file__).parents[1] / "static/icon.svg",
        "Terminal": "false",
        "Categories": "Office;",
    }
    lines = (f"{key}={value}\n".replace("\\", "\\\\") for key, value in entry.items())
    path.write_text("[Desktop Entry]\n" + "".join(lines), "utf-8")
    path.chmod(0o755)
    with suppress(OSError, subprocess.TimeoutExpired):  # GNOME launches only an icon that is marked so
        subprocess.run(["gio", "set", path, "metadata::trusted", "true"], capture_output=True, timeout=5)


def _exec_argument(word: str) -> str:
    """Quoted as the Desktop Entry Specification asks, which is not as a shell does."""
    escapes = {ord(sign): "\\" + sign for sign in '"`$\\'} | {ord("%"): "%%"}
    return f'"{word.translate(escapes)}"'
