//! What marks and notes are attached to.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::archive::Privileges;
use crate::base::error::Result;
use crate::base::side::{Pair, Side};
use crate::base::text;
use crate::compare::FileChange;

/// Stands for one change: the path, mode and bytes on both sides. Stored, so it must never be computed differently.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChangeKey(pub(super) String);

impl ChangeKey {
    /// Stands for a whole upgrade, by the hashes of its two sides.
    pub fn of_upgrade(hashes: &Pair<Option<String>>) -> Self {
        let Pair { old, new } = hashes
            .as_ref()
            .map(|hash| hash.as_deref().unwrap_or_default());
        ChangeKey(text::hex(&Sha256::digest(format!("upgrade {old} {new}"))))
    }

    /// A mark also goes by a setuid or setgid bit that the change sets or clears. A note stays with the bytes.
    pub fn of_mark(&self, file: &FileChange) -> Self {
        let bits = file
            .entries()
            .map(|entry| entry.map_or(Privileges::NONE, |entry| entry.privileges.of_identity()));
        if bits.differs() {
            let text = format!("{} {} {}", self.0, bits.old, bits.new);
            ChangeKey(text::hex(&Sha256::digest(text)))
        } else {
            self.clone()
        }
    }

    pub fn of(file: &FileChange) -> Result<Self> {
        let mut hasher = Sha256::new();
        for side in Side::BOTH {
            if let Some((entry, digest)) = file.entries()[side].zip(file.digest(side)?) {
                hasher.update(format!(
                    "{} {} {} ",
                    entry.mode,
                    text::hex(&digest),
                    entry.path.bytes().len()
                ));
                hasher.update(entry.path.bytes());
            }
            hasher.update("\n");
        }
        Ok(ChangeKey(text::hex(&hasher.finalize())))
    }
}
