prompts: ["Answer briefly: {{question}}"]
providers: [file://provider.cjs]
tests: file://promptfoo-tests.yaml
