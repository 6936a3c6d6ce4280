import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    // The page's scripts share one scope, which the type checker knows and checks.
    files: ['assets/html/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-undef': 'off',
      'no-unused-vars': ['error', { vars: 'local' }],
      // Package text must never be parsed as markup or code.
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({ property })),
      ],
    },
  },
  { files: ['packaging/npm/*.js', 'src/**/*.js'], languageOptions: { sourceType: 'commonjs', globals: globals.node } },
  { files: ['benches/**/*.mjs', 'tests/page/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
