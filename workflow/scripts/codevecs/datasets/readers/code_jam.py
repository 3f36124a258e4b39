"""Read Google Code Jam submissions that have a file each."""

import re
from collections.abc import Iterator
from pathlib import Path

from codevecs.config.settings import Source
from codevecs.datasets.authors import AuthorReader, Submission
from codevecs.datasets.dataset import LeftOut
from codevecs.datasets.program_files import whole_files

# It matches no file in a sub-folder, since those hold machine rewrites. The numbers are hexadecimal.
_FILE_NAME = re.compile(r"(?P<user>[^/]+)_[0-9a-f]+_(?P<submission>[0-9a-f]+)_(?P<problem>[0-9a-f]+)\.java")


class CodeJam(AuthorReader):
    """Google Code Jam submissions, one to a file. An author's last submission to each problem is kept."""

    folder: Source
    """Holds `<user>_<round>_<submission>_<problem>.java`. Sub-folders are left out."""

    def submissions(self, folder: Path, left_out: LeftOut) -> Iterator[Submission]:
        for name, code in whole_files(folder, self.encoding, left_out):
            if match := _FILE_NAME.fullmatch(name):
                rank = (int(match["submission"], 16),)
                yield Submission(match["user"], match["problem"], rank, name, code)
            elif "/" not in name:
                left_out.append((name, "it is not named as a submission"))
