prompts:
  - "Answer briefly: {{question}}"
  - '[{"role": "system", "content": "Be exact."}, {"role": "user", "content": "{{question}}"}]'
providers: [file://provider.cjs, echo]
tests:
  - vars: { question: "What is 17 + 26?" }
    assert: [{ type: equals, value: "43" }]
  - vars: { question: "What is 12 times 12?" }
    assert: [{ type: javascript, value: "output.missing.length > 0" }]
