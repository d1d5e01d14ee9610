import js from "@eslint/js";
import globals from "globals";

export default [
  // The browser client and the kit's script for Firefox are older than these checks.
  { ignores: [".venv/", "api/", "examples/", "tests/kit/firefox.mjs"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
];
