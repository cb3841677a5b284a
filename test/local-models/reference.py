"""Writes reference.json: what transformers gives, in float32, for the inputs below.

    pip install torch transformers jinja2
    python test/local-models/reference.py && npx biome format --write test/local-models
"""

import json
from pathlib import Path

import torch
import transformers
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer, PreTrainedTokenizerFast

CHAT_MODELS = [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "HuggingFaceTB/SmolLM2-360M-Instruct",
    "ibm-granite/granite-4.0-350m",
]
SENTENCE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MAX_TOKENS = 24


def user(content):
    return {"role": "user", "content": content}


CHATS = [
    [user("What is the capital of France?")],
    [user("What is 127 + 385? Answer with a number.")],
    [user("Which is a mammal?\nA. Trout\nB. Whale\nC. Eagle\nD. Frog\n\nAnswer with a letter.")],
    [{"role": "system", "content": "Answer in one word."}, user("What colour is the sky?")],
    [user("My name is Ada."), {"role": "assistant", "content": "Hello, Ada."}, user("What is my name?")],
    [user("Translate into English: Où est la bibliothèque ? 你好 🙂")],
    [user("What does this print?\n\nfor i in range(3):\n    print(i  *  2)")],
    [user(" ".join(f"Box {n} holds {n * 7 % 23} keys." for n in range(1, 16)) + " How many keys are in box 4?")],
]
TEXTS = ["What is 127 + 385?", "Où est la bibliothèque ? 你好", "", "The ship left the harbour at dawn. " * 40]


def replies(name):
    # AutoTokenizer would rebuild GPT-2's pre-tokenizer, and lose the digit splitting in tokenizer.json.
    tokenizer = PreTrainedTokenizerFast.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
    for messages in CHATS:
        inputs = tokenizer.apply_chat_template(
            messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
        )
        length = inputs["input_ids"].shape[1]
        output = model.generate(**inputs, do_sample=False, max_new_tokens=MAX_TOKENS)[0, length:]
        yield {
            "text": tokenizer.decode(output, skip_special_tokens=True),
            "finish": "stop" if output[-1] == tokenizer.eos_token_id else "length",
            "usage": {"inputTokens": length, "outputTokens": len(output), "usd": 0},
        }


def embeddings():
    tokenizer = AutoTokenizer.from_pretrained(SENTENCE_MODEL)
    model = AutoModel.from_pretrained(SENTENCE_MODEL)
    for text in TEXTS:
        inputs = tokenizer(text, truncation=True, max_length=256, return_tensors="pt")
        vector = torch.nn.functional.normalize(model(**inputs).last_hidden_state.mean(1))[0]
        yield {"text": text, "vector": [round(value, 4) for value in vector.tolist()]}


with torch.no_grad():
    reference = {
        "transformers": transformers.__version__,
        "maxTokens": MAX_TOKENS,
        "chats": CHATS,
        "replies": {name: list(replies(name)) for name in CHAT_MODELS},
        "embeddings": list(embeddings()),
    }
Path(__file__).with_name("reference.json").write_text(json.dumps(reference, ensure_ascii=False), encoding="utf-8")
