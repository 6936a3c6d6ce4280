//! What a call does, and what it returns.

use super::Resolver;
use super::strings::ANY_OWN_PATH;
use super::value::Inferred;
use super::written::FileRun;
use crate::code::program::flow::FlowEnd;
use crate::code::program::graph::{Node, NodeId};
use crate::code::program::names::{Helper, LazyPattern, NameId, TellingCall, WordRole};
use crate::code::program::sign::{Sign, Use};

impl Resolver<'_> {
    pub(super) fn call(&mut self, callee_id: NodeId, arguments: &[NodeId], at: u32) -> Inferred {
        let callee = self.infer(callee_id);
        self.note_handed_over(callee, arguments);
        let names = self.names;
        if let Some(name) = callee.name {
            if let Some(call) = names.call(name)
                && self.has_argument(arguments, call.argument.as_deref())
            {
                return self.use_of(call.sign, name, callee_id, arguments, at);
            }
            if let Some(helper) = names.helper(name) {
                let value = self.help(helper, callee_id, arguments, at);
                return value.or(Inferred::named(names.result(name)));
            }
        }
        let result = callee.name.and_then(|name| names.result(name));
        if self.own_path(callee).is_some() {
            let steps = [&[callee_id], arguments].concat();
            return self.concat(&steps, "/").or(Inferred::named(result));
        }
        // `createRequire` takes the file's own path, and reads nothing there.
        if result.and_then(|name| names.helper(name)) == Some(Helper::Loader) {
            return Inferred::named(result);
        }
        let given = self.consume_all(arguments);
        let derived = self.merge(callee.derived(), given);
        self.note_arguments(callee, arguments, at);
        self.note_writes(callee, arguments, derived);
        let value = Inferred::named(result).or(derived);
        if result.is_some() {
            return value;
        }
        let passed = self.passed_through(callee_id, callee, arguments);
        // A function's other results may be other strings.
        self.merge(
            value,
            Inferred {
                is_certain: false,
                ..passed
            },
        )
    }

    /// What a function gives back that was there before the call.
    fn passed_through(
        &mut self,
        callee_id: NodeId,
        callee: Inferred,
        arguments: &[NodeId],
    ) -> Inferred {
        if let Node::Member { object, word, .. } = self.graph.node(callee_id)
            && self.words[word.0 as usize].role == WordRole::SameMethod
        {
            return self.infer(object);
        }
        let returned = match callee.function.map(|function| self.graph.node(function)) {
            Some(Node::Function { result, .. }) => self.infer(result),
            _ => Inferred::default(),
        };
        // Compilers and bundlers pass each module through a small function, and read some through a getter.
        let module = match arguments {
            [] => callee,
            [first] | [first, _] if callee.name.is_none() => self.infer(*first),
            _ => Inferred::default(),
        };
        if module.is_module {
            module.or(returned)
        } else {
            returned
        }
    }

    fn help(&mut self, helper: Helper, callee: NodeId, arguments: &[NodeId], at: u32) -> Inferred {
        let mut argument = |position: usize| {
            arguments
                .get(position)
                .map(|&id| self.infer(id))
                .unwrap_or_default()
        };
        let first = argument(0);
        let second = argument(1);
        let first_id = arguments.first().copied().unwrap_or(NodeId::UNKNOWN);
        match helper {
            Helper::Loader => self.load(first_id, first, at),
            Helper::Worker => self.start_worker(first, arguments, at),
            Helper::Getter => self.index(first, second, at),
            Helper::Wrapper => first,
            Helper::Runner => self.run_for(arguments, at),
            Helper::Builder => self.object_of(callee).or(self.consume_all(arguments)),
            Helper::Argument => self.extend_command(callee, arguments, at),
            Helper::PathJoin => self.concat(arguments, "/"),
            Helper::Parent => self.step_from(first, ".."),
            Helper::Address if self.own_path(second).is_some() => {
                let folder = self.step_from(second, "..");
                self.join(&[folder, first], "/").or(first.derived())
            }
            Helper::Address => first,
            Helper::Reader => {
                self.hand_on(first);
                Inferred {
                    is_certain: false,
                    ..first
                }
            }
            Helper::Includer => {
                let folder = self.own_location(".", at);
                let path = self.join(&[folder, first], "/");
                self.hand_on(path);
                Inferred::default()
            }
            Helper::Locator
                if self
                    .constant_of(first)
                    .is_some_and(|it| it.start.starts_with('.')) =>
            {
                let folder = self.own_location(".", at);
                self.join(&[folder, first], "/")
            }
            Helper::Locator => first,
            Helper::Scanner => self.load(NodeId::UNKNOWN, Inferred::default(), at),
            Helper::Resource => self.resource(arguments, at),
            Helper::Environment
            | Helper::Interpreter
            | Helper::Modules
            | Helper::OwnFolder
            | Helper::OwnFile => Inferred::default(),
            Helper::Download | Helper::PathMethod => self.consume_all(arguments),
        }
    }

    /// The first argument names a package, and the others a file in it.
    fn resource(&mut self, arguments: &[NodeId], at: u32) -> Inferred {
        let mut steps = vec![self.own_location(ANY_OWN_PATH, at)];
        steps.extend(arguments.iter().skip(1).map(|&id| self.infer(id)));
        let path = self.join(&steps, "/");
        if steps.len() > 1 {
            self.hand_on(path);
        }
        path
    }

    pub(super) fn object_of(&mut self, method: NodeId) -> Inferred {
        match self.graph.node(method) {
            Node::Member { object, .. } => self.infer(object),
            _ => Inferred::default(),
        }
    }

    /// Bundlers put a worker's source into an address or a blob, encoded, so only a decode in the call itself counts.
    fn start_worker(&mut self, script: Inferred, arguments: &[NodeId], at: u32) -> Inferred {
        let is_direct = arguments
            .first()
            .is_some_and(|&first| matches!(self.graph.node(first), Node::Call { .. }));
        if self
            .constant_of(script)
            .is_some_and(|constant| constant.start.starts_with("data:"))
        {
            self.note(Use::new(
                Sign::Eval,
                "a worker made from a string",
                at as usize,
            ));
            return Inferred::default();
        }
        self.load(
            arguments.first().copied().unwrap_or(NodeId::UNKNOWN),
            Inferred {
                source: script.source.filter(|_| is_direct),
                ..script
            },
            at,
        )
    }

    /// Calls the first of `arguments` that is a known function, with the others.
    fn run_for(&mut self, arguments: &[NodeId], at: u32) -> Inferred {
        for (position, &id) in arguments.iter().enumerate() {
            if self
                .infer(id)
                .name
                .is_some_and(|name| self.names.call(name).is_some())
            {
                return self.call(
                    id,
                    &[&arguments[..position], &arguments[position + 1..]].concat(),
                    at,
                );
            }
        }
        self.consume_all(arguments)
    }

    fn has_argument(&mut self, arguments: &[NodeId], wanted: Option<&LazyPattern>) -> bool {
        let Some(wanted) = wanted else { return true };
        arguments.iter().any(|&id| {
            let argument = self.infer(id);
            self.constant_of(argument)
                .is_some_and(|constant| wanted.is_match(&constant.start))
        })
    }

    fn use_of(
        &mut self,
        sign: Sign,
        name: NameId,
        callee_id: NodeId,
        arguments: &[NodeId],
        at: u32,
    ) -> Inferred {
        let callee = self.infer(callee_id);
        let given = self.consume_all(arguments);
        let derived = self.merge(given, callee.derived());
        let result = Inferred::named(self.names.result(name)).or(derived);
        let found = Use::new(sign, self.names.written(name), at as usize);
        match sign {
            Sign::Variable => {
                let variable = arguments
                    .first()
                    .map(|&id| self.infer(id))
                    .and_then(|first| self.whole_text(first));
                self.note_variable(callee, variable.as_deref(), at);
                result
            }
            Sign::Eval => match self.looked_up_global(arguments) {
                Some(global) => global,
                None => {
                    self.note_file_run(&found, arguments);
                    self.note_run(found, arguments);
                    result
                }
            },
            Sign::Process => self.start_command(found, arguments, result),
            Sign::Network | Sign::Decode => {
                let value = Inferred {
                    source: Some(self.note(found)),
                    ..result
                };
                if let (Some(Helper::Download), [_, path, ..]) =
                    (self.names.helper(name), arguments)
                {
                    self.open_file(*path, value.derived());
                }
                value
            }
            Sign::Files => {
                self.note(found);
                let (path, content) = match (self.names.helper(name), self.graph.node(callee_id)) {
                    (Some(Helper::PathMethod), Node::Member { object, .. }) => (object, arguments),
                    _ => arguments
                        .split_first()
                        .map_or((NodeId::UNKNOWN, arguments), |(path, rest)| (*path, rest)),
                };
                let content = self.consume_all(content);
                result.or(self.open_file(path, content))
            }
            _ => {
                self.note(found);
                result
            }
        }
    }

    /// `Function("return this")` and `eval("require")` run nothing: they fetch a global past a bundler.
    fn looked_up_global(&mut self, arguments: &[NodeId]) -> Option<Inferred> {
        let [only] = arguments else { return None };
        let code = self.infer(*only);
        let text = self.whole_text(code).filter(|_| {
            code.source.is_none() && matches!(self.graph.node(*only), Node::Literal(_))
        })?;
        let word = text
            .trim()
            .trim_start_matches("return ")
            .trim_end_matches(';');
        let global = self.names.global(word);
        (word == "this" || global.is_some()).then(|| Inferred::named(global))
    }

    pub(super) fn note_run(&mut self, found: Use, code: &[NodeId]) {
        let given = self.consume_all(code);
        let fed_by = self.source_of(given);
        if fed_by.is_none() {
            self.note_flows(given, &FlowEnd::Run(found.clone()));
        }
        let fed_by = fed_by.or_else(|| code.iter().find_map(|&id| self.unpacker(id)));
        self.note(Use {
            fed_by: fed_by.map(Box::new),
            ..found
        });
        self.note_scripts(code);
    }

    pub(super) fn note_file_run(&mut self, found: &Use, paths: &[NodeId]) {
        self.file_runs.push(FileRun {
            run: found.clone(),
            paths: paths.to_vec(),
        });
    }

    /// A function that is written in place and turns a string into the code that is run.
    fn unpacker(&mut self, id: NodeId) -> Option<Use> {
        let Node::Call {
            callee,
            arguments,
            at,
        } = self.graph.node(id)
        else {
            return None;
        };
        let is_in_place = matches!(self.graph.node(callee), Node::Function { .. });
        let is_given_text = self
            .graph
            .items(arguments)
            .iter()
            .any(|&argument| self.infer(argument).constant.is_some());
        (is_in_place && is_given_text)
            .then(|| Use::new(Sign::Decode, "an unpacking function", at as usize))
    }

    /// Each string among these values, or in a list among them.
    pub(super) fn note_scripts(&mut self, ids: &[NodeId]) {
        for id in ids {
            let items = match self.graph.node(*id) {
                Node::Derived(items) => self.graph.items(items),
                _ => std::slice::from_ref(id),
            };
            for &item in items {
                let value = self.infer(item);
                let written = self
                    .constant_of(value)
                    .map(|constant| constant.written.clone());
                self.program.scripts.extend(written);
            }
        }
    }

    /// `download().then(eval)` runs what was downloaded, without calling anything by name.
    fn note_handed_over(&mut self, callee: Inferred, arguments: &[NodeId]) {
        if callee.source.is_none() {
            return;
        }
        for &id in arguments {
            if let Some(name) = self.infer(id).name
                && let Some(TellingCall {
                    sign: sign @ (Sign::Eval | Sign::Process),
                    argument: None,
                }) = self.names.call(name)
                && let Some(at) = self.offset(id)
            {
                let fed_by = self.source_of(callee).map(Box::new);
                self.note(Use {
                    fed_by,
                    ..Use::new(*sign, self.names.written(name), at as usize)
                });
            }
        }
    }
}
