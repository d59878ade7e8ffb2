import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["static/leaflet"] },
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, L: "readonly" } },
    rules: {
      eqeqeq: "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Users' text must stay text." }))],
    },
  },
  { ignores: ["static/**"], languageOptions: { globals: globals.node } },
];
