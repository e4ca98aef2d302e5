//! The chart of the headline kernels.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::data::Scenario;
use crate::race::Contestant;
use crate::report::{figure, headlines};
use crate::results::{IN_CACHE, Row};

const BARS: [(Contestant, RGBColor); 4] = [
    (Contestant::Ours, RGBColor(0, 90, 181)),
    (Contestant::NumKong, RGBColor(230, 159, 0)),
    (Contestant::Xnnpack, RGBColor(0, 158, 115)),
    (Contestant::Half, RGBColor(150, 150, 150)),
];

pub fn draw(rows: &[Row], path: &Path) -> Result<()> {
    let rate = |row: &Row, contestant| row.at(Scenario::Aligned, IN_CACHE).of(contestant);
    let rows: Vec<_> = headlines(rows).collect();
    let fastest = rows
        .iter()
        .flat_map(|row| BARS.map(|(each, _)| rate(row, each)))
        .flatten()
        .fold(0.0, f64::max);
    // Each kernel has a place for each bar, and one for the gap to the next.
    let top = |row: usize, bar: usize| ((rows.len() - row) * (BARS.len() + 1) - bar) as f64 - 0.5;

    let page = SVGBackend::new(path, (760, 80 + 52 * rows.len() as u32)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&page)
        .margin(12)
        .margin_left(100)
        .x_label_area_size(44)
        .build_cartesian_2d(0.0..fastest * 1.08, 0.0..top(0, 0) + 0.5)?;
    let font = |size, side| TextStyle::from(("sans-serif", size)).pos(Pos::new(side, VPos::Center));
    chart
        .configure_mesh()
        .disable_y_mesh()
        .max_light_lines(0)
        .label_style(("sans-serif", 15))
        .x_label_formatter(&|rate| format!("{rate:.0}"))
        .x_desc("Elements a nanosecond, on 4,096 aligned elements")
        .draw()?;
    for (index, row) in rows.iter().enumerate() {
        let (x, y) = chart.backend_coord(&(0.0, top(index, BARS.len() / 2)));
        page.draw_text(&row.kernel.name, &font(16, HPos::Right), (x - 8, y))?;
    }
    for (bar, (contestant, colour)) in BARS.into_iter().enumerate() {
        let ends = rows
            .iter()
            .enumerate()
            .filter_map(|(index, row)| Some((rate(row, contestant)?, top(index, bar))));
        chart
            .draw_series(
                ends.clone()
                    .map(|(x, y)| Rectangle::new([(0.0, y), (x, y - 0.9)], colour.filled())),
            )?
            .label(contestant.to_string())
            .legend(move |(x, y)| Rectangle::new([(x, y - 5), (x + 14, y + 5)], colour.filled()));
        chart.draw_series(ends.map(|(x, y)| {
            Text::new(figure(Some(x)), (x + fastest / 200.0, y - 0.5), font(12, HPos::Left))
        }))?;
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperRight)
        .label_font(("sans-serif", 16))
        .background_style(WHITE)
        .draw()?;
    Ok(page.present()?)
}
