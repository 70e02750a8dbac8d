//! Arranges the help: the commands by their job, and for each only the shared options that bear on it.

use std::fmt::Write;

use clap::CommandFactory;

use super::args::Arguments;

// The shared options, by their ids.
const FORMAT: &[&str] = &["format"];
const BUILD: &[&str] = &["platform", "keys"];
const RULES: &[&str] = &["ini", "management", "what_if", "all_maps"];
const MOUNTS: &[&str] = &["mount", "mount_policy", "allow_loose"];
const REPORT: &[&str] = &["memreport"];

type Options = &'static [&'static [&'static str]];
const ANSWER: Options = &[FORMAT, BUILD];
const MANAGED: Options = &[FORMAT, BUILD, RULES];
const MOUNTED: Options = &[FORMAT, BUILD, MOUNTS];

/// Every command under its job, with the shared options that its help shows. It takes the others too.
#[rustfmt::skip]
pub(super) const JOBS: [(&str, &[(&str, Options)]); 8] = [
    ("See what is large", &[("info", &[FORMAT, BUILD, RULES, MOUNTS]), ("audit", &[FORMAT, BUILD, RULES, REPORT]), ("size", MOUNTED), ("shaders", ANSWER), ("inspect", ANSWER)]),
    ("Find out why it ships", &[("why", MANAGED), ("refs", MANAGED), ("cut", MANAGED)]),
    ("Look at memory", &[("memory", ANSWER), ("memreport", ANSWER), ("load", MANAGED)]),
    ("Make a build smaller", &[("plan", MANAGED), ("findings", MANAGED), ("textures", &[FORMAT, BUILD, &["what_if"]]), ("export", &[BUILD])]),
    ("Guard and compare builds", &[("budget", &[BUILD, RULES]), ("check", &[FORMAT, BUILD, RULES, REPORT]), ("report", &[BUILD, RULES, REPORT]), ("diff", MANAGED), ("snapshot", &[BUILD, RULES]), ("history", &[FORMAT, &["platform"]])]),
    ("Try other rules", &[("rules", MANAGED), ("explain", MANAGED)]),
    ("Read containers", &[("ls", MOUNTED), ("cat", &[BUILD, MOUNTS]), ("extract", &[BUILD, MOUNTS]), ("mounts", MOUNTED)]),
    ("Set up", &[("sample", &[]), ("completions", &[])]),
];

pub(super) fn command() -> clap::Command {
    let (mut program, mut list) = (Arguments::command(), String::new());
    let shared =
        Vec::from_iter(program.get_arguments().filter(|option| option.is_global_set()).cloned());
    let (heading, literal) =
        (*program.get_styles().get_header(), *program.get_styles().get_literal());
    for (job, commands) in JOBS {
        let _ = writeln!(list, "{heading}{job}:{heading:#}");
        for (name, shown) in commands {
            program = program.mut_subcommand(name, |command| {
                let _ = writeln!(
                    list,
                    "  {literal}{name:<12}{literal:#} {}",
                    command.get_about().unwrap_or_default()
                );
                // A command's own copy of a shared option takes the place of the program's.
                let hidden = shared
                    .iter()
                    .filter(|option| !shown.concat().contains(&option.get_id().as_str()));
                command.args(hidden.map(|option| option.clone().hide(true)))
            });
        }
        list.push('\n');
    }
    program.help_template(format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{list}{heading}For the window:{heading:#}\n{{positionals}}\n{{options}}\n\n`cookscope help COMMAND` gives the options of a command.\n"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_one_job() {
        let mut listed = Vec::from_iter(JOBS.iter().flat_map(|job| job.1).map(|command| command.0));
        let program = Arguments::command();
        let mut all = Vec::from_iter(program.get_subcommands().map(clap::Command::get_name));
        listed.sort_unstable();
        all.sort_unstable();
        assert_eq!(listed, all);
    }

    #[test]
    fn a_command_takes_the_options_that_its_help_leaves_out() {
        let help = command()
            .try_get_matches_from(["cookscope", "memory", "--help"])
            .unwrap_err()
            .to_string();
        assert!(help.contains("--platform") && !help.contains("--mount"), "{help}");
        for line in ["cookscope --allow-loose memory Game", "cookscope memory Game --allow-loose"] {
            assert!(command().get_matches_from(line.split(' ')).get_flag("allow_loose"), "{line}");
        }
    }
}
