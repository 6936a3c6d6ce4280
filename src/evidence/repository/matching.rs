//! Holds each file of an archive against a commit, by git's hashes of their contents.

use std::cmp::Reverse;
use std::io::{self, Read};

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use sha1::Sha1;

use super::clone::{TreeFile, TreeFileKind};
use crate::archive::Entry;
use crate::base::path::EntryPath;
use crate::base::side::Side;
use crate::base::{checksum, limits, text};
use crate::compare::{Comparison, FileId};

pub struct MatchedFile {
    pub id: FileId,
    pub path: EntryPath,
    pub is_code: bool,
    pub likeness: Likeness,
}

pub enum Likeness {
    Same,
    /// From this file of the commit.
    Differs(TreeFile),
    Absent,
    InSubmodule,
}

/// One side's files, without the packer's metadata.
pub struct Matching {
    pub files: Vec<MatchedFile>,
    /// The commit's folder that has the most of them.
    pub folder: EntryPath,
}

struct HashedFile {
    id: FileId,
    is_code: bool,
    /// As the repository would call it, from the package's folder there.
    source_path: EntryPath,
    /// With each kind of line end.
    blobs: Vec<String>,
}

struct Tree<'a> {
    by_name: HashMap<&'a [u8], Vec<&'a TreeFile>>,
    blobs: HashSet<&'a str>,
    submodules: Vec<&'a EntryPath>,
    /// For each folder, how many of the archive's files are the same when taken from there.
    votes: HashMap<&'a [u8], usize>,
}

pub fn match_files(
    comparison: &Comparison,
    side: Side,
    commit: &[TreeFile],
) -> io::Result<Matching> {
    let hashed = hash_all(comparison, side)?;
    let tree = Tree::new(commit, &hashed);
    let folder = tree
        .votes
        .iter()
        .min_by_key(|(folder, votes)| (Reverse(**votes), folder.len(), **folder));
    let folder = EntryPath::new(folder.map_or(&[][..], |(folder, _)| folder));
    let matched = |file: &HashedFile| {
        Some(MatchedFile {
            id: file.id,
            path: comparison[file.id].paths()[side]?.clone(),
            is_code: file.is_code,
            likeness: tree.likeness(file, &folder),
        })
    };
    Ok(Matching {
        files: hashed.iter().filter_map(matched).collect(),
        folder,
    })
}

fn hash_all(comparison: &Comparison, side: Side) -> io::Result<Vec<HashedFile>> {
    let ecosystem = comparison.manifests[side].ecosystem;
    let hash = |id: FileId| {
        let entry = comparison[id].entries()[side]?;
        let is_code = comparison.can_run(id, side);
        // The packer writes no code.
        let source_path = ecosystem
            .source_path(&entry.path)
            .or(is_code.then(|| entry.path.clone()))?;
        Some(blobs(entry).map(|blobs| HashedFile {
            id,
            is_code,
            source_path,
            blobs,
        }))
    };
    let outer = comparison.all().filter(|(_, file)| !file.is_inner());
    Vec::from_iter(outer.map(|(id, _)| id))
        .into_par_iter()
        .filter_map(hash)
        .collect()
}

fn blobs(entry: &Entry) -> io::Result<Vec<String>> {
    if entry.size > limits::MANIFEST_BYTES {
        return Ok(vec![blob(entry.size, entry.open()?)?]);
    }
    let content = entry.share_start(entry.size)?;
    let mut blobs = vec![blob(entry.size, &content[..])?];
    if content.contains_str("\r\n") && !content.contains(&0) {
        let unix = content.replace("\r\n", "\n");
        blobs.push(blob(unix.len() as u64, &unix[..])?);
    }
    Ok(blobs)
}

fn blob(size: u64, content: impl Read) -> io::Result<String> {
    let header = format!("blob {size}\0");
    Ok(text::hex(&checksum::hash::<Sha1>(
        header.as_bytes().chain(content),
    )?))
}

impl<'a> Tree<'a> {
    fn new(commit: &'a [TreeFile], hashed: &[HashedFile]) -> Self {
        let mut tree = Tree {
            by_name: HashMap::default(),
            blobs: commit.iter().map(|it| it.blob.as_str()).collect(),
            submodules: Vec::new(),
            votes: HashMap::default(),
        };
        for file in commit {
            match file.kind {
                TreeFileKind::Submodule => tree.submodules.push(&file.path),
                _ => tree
                    .by_name
                    .entry(file.path.file_name())
                    .or_default()
                    .push(file),
            }
        }
        let same = |file: &HashedFile| {
            let candidates = tree
                .candidates(file)
                .filter(|(_, it)| tree.is_same(file, it));
            Vec::from_iter(candidates.map(|(folder, _)| folder))
        };
        for folder in Vec::from_iter(hashed.iter().flat_map(same)) {
            *tree.votes.entry(folder).or_default() += 1;
        }
        tree
    }

    fn has_anywhere(&self, file: &HashedFile) -> bool {
        file.blobs.iter().any(|it| self.blobs.contains(it.as_str()))
    }

    /// A packer follows a link, which leads to some other file of the commit.
    fn is_same(&self, file: &HashedFile, other: &TreeFile) -> bool {
        file.blobs.contains(&other.blob)
            || (other.kind == TreeFileKind::Link && self.has_anywhere(file))
    }

    fn namesakes(&self, file: &HashedFile) -> impl Iterator<Item = &'a TreeFile> {
        self.by_name
            .get(file.source_path.file_name())
            .into_iter()
            .flatten()
            .copied()
    }

    /// Those whose paths end in the file's, and links in place of one of its folders. Each has the folder before that.
    fn candidates(&self, file: &HashedFile) -> impl Iterator<Item = (&'a [u8], &'a TreeFile)> {
        let ending_in = move |path: EntryPath| {
            let namesakes = self.by_name.get(path.file_name()).into_iter().flatten();
            namesakes.filter_map(move |&it| {
                let folder = it.path.bytes().strip_suffix(path.bytes())?;
                let folder = folder
                    .strip_suffix(b"/")
                    .or(folder.is_empty().then_some(folder))?;
                (path == file.source_path || it.kind == TreeFileKind::Link).then_some((folder, it))
            })
        };
        file.source_path.ancestors().flat_map(ending_in)
    }

    /// Code must be the same as the file in its own place, where there is one. Else a test's fixture could vouch for it.
    fn likeness(&self, file: &HashedFile, folder: &EntryPath) -> Likeness {
        let votes = |folder: &[u8]| self.votes.get(folder).copied().unwrap_or(0);
        let likely = self
            .candidates(file)
            .filter(|(it, _)| votes(it) > 0 || self.votes.is_empty());
        let counterpart = likely
            .min_by_key(|(it, _)| (Reverse(votes(it)), it.len()))
            .map(|(_, it)| it);
        let in_repository = folder.join(&file.source_path);
        match counterpart {
            Some(own) if self.is_same(file, own) => Likeness::Same,
            _ if self.has_anywhere(file) && !file.is_code => Likeness::Same,
            Some(own) if own.kind == TreeFileKind::Link => Likeness::Absent,
            Some(own) => Likeness::Differs(own.clone()),
            None if self.namesakes(file).any(|it| self.is_same(file, it)) => Likeness::Same,
            None if self.submodules.iter().any(|it| in_repository.is_inside(it)) => {
                Likeness::InSubmodule
            }
            None => Likeness::Absent,
        }
    }
}
