from memory.readers import read
from memory.splitting import split


def reading(name, content, **options):
    return read(name, content.encode() if isinstance(content, str) else content, **options)


def passages(name, content):
    return list(split(reading(name, content)))


def text_of(name, content):
    return "\n\n".join(passage.text for passage in passages(name, content))


def table_of(name, content):
    (table,) = reading(name, content).tables
    return table


def names(table):
    return [column.name for column in table.columns]
