from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from interview_qa.cli import options as o
from interview_qa.cli.terminal import on_terminal, print_json, print_table, say
from interview_qa.errors import InputError
from interview_qa.look import percent

if TYPE_CHECKING:
    from interview_qa.model.explanation import Explanation


def explain(
    question: Annotated[
        str | None, Argument(metavar="QUESTION", help="In quotes.", show_default=False)
    ] = None,
    model: o.Model = None,
    category: Annotated[
        str | None, Option(metavar="NAME", help="Show this category's strongest features instead.")
    ] = None,
    top: Annotated[int, Option(min=1, metavar="N", help="How many features to show.")] = 10,
    asked_by: Annotated[
        str | None, Option(metavar="WHO", help="interviewer or candidate.", show_default=False)
    ] = None,
    beside: Annotated[
        list[str] | None,
        Option(metavar="QUESTION", help="Another question of its group. Repeat it for more."),
    ] = None,
    json: o.Json = False,
) -> None:
    """Show the features for and against a prediction."""
    if (question is None) == (category is None):
        raise InputError("Give either a question or --category NAME.")
    categorizer = o.load_model(model)
    if category is not None:
        features = categorizer.strongest_features(category, top)
        if json:
            print_json(features)
        else:
            print_table(
                ["feature", "strength"], ([name, f"{w:.2f}"] for name, w in features.items())
            )
            _print_key(list(features))
        return
    from interview_qa.inputs import as_question

    group = list(map(as_question, [question, *(beside or [])]))
    explanation = categorizer.explain_many(group, asked_by=asked_by, groups=beside and 0)[0]
    if json:
        print_json(explanation.to_dict())
    else:
        _print_explanation(explanation, top)


def _print_explanation(explanation: "Explanation", top: int) -> None:
    prediction, rival = explanation.prediction, explanation.runner_up
    if prediction.category is None or rival is None:
        say("The question has no words, so there is nothing to explain.")
        return
    abstained = f"; abstained as {prediction.abstain_reason}" if prediction.abstain_reason else ""
    say(f"{prediction.category}, {percent(prediction.confidence)} confident{abstained}.")
    if prediction.labels is not None:
        say(f"Categories that apply: {', '.join(prediction.labels) or 'none'}.")
    if prediction.part:
        say(f'This part decided: "{prediction.part}"')
    say(f"Score {explanation.score:.2f}; runner-up {rival}, {explanation.runner_up_score:.2f}.")
    shown: list[str] = []
    for title, side in (("For", explanation.supporting), ("Against", explanation.opposing)):
        if strongest := [c for c in side[:top] if round(c.lead, 2)]:
            rows = [
                [c.feature, f"{c.score:+.2f}", f"{c.runner_up_score:+.2f}", f"{c.lead:+.2f}"]
                for c in strongest
            ]
            print_table(["feature", prediction.category, rival, "lead"], rows, title)
            shown += [c.feature for c in strongest]
    _print_key(shown)


def _print_key(features: list[str]) -> None:
    from featurizers.templates import MEANINGS

    templates = {feature.partition("=")[0] for feature in features}
    if on_terminal() and templates & MEANINGS.keys():
        say()
        say(
            "; ".join(f"{name}: {text}" for name, text in MEANINGS.items() if name in templates)
            + "."
        )
