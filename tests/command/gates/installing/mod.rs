//! Edits an approved lockfile at random, and has the real installer say what that changes. The gate may pass only if
//! all that is then installed, linked or run was so by the base or by the approved file.

mod node;
mod npm;
mod pip;
mod pnpm;
mod python;
mod uv;

use std::cell::Cell;
use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::Value;

use crate::support::*;

/// How many edits are installed though the gate stops them, to show that installs can differ.
const DIFFERING_INSTALLS: u32 = 3;

/// One sentence each, such as `web gets helper 1.1.0`.
type Facts = BTreeSet<String>;

trait Installer {
    const LOCKFILE: &str;

    fn sandbox(&self) -> &Sandbox;

    /// The base's, and the one to approve.
    fn lockfiles(&self) -> [Value; 2];

    fn edit(&self, lockfile: &mut Value, dice: &mut Dice);

    /// The lockfile, and the manifest beside it.
    fn write(&self, folder: &str, lockfile: &Value);

    /// Empty if the installer refuses.
    fn install(&self, folder: &str) -> Facts;
}

struct Dice(Vec<Index>);

impl Dice {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.0.pop().unwrap().get(choices).clone()
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.pop().unwrap().index(bound)
    }

    /// `None` if the table is empty.
    fn key(&mut self, table: &Value) -> Option<String> {
        let keys = Vec::from_iter(table.as_object()?.keys().cloned());
        (!keys.is_empty()).then(|| self.pick(&keys))
    }

    fn remove_from(&mut self, value: &mut Value) {
        match (self.key(value), value) {
            (Some(key), Value::Object(table)) => drop(table.shift_remove(&key)),
            (_, Value::Array(list)) if !list.is_empty() => {
                drop(list.remove(self.below(list.len())));
            }
            _ => {}
        }
    }
}

/// `BUMPDIFF_EDITS` overrides the number of edits, and `BUMPDIFF_SEED` the seed.
fn config(edits: u32) -> ProptestConfig {
    let number = |name: &str| {
        std::env::var(name)
            .ok()
            .map(|it| it.parse::<u32>().unwrap())
    };
    ProptestConfig {
        cases: number("BUMPDIFF_EDITS").unwrap_or(edits),
        rng_seed: RngSeed::Fixed(number("BUMPDIFF_SEED").unwrap_or(23).into()),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn holds<I: Installer>(installer: &I, edits: u32) {
    let sandbox = installer.sandbox();
    let [base, approved] = installer.lockfiles();
    let mut reviewed = Facts::new();
    for (folder, lockfile) in [("base", &base), ("approved", &approved)] {
        installer.write(folder, lockfile);
        let facts = installer.install(folder);
        assert!(
            !facts.is_subset(&reviewed),
            "{folder} installs nothing of its own"
        );
        reviewed.extend(facts);
    }
    let run = |folder: &str, flags: &str| {
        let lockfiles = format!("base/{0} {folder}/{0}", I::LOCKFILE);
        sandbox.run(&format!(
            "--lock {lockfiles} --stat --approvals approvals.toml {flags}"
        ))
    };
    run("approved", "--approve read").ok();
    run("approved", "--require-approval --fail-on low").ok();

    let [passed, differing] = [Cell::new(0), Cell::new(0)];
    let throws = prop::collection::vec(any::<Index>(), 24);
    let outcome = TestRunner::new(config(edits)).run(&throws, |throws| {
        let mut dice = Dice(throws);
        let mut edited = approved.clone();
        for _ in 0..=dice.below(3) / 2 {
            installer.edit(&mut edited, &mut dice);
        }
        prop_assume!(edited != approved);
        installer.write("edited", &edited);
        let gate = run("edited", "--require-approval");
        if gate.code != 0 && differing.get() >= DIFFERING_INSTALLS {
            return Ok(());
        }
        let unreviewed = &installer.install("edited") - &reviewed;
        passed.set(passed.get() + u32::from(gate.code == 0));
        differing.set(differing.get() + u32::from(!unreviewed.is_empty()));
        prop_assert!(
            gate.code != 0 || unreviewed.is_empty(),
            "{unreviewed:?}\n{}\n{edited}",
            gate.out
        );
        Ok(())
    });
    assert!(outcome.is_ok(), "{outcome:?}");
    println!("{}: the gate passed {} edits", I::LOCKFILE, passed.get());
    assert!(
        passed.get() > 0 && differing.get() > 0,
        "the edits show nothing"
    );
}

#[test]
fn npm_installs_nothing_unreviewed() {
    holds(&npm::Npm::new(), 30);
}

#[test]
fn pip_installs_nothing_unreviewed() {
    for is_hashed in [true, false] {
        holds(&pip::Pip::new(is_hashed), 20);
    }
}

#[test]
#[ignore = "needs uv and pnpm, and takes minutes"]
fn five_hundred_edits_install_nothing_unreviewed() {
    std::thread::scope(|scope| {
        scope.spawn(|| {
            holds(&npm::Npm::new(), 170);
            holds(&pip::Pip::new(true), 50);
        });
        holds(&pnpm::Pnpm::new(), 100);
        holds(&uv::Uv::new(), 130);
        holds(&pip::Pip::new(false), 50);
    });
}
