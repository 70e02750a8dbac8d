//! Carries out the actions on containers: mounting, keys and extraction.

use std::path::PathBuf;
use std::sync::Arc;

use super::app::App;
use super::forms::Form;
use crate::Error;
use crate::mount::{Extracted, Key, Overwrite, path};
use crate::report::{counted, number};
use crate::ui::state::{Action, Extraction, MountEdit, Request, Session};

/// How many files that were not extracted are named.
const MAX_NAMED: usize = 5;

impl App {
    /// An edit that comes while others are being applied joins them.
    pub fn edit_mounts(&mut self, session: Arc<Session>, edit: MountEdit) {
        let mut edits = match self.running_request() {
            Some(Request::Mounts(_, earlier)) => earlier.clone(),
            _ => Vec::new(),
        };
        edits.push(edit);
        self.open(Request::Mounts(session, edits));
    }

    /// Shows why a request failed, or asks for the key that it needs.
    pub fn report_failure(&mut self, error: &Error, request: Request, message: String) {
        let is_from_console = matches!(&request, Request::Mounts(_, edits) if matches!(edits.last(), Some(MountEdit::Console(_))));
        if is_from_console {
            self.files.console.answer(Err(message.clone()));
        }
        match error {
            Error::Key { path, tried } => {
                let name = path::file_name(path);
                let reason = if *tried == 0 {
                    format!("{name} is encrypted. Enter its AES key.")
                } else {
                    format!("The key is wrong for {name}. Enter another.")
                };
                self.dialogs.form =
                    Some(Form::Key { reason, typed: String::new(), retry: Some(request.into()) });
            }
            _ if is_from_console => {}
            _ => self.dialogs.failures.push(message),
        }
    }

    pub fn ask_for_key(&mut self) {
        let locked = self
            .session
            .as_ref()
            .map(|session| session.build.mounts().locked())
            .unwrap_or_default();
        let reason = match &locked[..] {
            [] => "Enter the AES key of a container whose files are encrypted.".to_owned(),
            [one] => format!("{} is encrypted. Enter its AES key.", path::file_name(one)),
            [first, rest @ ..] => format!(
                "{} and {} more are encrypted. Enter an AES key.",
                path::file_name(first),
                rest.len()
            ),
        };
        self.dialogs.form = Some(Form::Key { reason, typed: String::new(), retry: None });
    }

    pub fn use_keys(&mut self, keys: Vec<Key>, retry: Option<Request>) {
        self.keys.extend(keys);
        let unlock = || Some(Request::Mounts(self.session.clone()?, vec![MountEdit::Unlock]));
        if let Some(request) = retry.or_else(unlock) {
            self.open(request);
        }
    }

    pub fn extract(
        &mut self,
        Extraction { listing, files, .. }: Extraction,
        folder: PathBuf,
        overwrite: Overwrite,
    ) {
        let inputs =
            self.session.as_ref().map(|session| session.project.opened_files()).unwrap_or_default();
        self.in_background(move |progress| {
            let files: Vec<_> = files.iter().map(|&file| listing.get(file)).collect();
            let done = match Extracted::write(&files, &folder, overwrite, &inputs, progress) {
                Ok(done) => done,
                Err(Error::Cancelled) => {
                    return Ok(Action::Say(
                        "Extraction was cancelled. The files written so far are whole".to_owned(),
                    ));
                }
                Err(error) => return Err(error),
            };
            let written = format!(
                "Extracted {} ({}) to {}",
                counted(done.files, "file"),
                number::size(done.bytes),
                folder.display()
            );
            let kept = (!done.kept.is_empty()).then(|| {
                format!(
                    "Kept as they were, since they were there already: {}.",
                    counted(done.kept.len(), "file")
                )
            });
            let more = done
                .failures
                .len()
                .checked_sub(MAX_NAMED + 1)
                .map(|more| format!("{} more failed.", more + 1));
            let troubles: Vec<String> = kept
                .into_iter()
                .chain(done.failures.iter().take(MAX_NAMED).map(Error::to_string))
                .chain(more)
                .collect();
            Ok(if troubles.is_empty() {
                Action::Say(written)
            } else {
                Action::Fail(format!("{written}.\n\n{}", troubles.join("\n\n")))
            })
        });
    }
}
