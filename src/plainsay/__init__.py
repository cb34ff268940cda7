"""Find the metaphors in English text and say what they mean in plain words."""

from plainsay.errors import InputError, ModelError, NotEnglishError, PlainsayError, ServiceError
from plainsay.pipeline.glossary import Glossary
from plainsay.pipeline.interpreter import Interpreter
from plainsay.protocols import Finder, Grader, Judge, Proposer, Slot
from plainsay.results import Edit, Explanation, Grade, Metaphor, Paraphrase

__all__ = [
    "Edit",
    "Explanation",
    "Finder",
    "Glossary",
    "Grade",
    "Grader",
    "InputError",
    "Interpreter",
    "Judge",
    "Metaphor",
    "ModelError",
    "NotEnglishError",
    "Paraphrase",
    "PlainsayError",
    "Proposer",
    "ServiceError",
    "Slot",
]
