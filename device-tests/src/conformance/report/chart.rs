//! Plots as inline SVG.

use demifloat::Rounding;
use maud::{Markup, html};

use crate::conformance::judge::{Cell, Plot};

/// The drawing area, with room at the left and the bottom for the labels.
const LEFT: f32 = 44.0;
const TOP: f32 = 10.0;
const WIDTH: f32 = 320.0;
const HEIGHT: f32 = 160.0;

/// The largest error in each shade, its CSS class and its meaning.
const SHADES: [(f32, &str, &str); 5] = [
    (1.0, "upto1", "differs by up to 1 ULP"),
    (4.0, "upto4", "4"),
    (64.0, "upto64", "64"),
    (f32::MAX, "beyond", "more"),
    (f32::INFINITY, "unbounded", "no size, as for NaN against a number"),
];

pub fn legend() -> Markup {
    let plain = [("blank", "no difference"), ("correct", "correctly rounded")];
    html! {
        p.legend {
            @for (class, meaning) in plain.into_iter().chain(SHADES.map(|shade| (shade.1, shade.2))) {
                span { svg { rect class=(class) width="11" height="11" {} } (meaning) } " "
            }
        }
    }
}

pub fn draw(plot: &Plot) -> Markup {
    let x_name = if plot.arity == 0 { "expected result" } else { "a" };
    let y_name = if plot.arity < 2 { "ULP error" } else { "b" };
    let (bottom, ticks) = (TOP + HEIGHT, input_ticks(plot));
    let (shapes, y_ticks) =
        if plot.arity < 2 { curve(plot) } else { (heat_map(plot), ticks.clone()) };
    html! {
        svg viewBox="0 0 372 198" role="img" aria-label={ (y_name) " against " (x_name) } {
            rect.blank x=(LEFT) y=(TOP) width=(WIDTH) height=(HEIGHT) {}
            g shape-rendering="crispEdges" { (shapes) }
            @for (share, label) in ticks {
                @let x = (LEFT + share * WIDTH).round();
                path.grid d={ "M" (x) " " (TOP) "V" (bottom) } {}
                text x=(x) y=(bottom + 11.0) text-anchor="middle" { (label) }
            }
            @for (share, label) in y_ticks {
                @let y = (bottom - share * HEIGHT).round();
                path.grid d={ "M" (LEFT) " " (y) "h" (WIDTH) } {}
                text x=(LEFT - 3.0) y=(y + 3.0) text-anchor="end" { (label) }
            }
            text x=(LEFT + WIDTH / 2.0) y=(bottom + 24.0) text-anchor="middle" { (x_name) }
            text transform="translate(8 90) rotate(-90)" text-anchor="middle" { (y_name) }
        }
    }
}

/// A share of an axis, with its label.
type Tick = (f32, String);

fn input_ticks(plot: &Plot) -> Vec<Tick> {
    let layout = plot.layout;
    // The powers of ten about halfway from 1 to each end of the range.
    let far = (layout.largest().log10() / 2.0).round() as i32;
    let far = [-far, far].map(|power| (10_f64.powi(power), format!("1e{power}")));
    let far = far.into_iter().filter(|_| layout.bits() > 8);
    let end = match layout.has_infinity() {
        true => (f64::INFINITY, "∞".into()),
        false => (layout.largest(), layout.largest().to_string()),
    };
    let sizes = far.chain([(1.0, "1".into()), end]);
    let signed = sizes.flat_map(|(size, label)| [(-size, format!("-{label}")), (size, label)]);
    let tick = |(value, label)| {
        (plot.rank(layout.encode(value, Rounding::TiesToEven)) as f32 / u32::MAX as f32, label)
    };
    signed.chain([(0.0, "0".into())]).map(tick).collect()
}

fn is_filled([low, high]: [f32; 2]) -> bool {
    low <= high
}

fn largest([low, high]: [f32; 2]) -> f32 {
    low.abs().max(high.abs())
}

fn shade(error: f32) -> &'static str {
    SHADES.iter().find(|shade| error <= shade.0).map_or("unbounded", |shade| shade.1)
}

/// A rectangle of cells, with its heights as shares of the axis.
#[derive(Clone, Copy, PartialEq)]
struct Patch {
    class: &'static str,
    heights: [f32; 2],
}

/// One path for each class. Equal neighbours in a row are drawn as one.
fn paths(rows: impl Iterator<Item = Vec<Option<Patch>>>) -> Markup {
    let mut paths: Vec<(&str, String)> = Vec::new();
    for row in rows {
        let (step, mut x) = (WIDTH / row.len() as f32, LEFT);
        for run in row.chunk_by(PartialEq::eq) {
            let width = step * run.len() as f32;
            if let Some(Patch { class, heights }) = run[0] {
                let [low, high] = heights.map(|share| TOP + (1.0 - share) * HEIGHT);
                let outline = format!("M{x} {low:.1}h{width}V{high:.1}H{x}");
                match paths.iter_mut().find(|path| path.0 == class) {
                    Some((_, path)) => *path += &outline,
                    None => paths.push((class, outline)),
                }
            }
            x += width;
        }
    }
    html! { @for (class, outline) in paths { path class=(class) d=(outline) {} } }
}

fn heat_map(plot: &Plot) -> Markup {
    let side = plot.side();
    let row = |(index, cells): (usize, &[Cell])| {
        let heights = [index, index + 1].map(|edge| edge as f32 / side as f32);
        let patch = |cell: &Cell| {
            let error = if cell.unbounded { f32::INFINITY } else { largest(cell.wrong) };
            (cell.unbounded || is_filled(cell.wrong))
                .then(|| Patch { class: shade(error), heights })
        };
        cells.iter().map(patch).collect()
    };
    paths(plot.cells.chunks(side).enumerate().map(row))
}

/// The scale is linear near zero and logarithmic beyond, so that half a unit shows beside millions.
fn curve(plot: &Plot) -> (Markup, Vec<Tick>) {
    let ranges = plot.cells.iter().map(|cell| cell.wrong).filter(|&range| is_filled(range));
    let top = ranges.map(largest).fold(1.0, f32::max);
    let compress = |ulps: f32| (2.0 * f64::from(ulps)).asinh().asinh() as f32;
    let share = |ulps: f32| 0.5 + 0.45 * compress(ulps) / compress(top);
    let bar = |class, [low, high]: [f32; 2]| {
        // A single error still needs some height.
        let heights = [share(low) - 0.006, share(high) + 0.006];
        is_filled([low, high]).then_some(Patch { class, heights })
    };
    let mark = Patch { class: "unbounded", heights: [0.975, 1.0] };
    let layer = |patch: &dyn Fn(&Cell) -> Option<Patch>| {
        paths(std::iter::once(plot.cells.iter().map(patch).collect()))
    };
    let shapes = html! {
        (layer(&|cell| bar(shade(largest(cell.wrong)), cell.wrong)))
        (layer(&|cell| bar("correct", cell.correct)))
        (layer(&|cell| cell.unbounded.then_some(mark)))
    };
    let label = |size: f32| if size < 1e4 { format!("{size:.0}") } else { format!("{size:.0e}") };
    let mut sizes =
        vec![(0.5, "0.5".into()), (top, if top < 10.0 { format!("{top:.1}") } else { label(top) })];
    sizes.extend((top > 64.0).then(|| (4.0, label(4.0))));
    let signed = |(size, label): Tick| [(share(-size), format!("-{label}")), (share(size), label)];
    (shapes, sizes.into_iter().flat_map(signed).chain([(0.5, "0".into())]).collect())
}
