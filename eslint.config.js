import js from "@eslint/js";
import globals from "globals";

const STATIC = "api/kings_corner/site/static";
const message = "Words for the player belong in words.js.";

export default [
  // The script of /docs and the kit's script for Firefox are older than these checks.
  { ignores: [".venv/", "examples/kings*/", `${STATIC}/docs/`, "tests/kit/firefox.mjs"] },
  js.configs.recommended,
  { ignores: [`${STATIC}/**`], languageOptions: { globals: globals.node } },
  { files: [`${STATIC}/client/**`], languageOptions: { globals: globals["shared-node-browser"] } },
  { files: [`${STATIC}/play/**`], languageOptions: { globals: globals.browser } },
  {
    files: [`${STATIC}/play/**`],
    ignores: [`${STATIC}/play/words.js`],
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "Literal[value=/^[A-Z][a-z]+(\\W|$)/]:not([value='Escape'])", message },
        { selector: "TemplateElement[value.raw=/[A-Z][a-z]+ /]", message },
      ],
    },
  },
];
