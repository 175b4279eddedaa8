"""Questions with known answers, which the deep model writes from an organisation's own passages."""

from typing import NamedTuple
from uuid import UUID

from django.db.models.functions import Length
from pydantic import BaseModel, Field, ValidationError

from agents.confidence.rehearsal import ask
from memory.models import Passage
from memory.terms import fold, terms
from nexus.engines.messages import Message
from projects.models import Project
from projects.tenancy import tenant

SHORTEST_PASSAGE = 120  # characters
LONGEST_ANSWER = 6  # words

TASK = (
    "Write one question that the passage answers. It must make sense to someone who has not seen "
    "the passage. The answer is a name, a date, a figure or a few words, copied from the passage."
)


class _Written(BaseModel):
    question: str = Field(min_length=10, max_length=200)
    answer: str = Field(min_length=1, max_length=80)


_EXAMPLES = (
    (
        "The Aldmoor quay was rebuilt in 1988 after a storm, by the Dutch firm Veldmark.",
        _Written(question="Which firm rebuilt the Aldmoor quay?", answer="Veldmark"),
    ),
    (
        "Members of the rowing club pay £40 a year. Lockers are emptied at the end of March.",
        _Written(question="What is the yearly fee of the rowing club?", answer="£40"),
    ),
)


class Question(NamedTuple):
    project: Project
    text: str
    answer: str


def sample(organisation: UUID, count: int) -> list[Passage]:
    passages = Passage.objects.alias(size=Length("text")).filter(size__gte=SHORTEST_PASSAGE)
    with tenant(organisation):
        return list(passages.select_related("project").order_by("?")[:count])


def question_on(passage: Passage) -> Question | None:
    """None if what the model wrote cannot be marked by program."""
    messages = [Message("system", TASK)]
    for text, example in _EXAMPLES:
        messages += [Message("user", text), Message("assistant", example.model_dump_json())]
    messages.append(Message("user", f"{passage.heading}\n{passage.text}".strip()))
    schema = _Written.model_json_schema()
    reply = ask("deep", str(passage.organisation_id), messages, schema=schema, max_tokens=120)
    try:
        written = _Written.model_validate_json(reply.text)
    except ValidationError:
        return None
    answer = written.answer.strip(" .")
    is_copied = fold(answer) in " ".join(fold(passage.text).split())
    is_given_away = set(terms(answer)) <= set(terms(written.question))
    if not is_copied or is_given_away or len(answer.split()) > LONGEST_ANSWER:
        return None
    return Question(passage.project, written.question, answer)
