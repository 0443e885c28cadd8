"""Many files in one: the length of a JSON table of sizes, that table, then the contents.

Unlike a zip file it compresses as a whole, and a few lines of JavaScript unpack it
(web/runtime/python.mjs).
"""

import json

Files = dict[str, bytes]


def pack(files: Files) -> bytes:
    names = sorted(files)
    table = json.dumps([[name, len(files[name])] for name in names]).encode()
    return b"".join([len(table).to_bytes(4), table, *(files[name] for name in names)])


def unpack(archive: bytes) -> Files:
    start = 4 + int.from_bytes(archive[:4])
    files = {}
    for name, size in json.loads(archive[4:start]):
        files[name] = archive[start : start + size]
        start += size
    return files
