"""Writes Inspect's logs, with its mock model."""

from inspect_ai import Task, eval
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.scorer import Score, choice, includes, match, mean, scorer
from inspect_ai.solver import generate, multiple_choice, system_message

REPLIES = {"17 + 26": "It is 43", "12 times": "124", "Canada": "Ottawa", "Which of": "Not sure", "ANSWER": "ANSWER: B"}


def reply(messages, *_):
    for part, text in REPLIES.items():
        if part in messages[-1].text:
            output = ModelOutput.from_content("mockllm/model", text)
            output.usage = ModelUsage()  # Without it, the mock model downloads a tokenizer.
            return output
    raise RuntimeError("503: overloaded")


@scorer(metrics=[mean()])
def fixed(values):
    async def score(state, target):
        return Score(value=values[state.sample_id], explanation="Set by the script.")

    return score


def questions():
    return json_dataset("questions.jsonl", FieldSpec(input="question", target="answer", metadata=["topic"]))


def run(name, task, log_format, **options):
    model = get_model("mockllm/model", custom_outputs=reply, memoize=False)
    eval(task, model=model, log_dir=f"out/inspect/{name}", log_format=log_format, fail_on_error=False, **options)


for log_format in ["eval", "json"]:
    run("epochs", Task(questions(), solver=[system_message("Be brief."), generate()], scorer=match()), log_format, epochs=2)

choices = json_dataset("choices.jsonl", FieldSpec(input="question", target="answer", metadata=["topic"]))
for sample in choices:
    sample.target = "ABC"[int(sample.target)]
run("choices", Task(choices, solver=multiple_choice(), scorer=choice()), "eval")
run("letters", Task(questions()[:3], scorer=fixed({"sum": "C", "product": "P", "capital": "N"})), "eval")
run("numbers", Task(questions()[:3], scorer=fixed({"sum": 1.0, "product": 0.25, "capital": float("nan")})), "json")
run("scorers", Task(questions()[:3], scorer=[match(location="exact"), includes()]), "eval")
