// Run from the repository's root, by `make lint`.

import {readdirSync, readFileSync} from 'node:fs';
import js from '@eslint/js';
import globals from 'globals';

// These scripts are joined into one function before they run, so each sees the others' top-level names.
const JOINED = 'render/control/script';
const joinedNames = readdirSync(JOINED)
  .flatMap((file) => [...readFileSync(`${JOINED}/${file}`, 'utf8').matchAll(/^(?:const|let|class|(?:async )?function\*?) (\w+)/gm)])
  .map(([, name]) => [name, 'writable']);

// A nameless function is an expression, and parses only in brackets.
const bracketed = {preprocess: (source) => [`(${source})`], postprocess: (messages) => messages.flat()};

export default [
  {ignores: ['.tools/', 'dist/']},
  js.configs.recommended,
  {linterOptions: {reportUnusedDisableDirectives: 'error'}, rules: {'no-var': 'error', 'prefer-const': 'error', eqeqeq: ['error', 'smart']}},
  {files: ['**/*.mjs'], ignores: ['api/**'], languageOptions: {globals: globals.nodeBuiltin}},
  {files: ['**/*.js', 'api/**/*.mjs', 'cmd/swarmbench/peers/crawlee.mjs'], languageOptions: {globals: globals.browser}},
  {files: ['render/browse/result.js', 'render/control/editor_text.js'], processor: bracketed},
  {
    files: [`${JOINED}/*.js`],
    languageOptions: {sourceType: 'script', parserOptions: {ecmaFeatures: {globalReturn: true}}, globals: Object.fromEntries(joinedNames)},
    rules: {'no-unused-vars': ['error', {varsIgnorePattern: `^(${joinedNames.map(([name]) => name).join('|')})$`}]},
  },
];
