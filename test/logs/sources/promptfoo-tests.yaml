- description: a sum
  vars: { question: "What is 17 + 26?", topic: arithmetic }
  metadata: { level: easy }
  assert: [{ type: equals, value: "43" }]
- vars: { question: "What is 12 times 12?", topic: arithmetic }
  metadata: { level: hard }
  assert: [{ type: not-contains, value: sorry }, { type: equals, value: "144" }]
- vars: { question: "What is the capital of Canada?", topic: geography }
  assert: [{ type: is-json }]
- vars: { question: "Which river runs through Cairo?", topic: geography }
  assert: [{ type: icontains, value: Nile }]
