const REPLIES = { "17 + 26": "43", "12 times": "124", Canada: "Ottawa" };

module.exports = class {
  id() {
    return "scripted";
  }
  async callApi(prompt) {
    const known = Object.keys(REPLIES).find((part) => prompt.includes(part));
    return known ? { output: REPLIES[known], tokenUsage: { total: 9 }, cost: 0.001 } : { error: "503: overloaded" };
  }
};
