# A GitHub Actions workflow for a project that has Weakspot among its dependencies and a probe's run in baseline/.
name: Weak spots
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - run: npm ci
      - name: Ask the known failure modes
        env:
          TARGET: openai:gpt-4o-mini
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: node_modules/.bin/weakspot check baseline --target "$TARGET" --max-usd 1 --junit junit.xml --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: junit
          path: junit.xml
