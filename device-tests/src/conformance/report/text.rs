//! The report in a terminal.

use std::fmt::{self, Display, Formatter};

use super::summary::{FACTS, Line, Section};
use super::{Report, Run};
use crate::conformance::{Profile, Settings};
use crate::table::table;

/// With no more lines than this, every class of difference is shown.
const DETAILED_LINES: usize = 8;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, run) in self.runs.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n\n" })?;
            write_run(f, run, &self.settings)?;
        }
        Ok(())
    }
}

fn write_run(f: &mut Formatter<'_>, run: &Run, settings: &Settings) -> fmt::Result {
    writeln!(f, "{}\n{}\n", run.title(), settings.summary())?;
    let sections = run.sections();
    let detailed = sections.iter().flat_map(|section| &section.lines).count() <= DETAILED_LINES;
    for section in &sections {
        write_table(f, section, &settings.profile.beside_the_named())?;
        let notes = section.lines.iter().flat_map(|line| notes(line, settings.profile, detailed));
        let notes: String = notes.map(|note| note + "\n").collect();
        if !notes.is_empty() {
            writeln!(f, "{notes}")?;
        }
    }
    f.write_str(&run.conclusion(settings).join("\n"))
}

fn write_table(f: &mut Formatter<'_>, section: &Section, profiles: &[Profile]) -> fmt::Result {
    let names = ["operation", "code"].into_iter().chain(FACTS).map(String::from);
    let header = names.chain(profiles.iter().map(Profile::to_string)).chain(["main cause".into()]);
    let cells = |line: &Line| {
        let findings = &line.row.findings;
        let verdicts = profiles.iter().map(|&profile| findings.verdict(profile));
        let cause = findings.main_cause().map_or(String::new(), |cause| cause.to_string());
        let names = [line.row.operation.clone(), line.row.code.clone()];
        names.into_iter().chain(line.facts()).chain(verdicts).chain([cause]).collect::<Vec<_>>()
    };
    let numbers = 4..2 + FACTS.len() + profiles.len();
    let table = table(header.collect::<Vec<_>>(), section.lines.iter().map(cells), numbers);
    writeln!(f, "{}\n{table}\n", section.title)
}

fn notes(line: &Line, profile: Profile, detailed: bool) -> Vec<String> {
    let (row, findings) = (line.row, &line.row.findings);
    let name = if row.code.is_empty() { &row.operation } else { &row.code };
    let worst = findings.violations_of(profile).and_then(|group| group.worst.as_ref());
    let mut notes = Vec::from_iter(worst.map(|worst| format!("{name} breaks {profile}: {worst}")));
    if detailed && findings.different > 0 {
        notes.push(format!("The differences of {name} by class, each with its worst:"));
        notes.extend(findings.classes().into_iter().map(|class| format!("  {class}")));
    }
    notes
}
