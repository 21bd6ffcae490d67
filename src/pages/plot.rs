//! Plots of values with their intervals, and of the path of a tuned value, as inline SVG.

use maud::{Markup, html};

pub struct Interval<'a> {
    pub label: &'a str,
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

/// The share of the width that is left free at each end, in percent.
const MARGIN: f64 = 7.0;

pub fn interval_plot(rows: &[Interval]) -> Markup {
    let low = rows.iter().map(|row| row.low - 1.0).fold(f64::INFINITY, f64::min);
    let high = rows.iter().map(|row| row.high + 1.0).fold(f64::NEG_INFINITY, f64::max);
    let rough = (high - low) / 4.0;
    let decade = 10_f64.powf(rough.log10().floor().max(0.0));
    let step = [1.0, 2.0, 5.0]
        .map(|m| m * decade)
        .into_iter()
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * decade);
    let ticks = (low / step).floor() as i64..=(high / step).ceil() as i64;
    let (low, high) = (*ticks.start() as f64 * step, *ticks.end() as f64 * step);
    let x = |value: f64| {
        format!("{:.1}%", MARGIN + (100.0 - 2.0 * MARGIN) * (value - low) / (high - low))
    };
    let ticks = Vec::from_iter(ticks.map(|tick| tick as f64 * step));
    html! {
        div.plot {
            @for row in rows {
                span { (row.label) }
                svg role="img" aria-label=(format!("{:.0}, from {:.0} to {:.0}", row.value, row.low, row.high)) {
                    @for &tick in &ticks {
                        line.grid.zero[tick == 0.0] x1=(x(tick)) x2=(x(tick)) y1="0" y2="100%" {}
                    }
                    line.range x1=(x(row.low)) x2=(x(row.high)) y1="50%" y2="50%" {}
                    circle.value cx=(x(row.value)) cy="50%" r="4.5" {}
                }
            }
            span {}
            svg aria-hidden="true" { @for &tick in &ticks { text.tick x=(x(tick)) y="18" { (tick) } } }
        }
    }
}

pub struct ValuePath {
    /// The start, and the value after each pair of games.
    pub points: Vec<f64>,
    /// The ends of the range, as numbers and as they are shown.
    pub range: [f64; 2],
    pub labels: [String; 2],
    pub result: f64,
}

/// A path is drawn with about so many points at most.
const MOST_POINTS: usize = 600;

pub fn path_plot(key: &str, path: &ValuePath) -> Markup {
    let ([low, high], pairs) = (path.range, path.points.len() - 1);
    let y = |value: f64| format!("{:.1}", 100.0 * (high - value) / (high - low));
    let shown = (0..pairs).step_by(pairs.div_ceil(MOST_POINTS).max(1)).chain([pairs]);
    let point = |pair: usize| {
        format!("{:.2},{}", 100.0 * pair as f64 / pairs.max(1) as f64, y(path.points[pair]))
    };
    html! {
        div.path {
            div.scale { span { (path.labels[1]) } span { (path.labels[0]) } }
            svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label=(format!("The path of {key}")) {
                line x1="50" x2="100" y1=(y(path.result)) y2=(y(path.result)) {}
                polyline.range points=(Vec::from_iter(shown.map(point)).join(" ")) {}
            }
            span {}
            div.scale { span { "0" } span { (pairs) " pairs" } }
        }
    }
}
