// Run in a folder where one version of a package is installed beside TypeScript.
//
//   values NAME   prints a use of each value that `require` gives, one a line
//   types NAME    prints a use of each thing that its declarations offer
//   check FILE    prints the numbers of the lines that node, or tsc, rejects

import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import ts from 'typescript';

const require = createRequire(import.meta.url);
const isPlain = (name) => /^[A-Za-z$][\w$]*$/.test(name);

function compile(file) {
  const { NodeNext } = ts.ModuleKind;
  const options = { strict: true, skipLibCheck: true, module: NodeNext, target: ts.ScriptTarget.ESNext };
  return ts.createProgram([file], options);
}

function* values(name) {
  const whole = require(name);
  const start = `require('${name}')`;
  for (const key of Object.keys(whole).filter(isPlain)) {
    yield `need(${start}.${key})`;
    const members = Object.getOwnPropertyNames(whole[key]?.prototype ?? {});
    for (const member of members.filter((it) => isPlain(it) && it !== 'constructor')) {
      const { value } = Object.getOwnPropertyDescriptor(whole[key].prototype, member);
      if (value) yield `need(${start}.${key}.prototype.${member})`;
    }
  }
}

// With the fewest arguments, with all, and with each key of an object of options.
function* calls(checker, signatures, callee) {
  const anything = (count) => Array(count).fill('any');
  for (const { parameters, minArgumentCount } of signatures) {
    yield `${callee}(${anything(minArgumentCount)})`;
    yield `${callee}(${anything(parameters.length)})`;
    for (const [position, parameter] of parameters.entries()) {
      const keys = checker.getNonNullableType(checker.getTypeOfSymbol(parameter)).getProperties();
      if (!keys.every((it) => it.flags & ts.SymbolFlags.Optional)) continue;
      for (const key of keys.filter((it) => isPlain(it.name))) {
        const given = anything(Math.max(minArgumentCount, position + 1));
        yield `${callee}(${given.with(position, `{ ${key.name}: any }`)})`;
      }
    }
  }
}

function* usesOfType(checker, type, path, program) {
  yield* calls(checker, type.getCallSignatures(), path);
  yield* calls(checker, type.getConstructSignatures(), `new ${path}`);
  for (const member of type.getProperties().filter((it) => isPlain(it.name))) {
    const home = member.declarations?.[0]?.getSourceFile();
    if (!home || program.isSourceFileDefaultLibrary(home) || home.fileName.includes('@types')) continue;
    yield `${path}.${member.name}`;
    yield* calls(checker, checker.getTypeOfSymbol(member).getCallSignatures(), `${path}.${member.name}`);
  }
}

function* types(name) {
  writeFileSync('probe.mts', `import * as whole from '${name}'`);
  const program = compile('probe.mts');
  const checker = program.getTypeChecker();
  const [statement] = program.getSourceFile('probe.mts').statements;
  const module = checker.getSymbolAtLocation(statement.moduleSpecifier);
  let count = 0;
  for (const exported of module ? checker.getExportsOfModule(module) : []) {
    const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    const bodies = [''];
    if (symbol.flags & ts.SymbolFlags.Value) {
      bodies.push(...usesOfType(checker, checker.getTypeOfSymbol(symbol), 'OWN', program));
    }
    const generics = symbol.declarations?.[0]?.typeParameters?.filter((it) => !it.default) ?? [];
    const written = generics.length ? `OWN<${generics.map(() => 'any')}>` : 'OWN';
    if (symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)) {
      const uses = usesOfType(checker, checker.getDeclaredTypeOfSymbol(symbol), 'a', program);
      bodies.push(...Array.from(uses, (use) => `(a: ${written}) => ${use}`));
    }
    for (const body of new Set(bodies)) {
      const local = `use${count++}`;
      const code = body && `(any: any) => ${body.replaceAll('OWN', local)};`;
      yield `import { ${exported.name} as ${local} } from '${name}'; ${code}`;
    }
  }
}

function* check(file) {
  if (file.endsWith('.mts')) {
    const program = compile(file);
    const source = program.getSourceFile(file);
    for (const { start } of ts.getPreEmitDiagnostics(program, source)) {
      yield source.getLineAndCharacterOfPosition(start).line + 1;
    }
    return;
  }
  for (const [position, line] of readFileSync(file, 'utf8').split('\n').entries()) {
    try {
      if (line && new Function('require', 'need', `return ${line}`)(require, (it) => it) === undefined) yield position + 1;
    } catch {
      yield position + 1;
    }
  }
}

const [command, argument] = process.argv.slice(2);
for (const line of { values, types, check }[command](argument)) console.log(line);
