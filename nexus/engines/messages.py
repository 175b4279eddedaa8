"""Chat messages, and the shapes that strict chat templates demand of them."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

Role = Literal["system", "user", "assistant"]


class Message(NamedTuple):
    role: Role
    content: str


def alternate(messages: Iterable[Message]) -> list[Message]:
    """Join neighbours of one role: many templates refuse two in a row."""
    spoken = (message for message in messages if message.content.strip())
    return [
        Message(role, "\n\n".join(message.content for message in group))
        for role, group in groupby(spoken, key=lambda message: message.role)
    ]


def without_system(messages: Sequence[Message]) -> list[Message]:
    """Say the system prompt as the user, for templates that have no system role."""
    return alternate(Message("user" if role == "system" else role, text) for role, text in messages)
