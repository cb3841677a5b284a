"""Writes lm-evaluation-harness's logs, with its dummy model and with a scripted server."""

import json
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

REPLIES = {"17 + 26": "The answer is 43.", "12 times": "The answer is 124.", "Canada": "Ottawa", "Cairo": "Not sure"}


class Scripted(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        asked = request["messages"][-1]["content"].split("Q: ")[-1]
        text = next(text for part, text in REPLIES.items() if part in asked)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"index": 0, "message": {"content": text}}]}).encode())


def task(name, data, **config):
    shared = {"task": name, "dataset_path": "json", "dataset_kwargs": {"data_files": {"test": data}}}
    Path("tasks").mkdir(exist_ok=True)
    Path(f"tasks/{name}.yaml").write_text(json.dumps({**shared, "test_split": "test", "fewshot_split": "test", **config}))


def run(tasks, *model):
    flags = ["--include_path", "tasks", "--num_fewshot", "1", "--log_samples", "--output_path", f"out/lm-eval/{model[0]}"]
    subprocess.run(["lm_eval", "--tasks", tasks, *flags, "--model", *model], check=True)


def pattern(name, regex):
    return {"name": name, "filter": [{"function": "regex", "regex_pattern": regex}, {"function": "take_first"}]}


choice = {"output_type": "multiple_choice", "doc_to_target": "answer", "metric_list": [{"metric": "acc"}, {"metric": "acc_norm"}]}
task("cloze", "choices.jsonl", **choice, doc_to_text="Q: {{question}}\nA:", doc_to_choice="choices")
lettered = "{{question}}\nA. {{choices[0]}}\nB. {{choices[1]}}\nC. {{choices[2]}}\nAnswer:"
task("lettered", "choices.jsonl", **choice, doc_to_text=lettered, doc_to_choice=["A", "B", "C"])
task(
    "short",
    "questions.jsonl",
    output_type="generate_until",
    doc_to_text="Q: {{question}}\nA:",
    doc_to_target="answer",
    generation_kwargs={"until": ["\n"]},
    metric_list=[{"metric": "exact_match"}],
    filter_list=[pattern("strict-match", r"answer is (\w+)"), pattern("flexible-extract", r"(\w+)\W*$")],
)
run("cloze,lettered", "dummy")

server = HTTPServer(("127.0.0.1", 0), Scripted)
threading.Thread(target=server.serve_forever, daemon=True).start()
url = f"http://127.0.0.1:{server.server_port}/v1/chat/completions"
run("short", "local-chat-completions", "--model_args", f"model=scripted,base_url={url}", "--apply_chat_template")
