"""The account that the embedded servers run under. PostgreSQL refuses to run as root."""

import os
import pwd
import stat
import subprocess
from pathlib import Path
from typing import Any

from projects.errors import Refusal

# Not `nobody`: other daemons run as that, and could read the database through /proc.
SERVICE_USER = "cityhall-services"


def is_root() -> bool:
    return os.geteuid() == 0


def service_uid() -> int:
    return _service_user().pw_uid if is_root() else os.geteuid()


def process_options() -> dict[str, Any]:
    """Arguments for `subprocess` that start a program under the account, without our secrets."""
    options: dict[str, Any] = {"env": {"PATH": os.defpath}, "cwd": "/", "umask": 0o077}
    if is_root():
        user = _service_user()
        options |= {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    return options


def hand_over(folder: Path) -> None:
    """Make a folder the account's alone. It may have been restored or copied by someone else."""
    folder.chmod(0o700)
    if is_root() and folder.stat().st_uid != service_uid():
        user = _service_user()
        for path in (*folder.rglob("*"), folder):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)


def can_reach(path: Path) -> bool:
    return not is_root() or all(
        folder.stat().st_mode & stat.S_IXOTH for folder in (path, *path.parents)
    )


def _service_user() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam(SERVICE_USER)
    except KeyError:
        options = ["--system", "--user-group", "--home-dir=/nonexistent", "--shell=/bin/false"]
        try:
            subprocess.run(["/usr/sbin/useradd", *options, SERVICE_USER], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise Refusal(
                f"PostgreSQL cannot run as root, and the user {SERVICE_USER} could not be created "
                "for it. Create that user, or start City Hall as an ordinary user."
            ) from error
        return pwd.getpwnam(SERVICE_USER)
