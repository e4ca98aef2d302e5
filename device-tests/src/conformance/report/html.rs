//! The report as one page that needs no other file and no script.

use indicatif::HumanCount;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::summary::{FACTS, Line, Section};
use super::{Report, Run, chart};
use crate::conformance::{Profile, Settings};

impl Report {
    /// The report as a self-contained page. One that was read from JSON has no plots.
    pub fn to_html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width";
                    title { "Conformance report" }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { "Conformance report" }
                    p {
                        (self.settings.summary())
                        " Each result is compared with the correctly rounded one. Under each "
                        "profile stands how many results break it. In the plots, every power "
                        "of two has the same room."
                    }
                    nav {
                        @for (index, run) in self.runs.iter().enumerate() {
                            @for (number, section) in run.sections().iter().enumerate() {
                                a href={ "#s" (index) "-" (number) } {
                                    @if let Some(device) = &run.device { (device.id) " " }
                                    (section.title)
                                }
                            }
                        }
                    }
                    @for (index, run) in self.runs.iter().enumerate() {
                        (device(index, run, &self.settings))
                    }
                }
            }
        };
        page.into_string()
    }
}

fn device(index: usize, run: &Run, settings: &Settings) -> Markup {
    let is_met = run.meets(settings.profile);
    html! {
        h2 { (run.title()) }
        p.conclusion.ok[is_met].broken[!is_met && !run.rows.is_empty()] {
            @for line in run.conclusion(settings) { (line) " " }
        }
        @for (number, section) in run.sections().iter().enumerate() {
            @let id = format!("s{index}-{number}");
            h3 #(id) { (section.title) }
            (matrix(&id, section, settings.profile))
            (chart::legend())
            .figures {
                @for (number, line) in differing_first(section) {
                    (figure(&format!("{id}-{number}"), line))
                }
            }
        }
    }
}

fn differing_first<'a>(section: &'a Section) -> Vec<(usize, &'a Line<'a>)> {
    let mut lines: Vec<_> = section.lines.iter().enumerate().collect();
    lines.sort_by_key(|(_, line)| line.row.findings.different == 0);
    lines
}

fn matrix(id: &str, section: &Section, chosen: Profile) -> Markup {
    let profiles = chosen.beside_the_named();
    html! {
        .matrix { table {
            tr {
                th { "operation" }
                th { "code" }
                @for heading in FACTS { th.fact { (heading) } }
                @for &profile in &profiles { th.verdict.chosen[profile == chosen] { (profile) } }
                th { "main cause" }
            }
            @for (number, line) in section.lines.iter().enumerate() {
                @let findings = &line.row.findings;
                tr {
                    td { a href={ "#" (id) "-" (number) } { (line.row.operation) } }
                    td { code { (line.row.code) } }
                    @for fact in line.facts() { td.fact { (fact) } }
                    @for &profile in &profiles {
                        @let group = findings.violations_of(profile);
                        @let worst = group.and_then(|group| group.worst.as_ref());
                        td.verdict.ok[group.is_some() && worst.is_none()].broken[worst.is_some()]
                            title=[worst] { (findings.verdict(profile)) }
                    }
                    td { @if let Some(cause) = findings.main_cause() { (cause) } }
                }
            }
        } }
    }
}

fn figure(id: &str, Line { row, widths }: &Line) -> Markup {
    html! {
        figure #(id) {
            figcaption { b { (row.operation) } " " code { (row.code) } " width " (widths) }
            @if let Some(plot) = &row.plot { (chart::draw(plot)) }
            @if let Some(cause) = row.findings.main_cause() {
                details {
                    summary { (HumanCount(row.findings.different)) " differ, most by " (cause) }
                    ul { @for class in row.findings.classes() { li { (class) } } }
                }
            } @else {
                p { "No result differs." }
            }
        }
    }
}
