//! A plot of values with their intervals, as inline SVG.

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
    let (low, high) = rows
        .iter()
        .fold((-1.0_f64, 1.0_f64), |(low, high), row| (low.min(row.low), high.max(row.high)));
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
                svg role="img" aria-label=(format!("{:+.0}, from {:+.0} to {:+.0}", row.value, row.low, row.high)) {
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
