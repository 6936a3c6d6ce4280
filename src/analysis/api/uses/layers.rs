//! Weighs what a package's code says of a use against what its declarations say.

use super::judge::Judge;
use super::meaning::{Meaning, Site};
use super::verdict::{Subject, Verdict};
use crate::analysis::api::change::{Outcome, ProjectLine, Usage, UsedName};
use crate::base::side::{Pair, Side};
use crate::code::syntax::{DeclaredKind, Mention, Step, Term};
use crate::index::namespaces::Calling;

/// A JavaScript package may have declarations beside its code, and the two can disagree.
pub struct Judges<'a> {
    pub code: Judge<'a>,
    pub declarations: Option<Judge<'a>>,
}

impl<'a> Judges<'a> {
    pub fn verdicts(&mut self, site: Site, mention: &'a Mention) -> Vec<Verdict> {
        let of_code = self.code.verdicts(site, &mention.step);
        let of_types = self
            .declarations
            .as_mut()
            .map(|it| it.verdicts(site, &mention.step))
            .unwrap_or_default();
        let mut chosen = self.weigh(site, &mention.step, of_types, of_code);
        if let (Step::Module { specifier, .. }, Some(judge)) =
            (&mention.step, &mut self.declarations)
        {
            if judge.may_pass_the_map(site, specifier) {
                chosen = doubted(chosen, "moduleResolution \"node\" still finds its types");
            }
            chosen.extend(judge.of_moved_types(site));
        }
        if mention.is_guarded {
            return doubted(chosen, "the code allows for several versions");
        }
        chosen
    }

    fn weigh(
        &mut self,
        site: Site,
        step: &Step,
        of_types: Vec<Verdict>,
        of_code: Vec<Verdict>,
    ) -> Vec<Verdict> {
        use Outcome::{Breaks, CannotTell, Fits};
        let is_checked = self.code.is_checked(site.file);
        let is_name = of_types
            .iter()
            .all(|it| matches!(it.subject, Subject::Removed(_) | Subject::Undeclared(_)));
        match (worst(&of_types), worst(&of_code)) {
            (_, Some(Breaks | CannotTell)) if matches!(step, Step::Module { .. }) => of_code,
            // What the code still has, only a type checker misses.
            (Some(Breaks | CannotTell), Some(Fits)) if is_name && !is_checked => of_code,
            (Some(Breaks), None)
                if is_name && !is_checked && self.may_be_called_now(site, step) =>
            {
                doubted(of_types, "only its types say so")
            }
            (Some(Breaks), _) => of_types,
            (Some(CannotTell), None | Some(CannotTell))
                if !is_checked && self.is_type_only(site) =>
            {
                of_types
                    .into_iter()
                    .map(|it| Verdict {
                        outcome: Breaks,
                        ..it
                    })
                    .collect()
            }
            (Some(Fits), None | Some(CannotTell))
                if !is_checked && self.became_type_export(site) =>
            {
                let as_break = |it| Verdict {
                    outcome: Breaks,
                    why: "it is now exported only as a type".to_owned(),
                    ..it
                };
                of_types.into_iter().map(as_break).collect()
            }
            // The new code may be wrapped past reading, where the new declarations have the name.
            (None, Some(CannotTell)) if self.is_declared_now(site) => Vec::new(),
            (Some(_), Some(Breaks)) if is_checked && self.is_type_only(site) => {
                doubted(of_code, "it is still a type")
            }
            (Some(_), Some(Breaks)) if self.is_export(site, step) => of_code,
            (Some(_), Some(Breaks)) => doubted(of_code, "its types still have it"),
            (Some(_), _) => of_types,
            (None, None) if of_code.is_empty() || self.is_settled_by_types(site) => of_types,
            (None, _) => of_code,
        }
    }

