"""The built-in handlers: what each kind of question is after, and how to answer it."""

from dataclasses import dataclass

from interview_qa.categorizer import Categorizer
from interview_qa.prediction import Prediction
from interview_qa.routing.grounds import ground_of
from interview_qa.routing.router import Router


@dataclass(frozen=True)
class Guidance:
    """What a question is after, and how to answer it."""

    purpose: str
    advice: str

    def __str__(self) -> str:
        return f"{self.purpose}\n{self.advice}"


@dataclass(frozen=True)
class SensitiveGuidance(Guidance):
    """Guidance that says which `part` to review, on what `ground`, and what to ask `instead`."""

    part: str
    ground: str
    instead: str

    def __str__(self) -> str:
        found = f'"{self.part}" touches on {self.ground}. Ask instead: "{self.instead}"'
        return f"{self.purpose}\n{found}\n{self.advice}"


SENSITIVE = "sensitive"
GUIDANCE = {
    "background": Guidance(
        "Probes whether your experience fits the job, and whether you can tell what matters in it.",
        "Start from what you do now. Pick the two or three steps that bear on this role, give one "
        "result for each, and stop within two minutes.",
    ),
    "motivation": Guidance(
        "Probes whether you want this job in particular, and whether you would stay.",
        "Name something true of this employer alone, tie it to a choice you have already made, and "
        "say where it leads. Speak of what you are moving to, not what you are escaping.",
    ),
    "self_assessment": Guidance(
        "Probes how well you know yourself, and what you are like to work with.",
        "Make one honest claim and back it with an example or feedback you have had. For a "
        "weakness, choose a real one and say what you now do about it.",
    ),
    "behavioral": Guidance(
        "Probes what you really did, as the best evidence of what you would do again.",
        "Tell one episode: the situation, your task, your actions and the result. Spend most of "
        "the time on what you yourself did, and end with what you learnt.",
    ),
    "situational": Guidance(
        "Probes your judgement and priorities when there is no perfect option.",
        "Say what you would find out first and what is at stake. Give your steps in order, whom "
        "you would tell, and what would change your mind.",
    ),
    "logistics": Guidance(
        "Checks that pay, dates, hours and place can work before either side invests more.",
        "Answer briefly and truthfully, and separate fixed limits from preferences. On pay, ask "
        "for their range or give one that you have researched.",
    ),
    "technical": Guidance(
        "Probes whether you understand the subject or only know its words.",
        "Define it in a sentence, explain how it works, then give a case from practice and a "
        "trade-off. Where your knowledge ends, say so, and say how you would find out.",
    ),
    "coding": Guidance(
        "Probes how you get from a problem to correct, readable code.",
        "Confirm inputs and edge cases on an example. State a simple solution and its cost, "
        "improve it aloud, write it, and trace a test through it.",
    ),
    "system_design": Guidance(
        "Probes how you turn vague needs into an architecture, and weigh its trade-offs.",
        "Settle requirements and scale first. Sketch the interface, data and main parts, then go "
        "deep on the bottleneck and on what happens when a part fails.",
    ),
    "case_study": Guidance(
        "Probes whether you can structure an open problem and commit to a recommendation.",
        "Agree on the goal and the customer. Split the problem, follow the branch that matters "
        "most with numbers, and close with a decision, its risk and a measure of success.",
    ),
    "brainteaser": Guidance(
        "Probes how you reason when you do not know the answer.",
        "Think aloud and state your assumptions. Try a smaller case, or break an estimate into "
        "round factors, and check that the result is plausible.",
    ),
    "for_employer": Guidance(
        "The candidate's own question: it tests whether the job is what it seems.",
        "If you ask it, follow up for a recent example and compare answers between interviewers. "
        "If you answer it, be specific, and include what is not yet good.",
    ),
    SENSITIVE: Guidance(
        "Deserves review: it touches a personal characteristic that hiring should not turn on, and "
        "in many places asking can be unlawful or evidence of discrimination.",
        "Interviewers: drop it, or ask everyone about the job's real requirement. Candidates: you "
        "can ask how it bears on the role, or decline. This is not legal advice.",
    ),
}


def guide(prediction: Prediction) -> Guidance:
    """The guidance for the question's category, or else what to do without any."""
    if prediction.category == SENSITIVE and prediction.abstain_reason in (None, "uncertain"):
        return _for_sensitive(prediction)
    match prediction.abstain_reason:
        case None:
            return GUIDANCE.get(prediction.category or "") or Guidance(
                f"There is no built-in guidance for the category {prediction.category}.",
                "Supply your own answers or handlers for it.",
            )
        case "uncertain":
            return Guidance(
                f"This may be {prediction.category}, but the model is not sure.",
                "Add some context, or have a person decide.",
            )
        case "unfamiliar":
            return Guidance(
                "This is unlike the questions that the model knows.",
                "If it belongs here, have a person decide, and add it to the corpus.",
            )
        case "too_long":
            return Guidance("This is too long for one question.", "Split it, or shorten it.")
        case _:
            return Guidance("There are no words here.", "Check for an empty cell.")


def _for_sensitive(prediction: Prediction) -> SensitiveGuidance:
    usual, part = GUIDANCE[SENSITIVE], (prediction.part or prediction.question).strip()
    doubt = "The model is not sure of this. " if prediction.abstain_reason else ""
    return SensitiveGuidance(doubt + usual.purpose, usual.advice, part, *ground_of(part))


def guidance_router(categorizer: Categorizer | None = None) -> Router:
    """A router that replies with `Guidance`, by default for the built-in model."""
    return Router(categorizer or Categorizer.load(), fallback=guide)
