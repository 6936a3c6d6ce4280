// Fetches many releases in one process, with the settings and the modules of the npm that starts it.
// It reads wanted.json, and writes each tarball and fetched.json. Nothing is unpacked or run.
'use strict';

const fs = require('fs');
const { createRequire } = require('module');

const fromNpm = createRequire(fs.realpathSync(process.env.npm_execpath));
const Npm = fromNpm('../lib/npm.js');
const pacote = fromNpm('pacote');

// Each holds one package's list of versions in memory, which can be tens of megabytes.
const AT_ONCE = 8;

/** Adds to `fetched` what `npm view` would print of each version, with the name of its file. */
async function fetchPackage(name, versions, settings, fetched) {
  // Filling npm's own cache takes a third of the time, and bumpdiff keeps the tarballs itself.
  const cache = settings.offline || settings.preferOffline ? settings.cache : null;
  const options = { ...settings, cache, fullMetadata: true, packumentCache: new Map() };
  const { versions: manifests, time } = await pacote.packument(name, options);
  const fetchVersion = async ({ version, file }) => {
    await pacote.tarball.file(`${name}@${version}`, file, options);
    fetched[file] = { ...manifests[version], time: { [version]: time?.[version] } };
  };
  await Promise.allSettled(versions.filter(({ version }) => manifests[version]).map(fetchVersion));
}

async function main() {
  const npm = new Npm();
  await npm.load();
  const waiting = Object.entries(JSON.parse(fs.readFileSync('wanted.json', 'utf8')));
  const fetched = {};
  const work = async () => {
    while (waiting.length > 0) {
      const [name, versions] = waiting.shift();
      // What fails is left out. It is then asked for alone, which names the cause.
      await Promise.allSettled([fetchPackage(name, versions, npm.flatOptions, fetched)]);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  fs.writeFileSync('fetched.json', JSON.stringify(fetched));
  // Idle connections would keep the process alive.
  process.exit(0);
}

main();