    /// Whether it is a member of a module, which the code shows better than that of a class.
    fn is_export(&mut self, site: Site, step: &Step) -> bool {
        let (Step::Member { object, .. } | Step::Call { callee: object, .. }) = step else {
            return false;
        };
        let all = self.code.sides.new.all;
        match self.code.sides.new.meaning(site.beside(*object)) {
            Meaning::Item(it) => all[it.named.item].kind == DeclaredKind::Module,
            Meaning::Absent { owner, .. } => {
                owner.is_some_and(|it| all[it].kind == DeclaredKind::Module)
            }
            _ => false,
        }
    }

    fn may_be_called_now(&mut self, site: Site, step: &Step) -> bool {
        let Step::Call { callee, .. } = step else {
            return false;
        };
        let new = &mut self.code.sides.new;
        matches!(new.meaning(site.beside(*callee)), Meaning::Item(it) if !matches!(new.all.calling(it.named.item), Calling::Impossible))
    }

    fn is_declared_now(&mut self, site: Site) -> bool {
        let judge = self.declarations.as_mut();
        judge.is_some_and(|it| matches!(it.sides.new.meaning(site), Meaning::Item(_)))
            && !self.is_type_only(site)
    }

    fn is_type_only(&mut self, site: Site) -> bool {
        self.declarations.as_mut().is_some_and(|judge| {
            matches!(judge.sides.new.meaning(site), Meaning::Item(it) if judge.sides.new.all[it.named.item].kind == DeclaredKind::Interface)
        })
    }

    fn became_type_export(&mut self, site: Site) -> bool {
        self.declarations.as_mut().is_some_and(|judge| {
            let is_type_export = Pair::from_fn(|side| {
                let evaluator = &mut judge.sides[side];
                matches!(evaluator.meaning(site), Meaning::Item(it) if evaluator.all[it.named.alias].has(&Term::TypeOnly))
            });
            is_type_export == Pair::new(false, true)
        })
    }

    /// Whether the declarations show that a member is the language's own, such as a string's `length`.
    fn is_settled_by_types(&mut self, site: Site) -> bool {
        let Some(judge) = &mut self.declarations else {
            return false;
        };
        let Some(Step::Member { object, .. }) = judge.sides.old.mention(site).map(|it| &it.step)
        else {
            return false;
        };
        !judge.sides.old.meaning(site.beside(*object)).is_unknown()
            && judge.sides.old.meaning(site) == Meaning::Foreign
    }

    /// Notes where the code that a step names is written, in each version.
    pub fn note_usage(&mut self, site: Site, mention: &Mention, usage: &mut Usage) {
        let name = match &mention.step {
            Step::Member { name, .. } | Step::Name(name) => Some(name),
            Step::Module { .. } => None,
            _ => return,
        };
        usage.members.extend(name.cloned());
        let declared = self
            .declarations
            .as_mut()
            .map(|it| it.sides.old.meaning(site));
        usage.names.extend(
            name.filter(|_| matches!(declared, Some(Meaning::Item(_))))
                .cloned(),
        );
        for side in Side::BOTH {
            let Meaning::Item(reached) = self.code.sides[side].meaning(site) else {
                continue;
            };
            usage.names.extend(name.cloned());
            let all = self.code.versions.side(side);
            let item = &all[all.called(reached.named.item)];
            usage.definitions.extend(item.place.map(|place| UsedName {
                side,
                file: place.file,
                offset: item.parent.map(|_| place.offset),
                at: ProjectLine::at(
                    self.code.sides.old.importers.project.file(site.file),
                    mention.offset,
                ),
            }));
        }
    }
}

/// Of those that are about something which was seen.
fn worst(all: &[Verdict]) -> Option<Outcome> {
    let seen = all
        .iter()
        .filter(|it| it.is_certain && it.subject != Subject::Unseen);
    seen.map(|it| it.outcome).max()
}

fn doubted(all: Vec<Verdict>, why: &str) -> Vec<Verdict> {
    all.into_iter().map(|it| it.doubted(why)).collect()
}
